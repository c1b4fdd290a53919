#!/usr/bin/env node
// `sinew convert` and `sinew pose` over the package, for scripts that run the program.

import { readFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';

import { createSinew } from 'sinew';

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: {
    output: { type: 'string', short: 'o' },
    clip: { type: 'string' },
    time: { type: 'string' },
  },
});
const [command, ...paths] = positionals;
const { output = '', clip, time } = values;

const sinew = await createSinew();
const inputs = paths.map((name) => ({ name, bytes: readFileSync(name) }));
const { outputs } =
  command === 'pose'
    ? sinew.load(inputs).pose(output, { clip, seconds: time ? Number(time) : undefined })
    : sinew.convert(inputs, output, { clips: clip ? [clip] : [] });
for (const { name, bytes } of outputs) writeFileSync(name, bytes);
