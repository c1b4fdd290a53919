import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';

import { createSinew } from 'sinew';

import { corpus, needsCorpus, root, sample } from './support.js';

const installed = (name: string) => readFileSync(join('node_modules/sinew', name));

test('the module is at most 2 MB compressed', (context) => {
  const size = gzipSync(Buffer.concat([installed('dist/sinew.wasm'), installed('dist/sinew.js')]), {
    level: 9,
  }).length;
  context.diagnostic(`${size} bytes with gzip`);
  assert(size <= 2_000_000);
});

test("it starts from given bytes, and has the library's version and formats", async () => {
  const { version, file_formats } = await createSinew({ wasm: installed('dist/sinew.wasm') });
  assert.equal(version, JSON.parse(String(installed('package.json'))).version);
  const format = (extension: string) => file_formats.find((one) => one.extension === extension);
  assert.deepEqual(format('.glb'), {
    name: 'glTF',
    extension: '.glb',
    can_read: true,
    can_write: true,
    is_weights_only: false,
    compresses: true,
  });
  assert.deepEqual([format('.blend')?.can_read, format('.csv')?.is_weights_only], [false, true]);
});

test('it carries the notices of what is linked', () => {
  const notices = String(installed('NOTICES.txt'));
  for (const name of [
    'draco',
    'libwebp',
    'libpng',
    'meshoptimizer',
    'libeigen3',
    'musl',
    'libcxx',
  ]) {
    assert.match(notices, new RegExp(`^======== .*${name}`, 'm'));
  }
});

for (const page of ['docs/guide/web.md', 'bindings/js/README.md']) {
  test(`the example in ${page} runs`, () => {
    const cwd = mkdtempSync('example');
    const code = /```js\n(.*?)```/s.exec(readFileSync(join(root, page), 'utf8'))?.[1] ?? '';
    writeFileSync(join(cwd, 'example.js'), code);
    writeFileSync(join(cwd, 'hero.fbx'), sample('hero.fbx').bytes);
    writeFileSync(join(cwd, 'run.bvh'), sample('moves/run.bvh').bytes);
    assert.match(String(execFileSync(process.execPath, ['example.js'], { cwd })), /^verified: /m);
    assert.equal(readFileSync(join(cwd, 'hero.glb')).toString('latin1', 0, 4), 'glTF');
  });
}

test("it poses the corpus's FBX characters as their applications do", needsCorpus, (context) => {
  chmodSync('command.js', 0o755);
  const options = ['fbx', '--only', 'character', '--sinew', resolve('command.js')];
  const printed = String(execFileSync(join(corpus, '../tools/conform'), options));
  context.diagnostic(printed.trim());
  assert.match(printed, /^[1-9]\d* passed, 0 failed/);
});
