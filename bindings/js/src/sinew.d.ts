// What Emscripten builds from ../module, as far as this package uses it.

export interface FileNode {
  usedBytes: number;
  stream_ops: {
    read(stream: unknown, heap: Int8Array, address: number, size: number, position: number): number;
  };
}

export interface FileSystem {
  filesystems: { MEMFS: unknown };
  ErrnoError: new (errno: number) => object;
  mkdirTree(path: string): void;
  mount(kind: unknown, options: object, path: string): void;
  unmount(path: string): void;
  chdir(path: string): void;
  create(path: string): FileNode;
  readdir(path: string): string[];
  readFile(path: string): Uint8Array<ArrayBuffer>;
}

export interface Module {
  FS: FileSystem;
  HEAPU8: Uint8Array<ArrayBuffer>;
  UTF8ToString(address: number): string;
  stringToNewUTF8(text: string): number;
  addFunction(watch: (task: number, share: number) => boolean, signature: 'iid'): number;
  _free(address: number): void;
  _sinew_call(request: number, watch: number): number;
  _sinew_release(): void;
}

export default function createModule(settings: {
  wasmBinary?: ArrayBuffer | Uint8Array;
  locateFile?: () => string;
}): Promise<Module>;
