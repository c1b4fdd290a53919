// node bench.js FILE...: the processor time of a verified conversion to GLB, in the package and in
// the program on one core. Each is the least of several runs, so compiling the module is left out,
// and so is the time that the program takes to start.

import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { argv, cpuUsage, env, stdout } from 'node:process';

import { createSinew } from '../../build/web/package/dist/index.js';

const program = env.SINEW ?? 'build/release/bin/sinew';
const output = 'build/web/bench.glb';
const sinew = await createSinew();

const least = (measure) => Math.min(...Array.from({ length: 12 }, measure));

function inPackage(name) {
  const start = cpuUsage();
  const { outputs } = sinew.convert([{ name, bytes: readFileSync(name) }], 'bench.glb');
  writeFileSync(output, outputs[0].bytes);
  const { user, system } = cpuUsage(start);
  return (user + system) / 1000;
}

function inProgram(...words) {
  const script = 'TIMEFORMAT="%3U %3S"; time taskset -c 0 "$@" &>/dev/null';
  const { status, stderr } = spawnSync('bash', ['-c', script, '-', program, ...words]);
  if (status !== 0) throw new Error(`${program} ${words.join(' ')} failed`);
  const [user, system] = String(stderr).split(' ').map(Number);
  return (user + system) * 1000;
}

const starting = least(() => inProgram('--version'));
for (const name of argv.slice(2)) {
  const own = least(() => inPackage(name));
  const native = least(() => inProgram('convert', name, '-o', output)) - starting;
  const times = `${own.toFixed(0)} ms against ${native.toFixed(0)} ms`;
  stdout.write(`${basename(name)}: ${times}, ${(own / native).toFixed(2)} times\n`);
}
