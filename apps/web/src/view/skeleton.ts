// Draws joints, and the bones between them, over the mesh.

import {
  type BufferGeometry,
  Color,
  ConeGeometry,
  Group,
  InstancedMesh,
  Matrix4,
  MeshLambertMaterial,
  type Object3D,
  Quaternion,
  SphereGeometry,
  Vector3,
} from 'three';

import { positionOf } from './model.js';

const plainColor = new Color('#f2f4f8');
const chosenColor = new Color('#ff5ad1');
const up = new Vector3(0, 1, 0);

export class SkeletonOverlay {
  readonly root = new Group();
  readonly #links: { joint: Object3D; parent: Object3D | null }[];
  // Being transparent puts it after the character.
  readonly #material = new MeshLambertMaterial({ depthTest: false, transparent: true });
  readonly #bones: InstancedMesh;
  readonly #joints: InstancedMesh;

  constructor(joints: readonly Object3D[]) {
    const all = new Set(joints);
    this.#links = joints.map((joint) => {
      let parent = joint.parent;
      while (parent && !all.has(parent)) parent = parent.parent;
      return { joint, parent };
    });
    const instances = (shape: BufferGeometry) => {
      const mesh = new InstancedMesh(shape, this.#material, joints.length);
      return Object.assign(mesh, { frustumCulled: false, renderOrder: 1 });
    };
    // A bone runs from the origin to 1 along Y.
    this.#bones = instances(new ConeGeometry(1, 1, 6).translate(0, 0.5, 0));
    this.#joints = instances(new SphereGeometry(1, 8, 6));
    this.root.add(this.#bones, this.#joints);
  }

  /** `size` is the character's, in metres. */
  update(size: number, chosen?: Object3D): void {
    const matrix = new Matrix4();
    const colorOf = (joint: Object3D | null) => (joint === chosen ? chosenColor : plainColor);
    for (const [at, { joint, parent }] of this.#links.entries()) {
      const start = positionOf(parent ?? joint);
      const along = positionOf(joint).sub(start);
      const length = along.length();
      const width = Math.min(0.1 * length, 0.007 * size);
      const rotation = new Quaternion().setFromUnitVectors(up, along.normalize());
      this.#bones.setMatrixAt(
        at,
        matrix.compose(start, rotation, new Vector3(width, length, width)),
      );
      this.#bones.setColorAt(at, colorOf(parent));
      const radius = joint === chosen ? 0.011 * size : Math.max(width, 0.003 * size);
      this.#joints.setMatrixAt(
        at,
        matrix.makeScale(radius, radius, radius).setPosition(positionOf(joint)),
      );
      this.#joints.setColorAt(at, colorOf(joint));
    }
    for (const mesh of [this.#bones, this.#joints]) {
      mesh.instanceMatrix.needsUpdate = true;
      if (mesh.instanceColor) mesh.instanceColor.needsUpdate = true;
    }
  }

  dispose(): void {
    for (const mesh of [this.#bones, this.#joints]) {
      mesh.geometry.dispose();
      mesh.dispose();
    }
    this.#material.dispose();
  }
}
