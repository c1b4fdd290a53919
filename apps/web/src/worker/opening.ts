// From dropped files to a character on show.

import { SinewError } from 'sinew';

import { type ChosenFile, formatOf, type Opened, type Project } from '../project.js';
import type { Characters } from './characters.js';
import { goesWith, sortFiles } from './sorting.js';

/** An input that does not fit the character is left out, with the library's reason. */
export function show(project: Project, characters: Characters, problems: string[] = []): Opened {
  let made;
  try {
    made = characters.make(project);
  } catch (error) {
    if (!(error instanceof SinewError) || project.inputs.indexOf(error.file ?? '') < 1) throw error;
    const inputs = project.inputs.filter((name) => name !== error.file);
    return show({ ...project, inputs }, characters, [...problems, error.message]);
  }
  const { character, changes } = made;
  let preview;
  try {
    const { outputs } = character.save('preview.glb', {
      // VRM 0.x would have its back to the camera.
      write: { space: { forward: 'plus_z' } },
      verify: false,
      watch: characters.watch,
    });
    preview = outputs[0]?.bytes.buffer ?? '';
  } catch (error) {
    if (!(error instanceof SinewError) || error.code === 'too_large') throw error;
    preview = `${error.cause}. ${error.remedy}`;
  }
  return { project, description: character.describe(), preview, changes, problems };
}

/** A file replaces any of the same name, but for the character's own. */
function joined(project: Project, files: ChosenFile[], added: string[]): Project {
  const folder = files.some(({ name }) => name === project.inputs[0]) ? 'added/' : '';
  const all = [...project.files, ...files.map((file) => ({ ...file, name: folder + file.name }))];
  return {
    ...project,
    files: [...new Map(all.map((file) => [file.name, file])).values()],
    inputs: [...new Set([...project.inputs, ...added.map((name) => folder + name)])],
  };
}

/** The project with these files, if they are textures or the like that it lacked or had. */
function withLinked(project: Project, files: ChosenFile[], characters: Characters) {
  const formats = characters.sinew.file_formats;
  if (files.some((file) => formatOf(file.name, formats))) return undefined;
  const reportOf = (of: Project) => JSON.stringify(characters.make(of).character.describe().report);
  const more = joined(project, files, []);
  const replaces = more.files.length < project.files.length + files.length;
  return replaces || reportOf(project) !== reportOf(more) ? more : undefined;
}

function hasMesh(project: Project, characters: Characters): boolean {
  const { meshes } = characters.make(project).character.describe();
  return meshes.some((mesh) => mesh.faces > 0);
}

/** Files with no mesh go to the current character, as do any that are an `addition`. */
export function open(
  { files, current, addition }: { files: ChosenFile[]; current?: Project; addition?: boolean },
  characters: Characters,
): Opened {
  const linked = current && withLinked(current, files, characters);
  if (linked) return show(linked, characters);

  const { readable, problems } = sortFiles(files, characters);
  const [first, ...others] = readable;
  if (current && (addition || first.triangles === 0)) {
    const names = readable.map((file) => file.name).sort();
    const more = joined(current, files, names);
    // Clips that were opened alone go to the first mesh that is added.
    if (first.triangles > 0 && !hasMesh(current, characters)) {
      more.inputs = [...new Set([first.name, ...more.inputs])];
      more.repairs = [];
    }
    return show(more, characters, problems);
  }
  const companions = others.filter((other) => goesWith(first, other)).map((file) => file.name);
  const inputs = [first.name, ...companions.sort()];
  return show({ files, inputs, repairs: [] }, characters, problems);
}
