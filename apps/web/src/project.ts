import type { Change, Description, FileFormat, FixOptions } from 'sinew';

export interface ChosenFile {
  /** With its folders, from the one that was dropped. */
  name: string;
  bytes: Blob;
  /** Tells it from an earlier file of the same name. */
  id: number;
}

/**
 * All that makes the character on show. A worker can make it again from this, which is how a job
 * is cancelled and a repair undone.
 */
export interface Project {
  files: ChosenFile[];
  /** Names of files: the character, then those that add clips, meshes or weights. */
  inputs: string[];
  repairs: FixOptions[];
}

export interface Opened {
  project: Project;
  description: Description;
  /** A GLB, or why there is none. */
  preview: ArrayBuffer | string;
  /** What the repairs did. */
  changes: Change[];
  /** Why some of the files were left out. */
  problems: string[];
}

export function formatOf(name: string, formats: readonly FileFormat[]): FileFormat | undefined {
  return formats.find((format) => name.toLowerCase().endsWith(format.extension.toLowerCase()));
}

export function baseName(name: string): string {
  return name.slice(name.lastIndexOf('/') + 1);
}

export function stemOf(name: string): string {
  return baseName(name).replace(/(\.sinew)?\.[^.]*$/, '');
}
