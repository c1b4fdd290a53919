// What the page may ask of the worker.

import { zipSync } from 'fflate';
import type { ConvertOptions } from 'sinew';

import type { ChosenFile, Project } from '../project.js';
import type { Characters } from './characters.js';
import { open, show } from './opening.js';
import { sortFiles } from './sorting.js';

export const jobs = {
  library(_: null, { sinew }: Characters) {
    return { formats: sinew.file_formats, rules: sinew.check_rules };
  },

  open,

  show(project: Project, characters: Characters) {
    return show(project, characters);
  },

  check(project: Project, characters: Characters) {
    return characters.make(project).character.check();
  },

  compare({ project, files }: { project: Project; files: ChosenFile[] }, characters: Characters) {
    const { name } = sortFiles(files, characters).readable[0];
    const second = characters.make({ files, inputs: [name], repairs: [] }).character;
    const first = characters.make(project).character;
    return { name, diff: first.diff(second, { watch: characters.watch }) };
  },

  /** A format that takes several files comes as a zip. */
  save(
    { project, name, options }: { project: Project; name: string; options: ConvertOptions },
    characters: Characters,
  ) {
    const { character } = characters.make(project);
    const { outputs, ...conversion } = character.save(name, {
      ...options,
      watch: characters.watch,
    });
    // The page shows the report of reading already.
    const shown = new Set(character.describe().report.map(({ message }) => message));
    conversion.report = conversion.report.filter(({ message }) => !shown.has(message));
    const [only] = outputs;
    if (only && outputs.length === 1) return { conversion, file: new File([only.bytes], name) };
    const zip = zipSync(Object.fromEntries(outputs.map((file) => [file.name, file.bytes])), {
      level: 0,
    });
    return { conversion, file: new File([zip], `${name}.zip`) };
  },
};

export type JobName = keyof typeof jobs;
export type JobArgument<Name extends JobName> = Parameters<(typeof jobs)[Name]>[0];
export type JobResult<Name extends JobName> = ReturnType<(typeof jobs)[Name]>;

export type Reply =
  | { task: string; share: number }
  | { result: unknown }
  /** After an `isFatal` one, the worker's memory is full or unsound. */
  | { problem: string; isFatal: boolean };
