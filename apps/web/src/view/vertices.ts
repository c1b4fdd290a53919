import { BufferAttribute, type BufferGeometry, type InterleavedBufferAttribute } from 'three';

/**
 * The primitives of a glTF mesh may share their vertices, and three.js gives each a texture of all
 * of those in every morph. For an avatar with many materials and morphs that is a gigabyte.
 */
export function dropUnusedVertices(geometry: BufferGeometry): void {
  if (!geometry.index) return;
  const used = [...new Set(geometry.index.array)];
  if (used.length === geometry.getAttribute('position').count) return;

  const usedPart = (all: BufferAttribute | InterleavedBufferAttribute) => {
    const { itemSize } = all;
    const values = new Float32Array(used.length * itemSize);
    used.forEach((vertex, at) => {
      for (let part = 0; part < itemSize; ++part) {
        values[at * itemSize + part] = all.getComponent(vertex, part);
      }
    });
    return new BufferAttribute(values, itemSize);
  };
  for (const [name, all] of Object.entries(geometry.attributes)) {
    geometry.setAttribute(name, usedPart(all));
  }
  geometry.morphAttributes = Object.fromEntries(
    Object.entries(geometry.morphAttributes).map(([name, all]) => [name, all.map(usedPart)]),
  );
  const newIndex = new Map(used.map((vertex, at) => [vertex, at]));
  geometry.setIndex(Array.from(geometry.index.array, (vertex) => newIndex.get(vertex) ?? 0));
}
