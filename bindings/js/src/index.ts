import { Character } from './character.js';
import { fileList } from './files.js';
import { Instance, startModule, type WasmSource } from './instance.js';
import type { ConvertOptions, InputFile, Linked, ReadOptions, Watched } from './options.js';
import type { Conversion, FileFormat, RuleInfo } from './results.js';

export type { Character, WasmSource };
export * from './error.js';
export type * from './options.js';
export type * from './results.js';

/**
 * The library. Its functions return when their work is done, so in a browser call them in a worker.
 *
 * The first input is the character, or a recipe. Each later one adds its clips, which are
 * retargeted if they are for another humanoid; or its meshes; or its weights.
 */
export interface Sinew {
  readonly version: string;
  readonly file_formats: readonly FileFormat[];
  readonly check_rules: readonly RuleInfo[];
  load(inputs: readonly InputFile[], options?: ReadOptions & Linked & Watched): Character;
  /** `load` and `save` in one. */
  convert(
    inputs: readonly InputFile[],
    output: string,
    options?: ConvertOptions & Linked & Watched,
  ): Conversion;
}

/** Starts an instance. `wasm` is `sinew.wasm` or its address, where a bundler has not kept that. */
export async function createSinew({ wasm }: { wasm?: WasmSource } = {}): Promise<Sinew> {
  const instance = new Instance(await startModule(wasm));
  return {
    ...instance.run<Omit<Sinew, 'load' | 'convert'>>({ job: 'library' }),
    load(inputs, { linked, watch, ...options } = {}) {
      const files = { inputs: fileList(inputs), linked: fileList(linked) };
      return new Character(
        instance,
        instance.run({ job: 'load', ...files, options, watch }),
        files,
      );
    },
    convert(inputs, output, { linked, watch, ...options } = {}) {
      const files = { inputs: fileList(inputs), linked: fileList(linked) };
      return instance.run({ job: 'convert', ...files, output, options, watch });
    },
  };
}
