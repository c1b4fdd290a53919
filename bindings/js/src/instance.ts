// One running WebAssembly module, and the calls into it. See ../module/call.cpp.

import { type ErrorParts, SinewError } from './error.js';
import { foldersOf, pathOf, withFiles } from './files.js';
import type { InputFile, Watched } from './options.js';
import type { MemoryFile } from './results.js';
import createModule, { type Module } from './sinew.js';

export type WasmSource = string | URL | ArrayBuffer | Uint8Array;

export interface Request extends Watched {
  job: string;
  options?: object;
  inputs?: readonly InputFile[];
  linked?: readonly InputFile[];
  character?: number;
  second?: number;
  output?: string;
}

interface Reply {
  result?: { outputs?: { name: string; address: number; size: number }[] };
  error?: ErrorParts;
}

export async function startModule(wasm?: WasmSource): Promise<Module> {
  if (wasm instanceof ArrayBuffer || wasm instanceof Uint8Array) {
    return createModule({ wasmBinary: wasm });
  }
  const url = wasm ?? new URL('./sinew.wasm', import.meta.url);
  // An import of it would trouble every bundler.
  const fs = globalThis.process?.getBuiltinModule?.('node:fs');
  if (fs && !/^https?:/.test(String(url))) return startModule(await fs.promises.readFile(url));
  return createModule({ locateFile: () => String(url) });
}

export class Instance {
  readonly #module: Module;
  readonly #watchAddress: number;
  #job?: Watched & { thrown?: { reason: unknown } };
  #crash?: SinewError;

  constructor(module: Module) {
    this.#module = module;
    // An exception must not pass through the C++ frames, so it cancels them and is thrown after.
    this.#watchAddress = module.addFunction((task, share) => {
      try {
        this.#job?.watch?.(module.UTF8ToString(task), share);
      } catch (reason) {
        if (this.#job) this.#job.thrown = { reason };
      }
      return this.#job?.thrown !== undefined;
    }, 'iid');
  }

  /** With `collect`, the result is what that makes of the job's, while its files are there. */
  run<Result>(request: Request, collect?: (result: never) => Result): Result {
    if (this.#crash) throw this.#crash;
    if (this.#job) {
      throw new SinewError({
        code: 'usage',
        cause: 'another job is running',
        remedy: 'Call nothing of Sinew from `watch`.',
      });
    }
    const { inputs = [], linked = [], watch, ...rest } = request;
    const folders = foldersOf([...inputs, ...linked]);
    const text = JSON.stringify({ options: {}, ...rest, inputs: inputs.map(pathOf), folders });
    try {
      this.#job = { watch };
      return withFiles(this.#module.FS, inputs, linked, () => {
        const result = this.#call(text);
        return collect ? collect(result as never) : (result as Result);
      });
    } finally {
      this.#job = undefined;
    }
  }

  /** The files that a job has written, `main` first, named as if they were in `folder`. */
  writtenFiles(folder: string, main: string): MemoryFile[] {
    const { FS } = this.#module;
    const others = FS.readdir('.').filter((name) => !['.', '..', main].includes(name));
    return [main, ...others].map((name) => ({ name: folder + name, bytes: FS.readFile(name) }));
  }

  #call(text: string): unknown {
    const module = this.#module;
    const request = module.stringToNewUTF8(text);
    let address;
    try {
      address = module._sinew_call(request, this.#watchAddress);
    } catch (failure) {
      // A trap, or the engine's own limit on the depth of calls. The memory is then unsound.
      throw (this.#crash = new SinewError({
        code: 'too_large',
        cause: `WebAssembly stopped (${String(failure)})`,
        remedy: 'Use the `sinew` program for this file, and a new instance for others.',
      }));
    }
    try {
      const { result, error } = JSON.parse(module.UTF8ToString(address)) as Reply;
      if (error) throw this.#job?.thrown ? this.#job.thrown.reason : new SinewError(error);
      const outputs = result?.outputs?.map(({ name, address: start, size }) => ({
        name,
        bytes: module.HEAPU8.slice(start, start + size),
      }));
      return outputs ? { ...result, outputs } : result;
    } finally {
      module._free(request);
      module._sinew_release();
    }
  }
}
