// Tells which of some dropped files is the character, and which go with it.

import { type Description, SinewError } from 'sinew';

import { baseName, type ChosenFile, formatOf, stemOf } from '../project.js';
import type { Characters } from './characters.js';

export interface Summary {
  name: string;
  hasSkin: boolean;
  hasClips: boolean;
  isWeights: boolean;
  /** Of the skinned meshes, if there are any. */
  triangles: number;
}

export interface Sorted {
  /** The likeliest character first. */
  readable: [Summary, ...Summary[]];
  problems: string[];
}

function summarize(name: string, { nodes, meshes, clips }: Description): Summary {
  const skins = meshes.filter((mesh) => mesh.faces > 0 && mesh.skinning !== null);
  return {
    name,
    hasSkin: skins.length > 0,
    hasClips: clips.length > 0,
    isWeights: nodes.length === 0,
    triangles: (skins.length > 0 ? skins : meshes).reduce((sum, mesh) => sum + mesh.triangles, 0),
  };
}

/** Exports of one character with one clip each differ only in name, as `hero@walk` does. */
function byLikelihood(a: Summary, b: Summary): number {
  return (
    Number(b.hasSkin) - Number(a.hasSkin) ||
    b.triangles - a.triangles ||
    Number(a.isWeights) - Number(b.isWeights) ||
    baseName(a.name).length - baseName(b.name).length
  );
}

/** Reads each file that has a known extension, or else the largest. Throws if none can be read. */
export function sortFiles(files: ChosenFile[], characters: Characters): Sorted {
  const formats = characters.sinew.file_formats;
  // The character is likely to be the largest, and the last that is read stays in memory.
  const bySize = files.toSorted((a, b) => a.bytes.size - b.bytes.size);
  const known = bySize.filter((file) => formatOf(file.name, formats)?.can_read);
  const unreadable = bySize.findLast((file) => formatOf(file.name, formats)?.can_read === false);
  const readable: Summary[] = [];
  const errors: SinewError[] = [];
  const read = ({ name }: ChosenFile) => {
    try {
      const { character } = characters.make({ files, inputs: [name], repairs: [] });
      readable.push(summarize(name, character.describe()));
    } catch (error) {
      if (!(error instanceof SinewError)) throw error;
      errors.push(error);
    }
  };
  (known.length > 0 || unreadable ? known : bySize.slice(-1)).forEach(read);
  // Its error matters only if it may be the character: a .blend often lies beside its export.
  if (unreadable && !readable.some((file) => file.triangles > 0)) read(unreadable);
  const [first, ...others] = readable.sort(byLikelihood);
  if (!first) throw errors.at(-1);
  // Most .json, .xml and .csv files in a folder have nothing to do with the character.
  const isStray = (error: SinewError) =>
    error.code === 'unknown_format' && formatOf(error.file ?? '', formats)?.is_weights_only;
  const problems = errors.filter((error) => !isStray(error)).map((error) => error.message);
  return { readable: [first, ...others], problems };
}

/** Whether a file that came with the character is combined with it unasked. */
export function goesWith(character: Summary, other: Summary): boolean {
  // Weights that merely lie in its folder may be old ones.
  if (other.isWeights) return !other.name.includes('/');
  if (!other.hasClips || other.name.endsWith('.sinew.json')) return false;
  if (other.triangles === 0) return true;
  // Neither another character, nor this one in another format.
  return other.triangles === character.triangles && stemOf(other.name) !== stemOf(character.name);
}
