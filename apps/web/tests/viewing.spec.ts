import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';

import {
  clipNames,
  drop,
  editedRobot,
  expect,
  fileAt,
  made,
  open,
  openSample,
  picture,
  redPixels,
  sample,
  settled,
  sinew,
  test,
} from './support.js';

/** The sample as a .gltf in the folder `hero`, with its texture in a subfolder. */
function heroFolder() {
  const { outputs } = sinew.convert([fileAt(sample('hero.fbx'))], 'hero.gltf');
  const paths = outputs.map(({ name, bytes }) =>
    made(name.endsWith('.png') ? `hero/art/maps/${name}` : `hero/${name}`, bytes),
  );
  made('hero/moves/run.bvh', readFileSync(sample('moves/run.bvh')));
  made('hero/props/robot.gltf', readFileSync(sample('robot.gltf')));
  made('hero/package.json', '{"name": "game"}');
  const images = paths.filter((path) => path.endsWith('.png'));
  return {
    folder: dirname(paths[0]),
    images,
    others: paths.filter((path) => !images.includes(path)),
  };
}

test('the sample is one click away, and plays by itself', async ({ page }) => {
  await page.emulateMedia({ reducedMotion: 'no-preference' });
  await page.reload();
  await openSample(page);
  await expect(clipNames(page)).toHaveText(['Stored pose', 'walk', 'wave']);
  const first = await picture(page);
  await expect.poll(async () => first.equals(await picture(page))).toBe(false);
  await page.getByRole('button', { name: 'Pause' }).click();
  expect((await picture(page)).equals(await picture(page))).toBe(true);
});

test("the clip list and the slider pose it, and a joint's weights show where it is", async ({
  page,
}) => {
  await openSample(page);
  await page.getByRole('radio', { name: 'wave' }).check();
  await page.getByLabel('Weights of').selectOption('hand.R');
  const right = await redPixels(page);
  await page.getByLabel('Weights of').selectOption('hand.L');
  const lowered = await redPixels(page);
  expect(lowered.count).toBeGreaterThan(20);
  expect(lowered.x).toBeGreaterThan(right.x + 0.05);

  await page.getByRole('slider', { name: 'Time' }).fill('24');
  await expect(page.locator('#clock')).toHaveText('1.00 / 2.00 s');
  expect((await redPixels(page)).y).toBeLessThan(lowered.y - 0.2);
});

test('the skeleton and the weights can be shown and hidden', async ({ page }) => {
  await openSample(page);
  const plain = await picture(page);
  await page.getByRole('checkbox', { name: 'Skeleton' }).check();
  expect(plain.equals(await picture(page))).toBe(false);
  await page.getByLabel('Weights of').selectOption({ index: 1 });
  await page.getByLabel('Weights of').selectOption('No joint');
  await page.getByRole('checkbox', { name: 'Skeleton' }).uncheck();
  expect(plain.equals(await picture(page))).toBe(true);
});

test('a character is dropped with its texture and clips, in any order', async ({ page }) => {
  const { images, others } = heroFolder();
  await open(page, [sample('moves/jacks.bvh'), ...images, ...others], 'hero.gltf');
  await expect(clipNames(page)).toHaveText(['Stored pose', 'walk', 'wave', 'jacks']);
  await expect(page.getByText('textures are missing')).toBeHidden();
});

test('a missing texture is named, and can be dropped later', async ({ page }) => {
  const { images, others } = heroFolder();
  await open(page, others, 'hero.gltf');
  await expect(page.locator('#character')).toContainText('cannot find the texture');
  await expect(page.getByText('textures are missing')).toBeVisible();
  await expect(page.locator('#character')).not.toContainText('--search-path');
  const bare = await picture(page);
  await drop(page, images);
  await expect(page.locator('#character')).not.toContainText('cannot find the texture');
  await settled(page);
  expect(bare.equals(await picture(page))).toBe(false);
});

test('a folder gives its character, texture and clips, and the choice can be changed', async ({
  page,
}) => {
  await open(page, [heroFolder().folder], 'hero.gltf');
  await expect(page.getByRole('alert')).toBeHidden();
  await expect(page.getByText('textures are missing')).toBeHidden();
  await expect(clipNames(page)).toHaveText(['Stored pose', 'walk', 'wave', 'run']);
  await page.getByRole('checkbox', { name: 'run.bvh' }).click();
  await expect(clipNames(page)).toHaveText(['Stored pose', 'walk', 'wave']);
  await page.getByLabel('Character file').selectOption('hero/props/robot.gltf');
  await expect(page.locator('#title')).toHaveText('robot.gltf');
});

test('a folder can be chosen in a dialog', async ({ page }) => {
  const dialog = page.waitForEvent('filechooser');
  await page.getByRole('button', { name: 'Open folder' }).click();
  await (await dialog).setFiles(heroFolder().folder);
  await expect(clipNames(page)).toHaveText(['Stored pose', 'walk', 'wave', 'run']);
});

test('a file of clips alone shows its skeleton', async ({ page }) => {
  await open(page, [sample('moves/jacks.bvh')], 'jacks.bvh');
  const bones = await picture(page);
  await page.getByRole('checkbox', { name: 'Skeleton' }).uncheck();
  expect(bones.equals(await picture(page))).toBe(false);
});

test('names stay text', async ({ page }) => {
  const name = '<img src=x.png onerror=alert(1)><b>&amp;';
  const file = editedRobot(`${name}.gltf`, (gltf) => {
    for (const named of [...gltf.nodes, ...gltf.meshes]) named.name = name;
  });
  await open(page, [file, made(`${name}.fbx`, 'junk')], `${name}.gltf`);
  await expect(page.getByRole('alert')).toContainText(name);
  await expect(page.locator('#joint option').nth(1)).toHaveText(name);
  await expect(page.locator('#findings')).toContainText(name);
  await expect(page.locator('b, img:not(h1 img)')).toHaveCount(0);
});
