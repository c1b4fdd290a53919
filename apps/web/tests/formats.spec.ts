import { readFileSync } from 'node:fs';
import { join } from 'node:path';

import { BufferAttribute, BufferGeometry } from 'three';

import { dropUnusedVertices } from '../src/view/vertices.js';
import {
  clipNames,
  download,
  drop,
  expect,
  fileAt,
  made,
  open,
  openSample,
  redPixels,
  root,
  sample,
  settled,
  sinew,
  test,
} from './support.js';

function heroAs(name: string, clip = 'wave'): string {
  const { outputs } = sinew.convert([fileAt(sample('hero.fbx'))], name, { clips: [clip] });
  return made(name, outputs[0].bytes);
}

/** A second of motion, in which the bone 頭 (the head) rotates. */
function nod(): string {
  const bytes = Buffer.alloc(54 + 111 + 4);
  bytes.write('Vocaloid Motion Data 0002');
  bytes.writeUInt32LE(1, 50);
  bytes.write('93aa', 54, 'hex');
  bytes.writeUInt32LE(30, 69);
  bytes.writeFloatLE(0.6, 85);
  bytes.writeFloatLE(0.8, 97);
  return made('頷く.vmd', bytes);
}

test('a .vrm plays its .vrma, and a download of one clip says how to choose it', async ({
  page,
}) => {
  await open(page, [heroAs('step.vrma', 'walk'), heroAs('hero.vrm')], 'hero.vrm');
  await expect(clipNames(page)).toHaveCount(3);
  await download(page, '.vrma');
  await expect(page.locator('#conversion')).toContainText('choose another under "Clips to keep"');
  await page.getByLabel('Clips to keep').selectOption({ index: 2 });
  const { format, clips } = sinew.load([fileAt(await download(page, '.vrma'))]).describe();
  expect([format, clips[0].duration]).toEqual(['VRM animation', 1]);
});

test('VRM 0.x is seen from the front, and downloaded as it is stored', async ({ page }) => {
  const [json, ...linked] = sinew.convert([fileAt(sample('hero.fbx'))], 'old.gltf').outputs;
  const gltf = JSON.parse(new TextDecoder().decode(json.bytes));
  gltf.nodes.push({ rotation: [0, 1, 0, 0], children: gltf.scenes[0].nodes });
  gltf.scenes[0].nodes = [gltf.nodes.length - 1];
  gltf.extensions = { VRM: { specVersion: '0.0', meta: {}, humanoid: { humanBones: [] } } };
  const others = linked.map(({ name, bytes }) => made(name, bytes));
  await open(page, [made('old.vrm', JSON.stringify(gltf)), ...others], 'old.vrm');
  await page.getByLabel('Weights of').selectOption('hand.L');
  expect((await redPixels(page)).x).toBeGreaterThan(0.5);
  await download(page, '.glb');
  await expect(page.locator('#conversion')).toContainText('a repair under Check rotates it');
});

test('a .vmd is retargeted, and what it reports is shown once, under its name', async ({
  page,
}) => {
  await openSample(page);
  await drop(page, [nod()]);
  await expect(page.getByRole('radio', { name: '頷く' })).toBeChecked();
  const report = page.locator('#reading-report');
  await expect(report).toContainText(/from 頷く\.vmd: a \.vmd has no skeleton.*below the clips/);
  await expect(report).not.toContainText('--');
  await download(page, '.vrm');
  await expect(page.locator('#conversion')).toContainText('T-pose');
  await expect(page.locator('#conversion')).not.toContainText('has no skeleton');
});

test('clips that were opened alone go to a character that is added', async ({ page }) => {
  await open(page, [nod()], '頷く.vmd');
  await drop(page, [sample('hero.fbx')], '[data-drop=add]');
  await expect(page.locator('#title')).toHaveText('hero.fbx');
  await expect(clipNames(page)).toHaveText(['Stored pose', 'walk', 'wave', '頷く']);
});

test('USD is refused with a remedy, unless another file is the character', async ({ page }) => {
  const usdz = heroAs('hero.usdz');
  const image = made(
    'large.png',
    Buffer.concat([Buffer.from('89504e47', 'hex'), readFileSync(usdz)]),
  );
  for (const other of [image, sample('moves/run.bvh')]) {
    await drop(page, [usdz, other]);
    await expect(page.getByRole('alert')).toHaveText(
      /^hero\.usdz: a browser cannot run .* or use the `sinew` program\.$/,
    );
    await settled(page);
    await page.getByRole('button', { name: 'Dismiss' }).click();
  }
  await open(page, [usdz, join(root, 'tests/data/arm.dae')], 'arm.dae');
  await expect(page.getByRole('alert')).toBeHidden();
  await download(page, '.usdz');
  await expect(page.locator('#conversion')).toContainText('measured: a browser cannot run OpenUSD');
});

test('a primitive keeps its own vertices alone, also in its morphs', () => {
  const geometry = new BufferGeometry().setIndex([3, 1, 3]);
  geometry.setAttribute('position', new BufferAttribute(Float32Array.of(0, 10, 20, 30), 1));
  geometry.setAttribute('color', new BufferAttribute(Uint8Array.of(0, 255, 0, 0), 1, true));
  geometry.morphAttributes.position = [new BufferAttribute(Float32Array.of(4, 5, 6, 7), 1)];
  dropUnusedVertices(geometry);
  const { index, attributes, morphAttributes } = geometry;
  const all = [index, attributes.position, attributes.color, morphAttributes.position?.[0]];
  expect(all.map((one) => [...(one?.array ?? [])])).toEqual([
    [0, 1, 0],
    [30, 10],
    [0, 1],
    [7, 5],
  ]);
});
