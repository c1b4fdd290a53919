// Colours meshes by the weights of one joint.

import {
  BufferAttribute,
  type BufferGeometry,
  Color,
  DoubleSide,
  type Mesh,
  MeshLambertMaterial,
  type Object3D,
  SkinnedMesh,
} from 'three';

/** From no weight to full weight. */
export const heatColors = ['#2b3fa8', '#1fb5d6', '#3fd05a', '#f7dc32', '#e8321f'];
const stops = heatColors.map((style) => new Color(style));

/** With every influence, though three.js plays only the first four. */
function weightsOf(mesh: Mesh, joint: Object3D): Float32Array {
  const { geometry } = mesh;
  const weights = new Float32Array(geometry.getAttribute('position').count);
  if (!(mesh instanceof SkinnedMesh)) return weights;
  const index = (mesh.skeleton.bones as Object3D[]).indexOf(joint);
  const left = new Float32Array(weights.length).fill(1);
  const addSet = (jointsName: string, weightsName: string, shares?: Float32Array) => {
    const [joints, values] = [
      geometry.getAttribute(jointsName),
      geometry.getAttribute(weightsName),
    ];
    for (let vertex = 0; vertex < weights.length; ++vertex) {
      let [own, sum] = [0, 0];
      for (let slot = 0; slot < 4; ++slot) {
        const value = values.getComponent(vertex, slot);
        sum += value;
        if (joints.getComponent(vertex, slot) === index) own += value;
      }
      weights[vertex] = (weights[vertex] ?? 0) + own * (shares?.[vertex] ?? 1);
      left[vertex] = (left[vertex] ?? 0) - sum;
    }
  };
  for (let set = 1; geometry.hasAttribute(`weights_${set}`); ++set) {
    addSet(`joints_${set}`, `weights_${set}`);
  }
  // three.js has scaled the first set to total 1, so it takes what the others have left.
  addSet('skinIndex', 'skinWeight', left);
  return weights;
}

function colorsOf(weights: Float32Array): BufferAttribute {
  const colors = new BufferAttribute(new Float32Array(3 * weights.length), 3);
  const color = new Color();
  for (const [vertex, weight] of weights.entries()) {
    const place = Math.min(Math.max(weight, 0), 0.9999) * (stops.length - 1);
    const [low = color, high = color] = stops.slice(Math.floor(place));
    color.lerpColors(low, high, place % 1).toArray(colors.array, 3 * vertex);
  }
  return colors;
}

/** Returns the function that puts the meshes back as they were. */
export function showHeatMap(meshes: readonly Mesh[], joint: Object3D): () => void {
  const restorers = meshes.map((mesh) => {
    const own = { geometry: mesh.geometry, material: mesh.material };
    const geometry: BufferGeometry = mesh.geometry.clone();
    geometry.setAttribute('color', colorsOf(weightsOf(mesh, joint)));
    const flatShading = !geometry.hasAttribute('normal');
    const material = new MeshLambertMaterial({ vertexColors: true, side: DoubleSide, flatShading });
    Object.assign(mesh, { geometry, material });
    return () => {
      Object.assign(mesh, own);
      geometry.dispose();
      material.dispose();
    };
  });
  return () => restorers.forEach((restore) => restore());
}
