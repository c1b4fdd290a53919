import assert from 'node:assert/strict';
import { test } from 'node:test';

import { createSinew } from 'sinew';

import { bvhWithRoot, errorOf, sample, textFile } from './support.js';

const sinew = await createSinew();
const hero = sample('hero.fbx');

function assertStillWorks() {
  assert(sinew.convert([sample('robot.gltf')], 'robot.glb').verified);
}

test('an error has its code, file, place and remedy', () => {
  const cut = errorOf(() =>
    sinew.load([{ name: 'art/cut.fbx', bytes: hero.bytes.subarray(0, 9000) }]),
  );
  assert.deepEqual([cut.code, cut.file, typeof cut.byte], ['damaged', 'art/cut.fbx', 'number']);
  assert(cut.remedy && cut.message.includes(cut.cause) && cut.message.includes(cut.remedy));
  const text = bvhWithRoot('hips').replace('OFFSET 0 0 0', 'OFFSET 0 x 0');
  assert.equal(errorOf(() => sinew.load([textFile('a.bvh', text)])).line, 4);
  assertStillWorks();
});

test('a wrong argument is an error that names it', () => {
  const convert = (options: object) => errorOf(() => sinew.convert([hero], 'a.glb', options));
  assert.match(convert({ maxInfluences: 4 }).message, /options.maxInfluences.*max_influences/);
  assert.match(convert({ max_influences: -1 }).message, /options.max_influences.*whole number/);
  assert.match(convert({ max_influences: 2 ** 32 + 4 }).message, /whole number/);
  assert.match(convert({ tolerance: NaN }).message, /options.tolerance.*finite/);
  assert.match(convert({ edits: { root_motion: 'none' } }).message, /edits.root_motion.*strip/);
  assert.match(errorOf(() => sinew.convert([hero], 'a.xyz')).remedy, /\.glb/);
  for (const inputs of [[], [{ ...hero, name: '' }], [{ ...hero, bytes: 'text' as never }]]) {
    assert.equal(errorOf(() => sinew.load(inputs)).code, 'usage');
  }
  for (const files of [hero, ['hero.fbx'], [null]] as never[]) {
    assert.match(errorOf(() => sinew.load(files)).remedy, /name, bytes/);
    assert.match(convert({ linked: files }).remedy, /name, bytes/);
  }
  assertStillWorks();
});

test('a character cannot be used once disposed of, or with another instance', async () => {
  const [character, foreign] = [sinew.load([hero]), (await createSinew()).load([hero])];
  assert.match(errorOf(() => character.diff(foreign)).cause, /different instances/);
  character.dispose();
  character.dispose();
  assert.match(errorOf(() => character.describe()).cause, /disposed/);
});

test('a watcher hears the progress, and cancels by throwing', () => {
  const tasks = new Set<string>();
  sinew.convert([hero], 'a.glb', { watch: (task) => tasks.add(task) });
  assert(tasks.has('reading') && tasks.has('writing'));
  const watch = () => assert.fail('stop');
  assert.throws(() => sinew.convert([hero], 'a.glb', { watch }), /stop/);
  const again = errorOf(() => sinew.load([hero], { watch: () => sinew.load([hero]) }));
  assert.match(again.cause, /another job/);
  assertStillWorks();
});

test('a count that 32 bits cannot hold is refused, whatever the limits', () => {
  const limits = { expansion_bytes: 2 ** 50, points: 2 ** 50 };
  for (const count of [2 ** 27, 2 ** 30 + 1, 2 ** 32 - 1, 2 ** 32 + 3]) {
    const gltf = {
      asset: { version: '2.0' },
      nodes: [{ mesh: 0 }],
      meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
      accessors: [{ type: 'VEC3', componentType: 5126, count }],
    };
    const error = errorOf(() =>
      sinew.load([textFile('vast.gltf', JSON.stringify(gltf))], { limits }),
    );
    assert.match(error.code, /too_large|damaged/);
    assert.equal(error.file, 'vast.gltf');
  }
  assertStillWorks();
});

test('the stack holds the longest chain of nodes that the limits allow', () => {
  const depth = 4096;
  const nodes = Array.from({ length: depth }, (_, at) => ({
    name: `n${at}`,
    translation: [0, 0.001, 0],
    ...(at + 1 < depth && { children: [at + 1] }),
  }));
  const character = sinew.load([
    textFile('deep.gltf', JSON.stringify({ asset: { version: '2.0' }, nodes })),
  ]);
  for (const name of ['deep.glb', 'deep.fbx', 'deep.sinew']) {
    assert.equal(sinew.load(character.save(name).outputs).describe().nodes.length, depth);
  }
  const nested = textFile('nested.gltf', `{"asset":{"version":"2.0"},"extras":${'['.repeat(1e5)}`);
  assert.match(errorOf(() => sinew.load([nested])).code, /too_large|damaged/);
  assertStillWorks();
});
