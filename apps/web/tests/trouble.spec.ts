import { readFileSync, rmSync, truncateSync } from 'node:fs';

import {
  clipNames,
  download,
  drop,
  expect,
  made,
  open,
  openSample,
  sample,
  settled,
  test,
} from './support.js';

/** The sample's run, repeated for hours. */
function longRun(): string {
  const [head, rest] = readFileSync(sample('moves/run.bvh'), 'utf8').split(/Frames: \d+\n/);
  const [frameTime, ...frames] = rest.trimEnd().split('\n');
  const repeats = 6000;
  const motion = `${frames.join('\n')}\n`.repeat(repeats);
  return made('long.bvh', `${head}Frames: ${repeats * frames.length}\n${frameTime}\n${motion}`);
}

test('long work shows progress, leaves the page alive, and can be cancelled', async ({ page }) => {
  await openSample(page);
  await drop(page, [longRun()]);
  await expect(page.locator('#progress')).toContainText('retargeting');
  await expect(page.getByRole('progressbar')).toHaveAttribute('value', /^0\./);
  await page.getByRole('radio', { name: 'wave' }).check();
  await expect(page.locator('#clock')).toHaveText('0.00 / 2.00 s');

  const [worker] = page.workers();
  const closed = worker.waitForEvent('close');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await closed;
  await settled(page);
  await expect(page.getByRole('alert')).toBeHidden();
  await expect(clipNames(page)).toHaveText(['Stored pose', 'walk', 'wave']);
  await download(page, '.glb');
  await expect(page.locator('#conversion')).toContainText('verified: worst error');
});

test("a bad file gives the library's message, and the character stays", async ({ page }) => {
  const cut = made('cut.fbx', readFileSync(sample('hero.fbx')).subarray(0, 9000));
  await drop(page, [cut]);
  await expect(page.getByRole('alert')).toContainText(/cut\.fbx.*byte \d+/);
  await openSample(page);
  await expect(page.getByRole('alert')).toBeHidden();
  for (const [file, message] of [
    [made('pack.zip', 'PK\x03\x04'), 'this is a zip archive. Unpack it first.'],
    [made('empty.glb', ''), 'the file is empty'],
    [made('scene.blend', 'BLENDER-v304'), 'Blender'],
  ]) {
    await drop(page, [file]);
    await expect(page.getByRole('alert')).toContainText(message);
  }
  await page.getByRole('button', { name: 'Dismiss' }).click();
  await expect(page.getByRole('alert')).toBeHidden();
  expect(await download(page, '.glb')).toMatch(/hero\.glb$/);
});

test('a clip that does not fit is left out, with the reason', async ({ page }) => {
  const stick =
    'HIERARCHY\nROOT stick\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\n}\nMOTION\nFrames: 2\nFrame Time: 0.1\n0\n1\n';
  await open(
    page,
    [sample('hero.fbx'), made('stick.bvh', stick), sample('moves/run.bvh')],
    'hero.fbx',
  );
  await expect(page.getByRole('alert')).toContainText('stick.bvh');
  await expect(clipNames(page)).toHaveText(['Stored pose', 'walk', 'wave', 'run']);
});

test('a huge file is refused unread, and the page goes on', async ({ page }) => {
  await openSample(page);
  const huge = made('huge.fbx', '');
  truncateSync(huge, 5e9);
  await drop(page, [huge]);
  await expect(page.getByRole('alert')).toContainText('huge.fbx: it has 5000000000 bytes');
  rmSync(huge);
  expect(await download(page, '.glb')).toMatch(/hero\.glb$/);
});

test('a file that needs more memory than there is gives a message, and the page goes on', async ({
  page,
}) => {
  await openSample(page);
  const gltf = {
    asset: { version: '2.0' },
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [{ type: 'VEC3', componentType: 5126, count: 99_000_000 }],
  };
  // The limit on expansion goes by a file's size.
  await drop(page, [made('vast.gltf', JSON.stringify(gltf) + ' '.repeat(60e6))]);
  await expect(page.getByRole('alert')).toContainText('vast.gltf: there is not enough memory');
  expect(await download(page, '.glb')).toMatch(/hero\.glb$/);
});

test('a file that has gone from the disk gives a message', async ({ page }) => {
  const robot = made('robot.gltf', readFileSync(sample('robot.gltf')));
  await open(page, [robot], 'robot.gltf');
  rmSync(robot);
  await drop(page, [sample('moves/run.bvh')]);
  await expect(page.getByRole('alert')).toContainText('robot.gltf: cannot read it');
});
