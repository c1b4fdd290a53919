import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

import { unzipSync } from 'fflate';

import { reworded } from '../src/wording.js';
import {
  clipNames,
  download,
  drop,
  editedRobot,
  expect,
  fileAt,
  made,
  open,
  openSample,
  root,
  sample,
  settled,
  sinew,
  test,
} from './support.js';

const hero = fileAt(sample('hero.fbx'));

test('findings are shown, repaired, undone, and the repair is in the download', async ({
  page,
}) => {
  const { outputs } = sinew.convert([hero], 'giant.glb', {
    read: { input_scale: 10 },
    clips: ['wave'],
  });
  await open(page, [made('giant.glb', outputs[0].bytes)], 'giant.glb');
  await page.getByRole('tab', { name: 'Check' }).click();
  const findings = sinew.load(outputs).check();
  expect(findings.map(({ rule }) => rule)).toContain('scale');
  await expect(page.locator('#findings li')).toContainText(findings.map(({ message }) => message));

  await page.getByRole('button', { name: 'Repair scale' }).click();
  await expect(page.locator('#changes')).toContainText('the surface moved');
  await settled(page);
  await expect(page.locator('#findings')).not.toContainText(': scale');
  await expect(page.locator('#findings')).toContainText(': influences');
  const { bounds } = sinew.load([fileAt(await download(page, '.glb'))]).describe();
  expect(bounds?.max[1]).toBeCloseTo(1.5, 0);

  await page.getByRole('tab', { name: 'Check' }).click();
  await page.getByRole('button', { name: 'Undo' }).click();
  await expect(page.locator('#findings')).toContainText(': scale');
});

test('the safe repairs are made together', async ({ page }) => {
  const twins = editedRobot('twins.gltf', (gltf) => (gltf.nodes[2].name = gltf.nodes[1].name));
  await open(page, [twins], 'twins.gltf');
  await page.getByRole('tab', { name: 'Check' }).click();
  await expect(page.locator('#findings')).toContainText('duplicate-name');
  await page.getByRole('button', { name: 'Make the safe repairs' }).click();
  await expect(page.locator('#changes')).toContainText('renamed');
  await settled(page);
  await expect(page.locator('#findings')).not.toContainText('duplicate-name');
});

test('a foreign clip is retargeted, and its GLB passes the Khronos validator', async ({ page }) => {
  await openSample(page);
  await drop(page, [sample('moves/jacks.bvh')]);
  await expect(page.getByRole('radio', { name: 'jacks' })).toBeChecked();
  await expect(page.locator('#character')).toContainText('retargeted clips');

  const glb = await download(page, '.glb');
  const own = sinew.convert([hero, fileAt(sample('moves/jacks.bvh'))], 'hero.glb');
  expect(readFileSync(glb).equals(own.outputs[0].bytes)).toBe(true);
  await expect(page.locator('#conversion strong')).toHaveText(own.verdict);
  const validator = join(root, 'tests/outside/validate.mjs');
  expect(String(execFileSync(process.execPath, [validator, dirname(glb)]))).toBe('1 checked\n');
});

test('another character gives its clips when it is dropped on their zone', async ({ page }) => {
  await open(page, [sample('robot.gltf')], 'robot.gltf');
  await drop(page, [sample('hero.fbx')], '[data-drop=add]');
  await expect(clipNames(page)).toContainText(['walk', 'wave']);
  await expect(page.locator('#title')).toHaveText('robot.gltf');
});

test('two files are compared', async ({ page }) => {
  await openSample(page);
  await page.getByRole('tab', { name: 'Compare' }).click();
  await drop(
    page,
    [made('same.glb', sinew.convert([hero], 'same.glb').outputs[0].bytes)],
    '#compare',
  );
  await expect(page.locator('#comparison strong')).toContainText('same: worst 0.00');

  const { outputs } = sinew.convert([hero], 'stiff.glb', { max_influences: 1 });
  const { verdict, worst } = sinew.load([hero]).diff(sinew.load(outputs));
  await drop(page, [made('stiff.glb', outputs[0].bytes)], '#compare');
  await expect(page.locator('#comparison strong')).toHaveText(verdict.split('\n')[0]);
  await page.getByRole('button', { name: 'Show the worst moment' }).click();
  await expect(page.locator('#clock')).toContainText(`${worst.time.toFixed(2)} /`);
  await expect(page.getByLabel('Weights of')).toHaveValue(worst.joint);
});

test("every format is downloaded with the library's verdict, or refused in its words", async ({
  page,
}) => {
  await openSample(page);
  const formats = sinew.file_formats.filter((format) => format.can_write);
  await expect(page.locator('#format option')).toHaveCount(formats.length);
  const character = sinew.load([hero]);
  for (const { extension } of formats) {
    let own;
    try {
      own = character.save(`hero${extension}`);
    } catch (error) {
      await page.getByLabel('Format').selectOption(extension);
      await page.getByRole('button', { name: 'Convert and download' }).click();
      await expect(page.getByRole('alert')).toHaveText(reworded((error as Error).message));
      await expect(page.locator('#conversion')).toBeEmpty();
      continue;
    }
    const bytes = readFileSync(await download(page, extension));
    const files = own.outputs.length > 1 ? unzipSync(bytes) : { [`hero${extension}`]: bytes };
    expect(Object.keys(files)).toEqual(own.outputs.map(({ name }) => name));
    expect(own.outputs.every((file) => Buffer.from(file.bytes).equals(files[file.name]))).toBe(
      true,
    );
    await expect(page.locator('#conversion strong')).toHaveText(
      reworded(own.verdict).split('\n')[0],
    );
    await expect(page.locator('#conversion .card')).toContainClass(
      own.verified ? 'good' : 'warning',
    );
  }
});

test('a download can keep one clip, four influences, and be compressed', async ({ page }) => {
  await openSample(page);
  await page.getByRole('tab', { name: 'Download' }).click();
  await page.getByLabel('Clips to keep').selectOption('wave');
  await page.getByLabel('At most 4 joints').check();
  await page.getByLabel('Compress').check();
  const file = fileAt(await download(page, '.glb'));
  const { clips, meshes } = sinew.load([file]).describe();
  expect([clips.map(({ name }) => name), meshes[0].max_influences]).toEqual([['wave'], 4]);
  expect(file.bytes.includes('EXT_meshopt_compression')).toBe(true);
});

test('the package works in a page with no bundler', async ({ page }) => {
  const verdict = await page.evaluate(async (address) => {
    const { createSinew } = await import(address);
    const bytes = await (await fetch('samples/hero.fbx')).arrayBuffer();
    return (await createSinew()).convert([{ name: 'hero.fbx', bytes }], 'hero.glb').verdict;
  }, '/package/dist/index.js');
  expect(verdict).toMatch(/^verified/);
});
