import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

import { test as base, expect, type Page } from '@playwright/test';

import { createSinew } from '../../../build/web/package/dist/index.js';

export { expect };
export const root = fileURLToPath(new URL('../../..', import.meta.url));
export const sample = (name: string) => join(root, 'samples', name);
export const sinew = await createSinew();
export const fileAt = (name: string) => ({ name, bytes: readFileSync(name) });

/** Every test also holds that the console stays clean, and that the page only gets its own files. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    const own = new URL(baseURL ?? '').origin;
    page.on('console', (line) => line.type() === 'error' && faults.push(line.text()));
    page.on('pageerror', (error) => faults.push(error.message));
    page.context().on('request', (request) => {
      const url = new URL(request.url());
      if (url.origin !== own || url.search || request.method() !== 'GET') faults.push(url.href);
    });
    await page.goto('.');
    await use(page);
    expect(faults).toEqual([]);
  },
});

/** Writes a file for this test, and returns its path. */
export function made(name: string, content: string | Uint8Array): string {
  const path = test.info().outputPath(name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** The robot, after `edit` has changed its JSON. */
export function editedRobot(
  name: string,
  edit: (gltf: ReturnType<typeof JSON.parse>) => void,
): string {
  const gltf = JSON.parse(readFileSync(sample('robot.gltf'), 'utf8'));
  edit(gltf);
  return made(name, JSON.stringify(gltf));
}

export async function settled(page: Page): Promise<void> {
  await expect(page.locator('#progress')).toBeHidden();
}

/** As from a file manager, so folders can be dropped too. */
export async function drop(page: Page, files: string[], selector = 'h1'): Promise<void> {
  await page.locator(selector).scrollIntoViewIfNeeded();
  const { x = 0, y = 0 } = (await page.locator(selector).boundingBox()) ?? {};
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', { type, x: x + 8, y: y + 8, data });
  }
}

export async function open(page: Page, files: string[], title: string): Promise<void> {
  await drop(page, files);
  await expect(page.locator('#title')).toHaveText(title);
  await settled(page);
}

export async function openSample(page: Page): Promise<void> {
  await page.getByRole('button', { name: 'Try the sample' }).click();
  await expect(page.locator('#title')).toHaveText('hero.fbx');
  await settled(page);
}

export const clipNames = (page: Page) => page.locator('#clips span');
export const picture = (page: Page) => page.locator('canvas').screenshot();

/** Presses the button, and returns the path of the file that it gives. */
export async function download(page: Page, extension: string): Promise<string> {
  await page.getByRole('tab', { name: 'Download' }).click();
  await page.getByLabel('Format').selectOption(extension);
  const started = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Convert and download' }).click();
  const file = await started;
  const path = test.info().outputPath('downloads', file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

/** How many pixels of the picture are strongly red, and their mean place from 0 to 1. */
export async function redPixels(page: Page) {
  return page.evaluate(
    async (png) => {
      const image = await createImageBitmap(
        new Blob([Uint8Array.from(atob(png), (c) => c.charCodeAt(0))]),
      );
      // The legend is at the bottom.
      const [width, height] = [image.width, image.height - 40];
      const context = new OffscreenCanvas(width, height).getContext('2d');
      context?.drawImage(image, 0, 0);
      const data = context?.getImageData(0, 0, width, height).data ?? [];
      const red = { count: 0, x: 0, y: 0 };
      for (let at = 0; at < width * height; ++at) {
        if (data[4 * at] < 100 || data[4 * at] < 2.5 * Math.max(data[4 * at + 1], data[4 * at + 2]))
          continue;
        red.count += 1;
        red.x += (at % width) / width;
        red.y += at / width / height;
      }
      return { count: red.count, x: red.x / red.count, y: red.y / red.count };
    },
    (await picture(page)).toString('base64'),
  );
}
