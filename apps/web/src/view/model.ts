// The library's GLB, as three.js plays it.

import type { Description } from 'sinew';
import {
  type AnimationAction,
  type AnimationClip,
  AnimationMixer,
  Box3,
  Mesh,
  type Object3D,
  SkinnedMesh,
  Texture,
  Vector3,
} from 'three';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';

import { dropUnusedVertices } from './vertices.js';

interface NodeJson {
  extensions?: { KHR_node_visibility?: { visible?: boolean } };
}

/** three.js changes the names that its own paths cannot hold. */
export function nameOf(joint: Object3D): string {
  return (joint.userData.name as string | undefined) ?? '';
}

/** Many exporters add a take in which every key is the same. */
export function moves({ tracks }: AnimationClip): boolean {
  return tracks.some(({ values, times }) => {
    const width = values.length / times.length;
    return values.some((value, at) => Math.abs(value - (values[at % width] ?? 0)) > 1e-4);
  });
}

export class Model {
  readonly root: Object3D;
  readonly clips: AnimationClip[];
  readonly meshes: Mesh[] = [];
  /** Those of the skins, parents first. */
  readonly joints: Object3D[];
  /** With them, the other nodes that the source calls bones. */
  readonly bones: Object3D[];
  readonly #mixer: AnimationMixer;
  #action?: AnimationAction;

  static async parse(glb: ArrayBuffer, description: Description): Promise<Model> {
    const gltf = await new GLTFLoader().parseAsync(glb, '');
    return new Model(gltf, (await gltf.parser.getDependencies('node')) as Object3D[], description);
  }

  /** The GLB's nodes begin with the character's, in their order. */
  private constructor(gltf: GLTF, nodes: Object3D[], description: Description) {
    this.root = gltf.scene;
    this.clips = gltf.animations;
    this.#mixer = new AnimationMixer(this.root);
    const json = (gltf.parser.json as { nodes?: NodeJson[] }).nodes;
    for (const [at, node] of nodes.entries()) {
      node.visible = json?.[at]?.extensions?.KHR_node_visibility?.visible ?? true;
    }
    this.root.traverseVisible((node) => {
      if (!(node instanceof Mesh)) return;
      // A skin's bounds are those of one pose.
      node.frustumCulled = false;
      this.meshes.push(node as Mesh);
    });
    for (const { geometry } of this.meshes) dropUnusedVertices(geometry);
    const used = new Set<Object3D>(
      this.meshes.flatMap((mesh) => (mesh instanceof SkinnedMesh ? mesh.skeleton.bones : [])),
    );
    this.joints = nodes.filter((node) => used.has(node));
    this.bones = nodes.filter(
      (node, at) =>
        used.has(node) || description.nodes[at]?.kind === 'bone' || this.meshes.length === 0,
    );
  }

  /** With no clip, it takes the stored pose. */
  pose(clipIndex: number, seconds: number): void {
    const clip = this.clips[clipIndex];
    if (this.#action?.getClip() !== clip) {
      this.#mixer.stopAllAction();
      this.#action = clip && this.#mixer.clipAction(clip).play();
    }
    if (this.#action) Object.assign(this.#action, { paused: true, time: seconds });
    this.#mixer.update(0);
    this.root.updateMatrixWorld(true);
  }

  /** Of the posed skins, which leaves out a floor; or else of all meshes; or else of the bones. */
  bounds(): Box3 {
    const box = new Box3();
    const skins = this.meshes.filter((mesh) => mesh instanceof SkinnedMesh);
    for (const mesh of skins.length > 0 ? skins : this.meshes) box.expandByObject(mesh, true);
    return box.isEmpty() ? box.setFromPoints(this.bones.map(positionOf)) : box;
  }

  /** It goes where the character goes, and is quick to find. */
  center(): Vector3 {
    const nodes =
      this.joints.length > 0 ? this.joints : this.meshes.length > 0 ? this.meshes : this.bones;
    const sum = nodes.reduce((total, node) => total.add(positionOf(node)), new Vector3());
    return sum.divideScalar(nodes.length || 1);
  }

  dispose(): void {
    for (const mesh of this.meshes) {
      mesh.geometry.dispose();
      if (mesh instanceof SkinnedMesh) mesh.skeleton.dispose();
      for (const material of [mesh.material].flat()) {
        for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
        material.dispose();
      }
    }
  }
}

export function positionOf(node: Object3D): Vector3 {
  return new Vector3().setFromMatrixPosition(node.matrixWorld);
}
