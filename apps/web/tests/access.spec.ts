import type { Locator, Page } from '@playwright/test';

import {
  clipNames,
  download,
  expect,
  openSample,
  picture,
  sample,
  settled,
  test,
} from './support.js';

async function tabTo(page: Page, target: Locator): Promise<void> {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 40; ++presses) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press('Tab');
  }
  throw new Error(`Tab does not reach ${target}`);
}

test('every job can be done by keyboard', async ({ page }) => {
  const use = async (target: Locator, key = 'Enter') => {
    await tabTo(page, target);
    await page.keyboard.press(key);
  };
  const button = (name: string) => page.getByRole('button', { name });
  const nextTab = () => use(page.getByRole('tab', { selected: true }), 'ArrowRight');
  const choose = async (name: string, file: string) => {
    const dialog = page.waitForEvent('filechooser');
    await use(button(name));
    await (await dialog).setFiles(file);
  };

  await choose('Choose files', sample('hero.fbx'));
  await tabTo(page, page.locator('canvas'));
  await settled(page);
  const front = await picture(page);
  await page.keyboard.press('ArrowLeft');
  expect(front.equals(await picture(page))).toBe(false);

  await use(button('Play'), 'Space');
  await use(button('Pause'), 'Space');
  await use(page.getByRole('slider'), 'Home');
  await page.keyboard.press('ArrowRight');
  await expect(page.locator('#clock')).toHaveText('0.04 / 1.00 s');
  await use(page.getByRole('checkbox', { name: 'Skeleton' }), 'Space');
  await expect(page.getByRole('checkbox', { name: 'Skeleton' })).toBeChecked();
  await use(page.getByLabel('Weights of'), 'ArrowDown');
  await expect(page.locator('#legend')).toBeVisible();
  await use(page.getByRole('radio', { name: 'walk' }), 'ArrowDown');
  await expect(page.locator('#clock')).toHaveText('0.00 / 2.00 s');
  await choose('Add clips or textures', sample('moves/run.bvh'));
  await expect(clipNames(page)).toContainText(['run']);

  await nextTab();
  await use(button('Repair influences'));
  await expect(page.locator('#changes')).toContainText('the surface moved');
  await expect(page.locator('#check')).toBeFocused();

  await nextTab();
  await choose('Choose the second file', sample('hero.fbx'));
  await expect(page.locator('#comparison')).toContainText('different');

  await nextTab();
  const started = page.waitForEvent('download');
  await use(button('Convert and download'));
  expect((await started).suggestedFilename()).toBe('hero.glb');
});

test.describe("at a phone's width", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test('all fits, and the jobs work', async ({ page }) => {
    const expectToFit = async () => {
      const tooWide = await page
        .locator('body :visible')
        .evaluateAll((elements) =>
          elements
            .filter((one) => one.getBoundingClientRect().right > 360.5)
            .map((one) => one.outerHTML),
        );
      expect(tooWide).toEqual([]);
    };
    await expectToFit();
    await openSample(page);
    await page.getByRole('button', { name: 'Add a sample clip' }).tap();
    await expect(clipNames(page)).toContainText(['run']);
    await settled(page);
    expect((await page.locator('canvas').boundingBox())?.height).toBeGreaterThan(300);
    await download(page, '.fbx');
    await expect(page.locator('#conversion')).toContainText('verified: worst error');
    for (const tab of await page.getByRole('tab').all()) {
      await tab.tap();
      await expectToFit();
    }
  });
});
