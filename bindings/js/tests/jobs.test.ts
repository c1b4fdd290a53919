import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';

import { createSinew } from 'sinew';

import { bvhWithRoot, corpus, needsCorpus, sample, textFile } from './support.js';

const sinew = await createSinew();
const hero = sample('hero.fbx');

test('poses the sample where Blender does', () => {
  const character = sinew.load([hero]);
  const lines = String(sample('hero.expected.txt').bytes).split('\n');
  const rows = lines.filter((line) => /^(walk|wave) /.test(line)).map((line) => line.split(' '));
  assert(rows.length > 100);
  const posed = new Map<string, string[]>();
  for (const [clip, seconds, point, ...expected] of rows) {
    if (!posed.has(clip + seconds)) {
      const { outputs } = character.pose('posed.obj', { clip, seconds: Number(seconds) });
      posed.set(
        clip + seconds,
        new TextDecoder().decode(outputs[0].bytes).match(/(?<=^v ).*/gm) ?? [],
      );
    }
    const found = posed.get(clip + seconds)?.[Number(point)].split(' ') ?? [];
    assert(Math.hypot(...expected.map((x, axis) => Number(x) - Number(found[axis]))) < 1e-4);
  }
});

for (const extension of ['.glb', '.gltf', '.fbx', '.sinew', '.ma']) {
  test(`converts to ${extension}, which moves the same`, () => {
    const { outputs, verified, verdict } = sinew.convert([hero], `out${extension}`, {
      clips: ['walk'],
    });
    assert(verified, verdict);
    assert.match(verdict, /^verified: worst error/);
    const back = sinew.load([outputs[0]], { linked: outputs });
    assert(back.describe().materials[0].textures[0].found);
    assert(sinew.load([hero]).diff(back, { quick: true }).max_mm < 1);
  });
}

test('says what a format cannot hold, and gives nothing if strict', () => {
  const { verified, reasons, outputs } = sinew.convert([hero], 'hero.glb', {
    max_influences: 1,
    strict: true,
  });
  assert.deepEqual([verified, reasons.length > 0, outputs], [false, true, []]);
});

test('finds a texture in another folder, and reports one that is missing', () => {
  const [gltf, ...others] = sinew.convert([hero], 'hero.gltf').outputs;
  const [image] = others.filter((file) => file.name.endsWith('.png'));
  const buffers = others.filter((file) => file !== image);
  const missing = (linked: typeof others) =>
    sinew
      .load([gltf], { linked })
      .describe()
      .report.filter(({ id }) => id === 'missing-texture');
  assert.equal(missing(buffers).length, 1);
  assert.deepEqual(
    missing([...buffers, { ...image, name: `art\\maps\\${image.name.toUpperCase()}` }]),
    [],
  );
});

test('finds a linked file whose accents are composed otherwise', () => {
  const [gltf, ...others] = sinew.convert([hero], 'h\u00e9ro.gltf').outputs;
  const linked = others.map((file) => ({
    ...file,
    name: file.name.normalize('NFD').toUpperCase(),
  }));
  assert(sinew.load([gltf], { linked }).describe().materials[0].textures[0].found);
});

test('writes and reads WebP, JPEG and compressed meshes', () => {
  for (const format of ['webp', 'jpeg'] as const) {
    const small = sinew.convert([hero], 'small.glb', {
      textures: { format, max_size: 64 },
      write: { compress: true },
    });
    assert(small.verified && Buffer.from(small.outputs[0].bytes).includes(`image/${format}`));
    const { outputs } = sinew.convert(small.outputs, 'back.gltf', { textures: { format: 'png' } });
    const png = outputs.find((file) => file.name.endsWith('.png'));
    assert.equal(png && new DataView(png.bytes.buffer).getUint32(16), 64);
  }
});

test('reads Draco', needsCorpus, () => {
  const load = (name: string) =>
    sinew.load([{ name, bytes: readFileSync(join(corpus, 'gltf/files', name)) }]);
  const plain = load('characters/Quaternius_Character.gltf');
  assert(
    plain.diff(load('derived/Quaternius_Character_draco.glb'), { quick: true, surface: true })
      .max_mm < 5,
  );
});

test('retargets a later input, and builds a recipe', () => {
  const run = sample('moves/run.bvh');
  const { clips, report } = sinew.load([hero, run]).describe();
  assert.deepEqual(
    clips.map(({ name }) => name),
    ['walk', 'wave', 'run'],
  );
  assert(report.some(({ id }) => id === 'clips-retargeted'));
  const linked = [hero, run, sample('moves/stride.bvh'), sample('moves/jacks.bvh')];
  assert(sinew.load([sample('player.sinew.json')], { linked }).describe().clips.length > 3);
});

test('repairs what it finds', () => {
  const character = sinew.load([hero]);
  const hasFault = () => character.check().some(({ rule }) => rule === 'influences');
  assert(hasFault());
  assert.equal(sinew.check_rules.find(({ id }) => id === 'influences')?.repair, 'on_request');
  assert.equal(character.fix({ rules: ['influences'] })[0].rule, 'influences');
  assert(!hasFault());
});

test('tells two characters apart', () => {
  const larger = sinew.load([hero], { input_scale: 0.02 });
  const { same, differences, verdict } = sinew.load([hero]).diff(larger);
  assert.deepEqual([same, differences[0].kind], [false, 'scale']);
  assert.match(verdict, /^different/);
});

for (const [code_page, bytes, name] of [
  [932, '\x83\x5c\x87\x40\xfa\x40\xb1', 'ソ①ⅰｱ'],
  [936, '\xb9\xc7', '骨'],
  [949, '\xbb\xc0', '뼈'],
  [950, '\xb0\xa9', '骨'],
  [1251, '\xf2\xe0\xe7', 'таз'],
  [undefined, 'c\x9cur\x80', 'cœur€'],
] as const) {
  test(`decodes names in code page ${code_page ?? 1252}`, () => {
    const character = sinew.load([textFile('a.bvh', bvhWithRoot(bytes))], { code_page });
    assert.equal(character.describe().nodes[0].name, name);
  });
}

test('decodes UTF-16, and keeps the name of a file in any script', () => {
  const bytes = Buffer.from(`\ufeff${bvhWithRoot('腰')}`, 'utf16le');
  const { nodes, clips } = sinew.load([{ name: '歩く.bvh', bytes }]).describe();
  assert.deepEqual([nodes[0].name, clips[0].name], ['腰', '歩く']);
});
