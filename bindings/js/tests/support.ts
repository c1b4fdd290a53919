import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

import { type ErrorParts, SinewError } from 'sinew';

/** The checkout, since these tests run in a folder of their own. */
export const root = process.env.SINEW_ROOT ?? '';
export const corpus = process.env.SINEW_CORPUS ?? join(root, '../shared/corpus');
export const needsCorpus = { skip: !existsSync(corpus) && 'there is no corpus' };

export function sample(name: string) {
  return { name, bytes: readFileSync(join(root, 'samples', name)) };
}

/** Each character of `text` is one byte. */
export function textFile(name: string, text: string) {
  return { name, bytes: Buffer.from(text, 'latin1') };
}

export function bvhWithRoot(name: string): string {
  return `HIERARCHY\nROOT ${name}\n{\nOFFSET 0 0 0\nCHANNELS 1 Xposition\nEnd Site\n{\nOFFSET 0 1 0\n}\n}\nMOTION\nFrames: 2\nFrame Time: 0.1\n0\n1\n`;
}

export function errorOf(action: () => unknown): ErrorParts {
  try {
    action();
  } catch (error) {
    assert(error instanceof SinewError, String(error));
    return error;
  }
  assert.fail('nothing was thrown');
}
