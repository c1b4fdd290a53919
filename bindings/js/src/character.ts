import { SinewError } from './error.js';
import type { Instance } from './instance.js';
import type {
  CheckOptions,
  ConvertOptions,
  DiffOptions,
  FixOptions,
  InputFile,
  Moment,
  Watched,
} from './options.js';
import type {
  Change,
  Conversion,
  Description,
  Diff,
  Finding,
  MemoryFile,
  ReportEntry,
} from './results.js';

/** A character in the module's memory, which it takes up until `dispose`. */
export class Character {
  readonly #instance: Instance;
  readonly #handle: number;
  /** Verification reads a Maya scene's references again. */
  readonly #files: { inputs: readonly InputFile[]; linked: readonly InputFile[] };

  /** @internal */
  constructor(
    instance: Instance,
    handle: number,
    files: { inputs: readonly InputFile[]; linked: readonly InputFile[] },
  ) {
    this.#instance = instance;
    this.#handle = handle;
    this.#files = files;
  }

  /** Its nodes, meshes, materials and clips, and what reading reported. */
  describe(): Description {
    return this.#instance.run({ job: 'describe', character: this.#handle });
  }

  /** Writes the format that the extension of `output` names, reads it back and compares. */
  save(output: string, { watch, ...options }: ConvertOptions & Watched = {}): Conversion {
    const character = this.#handle;
    return this.#instance.run({ job: 'save', character, output, options, watch, ...this.#files });
  }

  /** What is wrong with it: errors first, then warnings, then notes. */
  check(options: CheckOptions = {}): Finding[] {
    return this.#instance.run({ job: 'check', character: this.#handle, options });
  }

  /** Makes the safe repairs, and those asked for. */
  fix(options: FixOptions = {}): Change[] {
    return this.#instance.run({ job: 'fix', character: this.#handle, options });
  }

  /** Poses both over the clips that they share, and compares their surfaces. */
  diff(other: Character, { watch, ...options }: DiffOptions & Watched = {}): Diff {
    if (other.#instance !== this.#instance) {
      throw new SinewError({
        code: 'usage',
        cause: 'the characters are of different instances',
        remedy: 'Load both with the same one.',
      });
    }
    const [character, second] = [this.#handle, other.#handle];
    return this.#instance.run({ job: 'diff', character, second, options, watch });
  }

  /** The exact pose: its surface in world space as `.obj`, or its matrices as `.json`. */
  pose(output: string, moment: Moment = {}): { outputs: MemoryFile[]; report: ReportEntry[] } {
    const [, folder = '', name = ''] = /^(.*[/\\])?(.*)$/s.exec(output) ?? [];
    return this.#instance.run(
      { job: 'pose', character: this.#handle, output: name, options: moment },
      (report: ReportEntry[]) => ({ outputs: this.#instance.writtenFiles(folder, name), report }),
    );
  }

  dispose(): void {
    this.#instance.run({ job: 'dispose', character: this.#handle });
  }
}
