// Shows the caller's files to the library as a folder tree. It then finds textures, references and
// a recipe's inputs by the same rules as on a disk.

import { SinewError } from './error.js';
import type { InputFile } from './options.js';
import type { FileSystem } from './sinew.js';

declare const FileReaderSync:
  (new () => { readAsArrayBuffer(blob: Blob): ArrayBuffer }) | undefined;

const root = '/files';
const ioErrno = 29;
const blobChunkBytes = 4 << 20;

/** Relative to the root, whichever system's name it has. */
export function pathOf(file: InputFile): string {
  const steps = file.name.split(/[/\\]/);
  return steps.filter((step) => !['', '.', '..'].includes(step)).join('/');
}

function folderOf(file: InputFile): string {
  return pathOf(file).split('/').slice(0, -1).join('/') || '.';
}

export function foldersOf(files: readonly InputFile[]): string[] {
  return [...new Set(files.map(folderOf))];
}

/** A copy of the list. Plain JavaScript may give one file, or paths, in its place. */
export function fileList(files: readonly InputFile[] = []): InputFile[] {
  const given: unknown = files;
  if (Array.isArray(given) && files.every((file) => typeof file?.name === 'string')) {
    return [...files];
  }
  throw new SinewError({
    code: 'usage',
    cause: 'that is no list of files',
    remedy: 'Give an array of `{ name, bytes }`.',
  });
}

function refusal(file: InputFile, cause: string, remedy: string): SinewError {
  const message = `${file.name}: ${cause}. ${remedy}`;
  return new SinewError({ code: 'usage', cause, remedy, message, file: file.name });
}

interface Content {
  size: number;
  /** It may give fewer bytes than were asked for. */
  read(start: number, count: number): Uint8Array;
}

function contentOf(file: InputFile): Content {
  const bytes = file.bytes instanceof ArrayBuffer ? new Uint8Array(file.bytes) : file.bytes;
  if (bytes instanceof Uint8Array) {
    return { size: bytes.length, read: (start, count) => bytes.subarray(start, start + count) };
  }
  if (!(bytes instanceof Blob) || typeof FileReaderSync === 'undefined') {
    throw refusal(
      file,
      'its bytes are of the wrong type',
      'Give a Uint8Array, an ArrayBuffer or, in a web worker, a Blob.',
    );
  }
  const reader = new FileReaderSync();
  // The library asks for a few kilobytes at a time, and each read of a Blob waits for the browser.
  let chunk = { start: 0, bytes: new Uint8Array() };
  return {
    size: bytes.size,
    read(start, count) {
      if (start < chunk.start || start >= chunk.start + chunk.bytes.length) {
        const part = bytes.slice(start, start + blobChunkBytes);
        chunk = { start, bytes: new Uint8Array(reader.readAsArrayBuffer(part)) };
      }
      return chunk.bytes.subarray(start - chunk.start, start - chunk.start + count);
    },
  };
}

/** Nothing is copied until the library reads it. */
function addFile(fs: FileSystem, file: InputFile): void {
  const content = contentOf(file);
  let node;
  try {
    fs.mkdirTree(`${root}/${folderOf(file)}`);
    node = fs.create(`${root}/${pathOf(file)}`);
  } catch {
    throw refusal(file, 'its name is empty, or is taken by another file', 'Rename it.');
  }
  node.usedBytes = content.size;
  node.stream_ops = {
    ...node.stream_ops,
    read(_stream, heap, address, count, position) {
      try {
        const part = content.read(position, count);
        heap.set(part, address);
        return part.length;
      } catch {
        // A browser refuses a file that has changed since it was chosen.
        throw new fs.ErrnoError(ioErrno);
      }
    },
  };
}

/** Runs `job` in a folder of these files. An input may be listed again among the linked ones. */
export function withFiles<Result>(
  fs: FileSystem,
  inputs: readonly InputFile[],
  linked: readonly InputFile[],
  job: () => Result,
): Result {
  fs.mkdirTree(root);
  fs.mount(fs.filesystems.MEMFS, {}, root);
  try {
    const named = new Set(inputs.map(pathOf));
    for (const file of inputs) addFile(fs, file);
    for (const file of linked) if (!named.has(pathOf(file))) addFile(fs, file);
    fs.chdir(root);
    return job();
  } finally {
    fs.chdir('/');
    fs.unmount(root);
  }
}
