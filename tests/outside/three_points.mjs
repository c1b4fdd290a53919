// node three_points.mjs FILE.glb SECONDS: prints "x y z" for each vertex, in world space, as
// three.js plays the file's first clip. Textures need a browser, and are left out.
import { readFileSync } from 'node:fs';
import { AnimationMixer, Vector3 } from 'three';
import { MeshoptDecoder } from 'three/examples/jsm/libs/meshopt_decoder.module.js';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

const bytes = new Uint8Array(readFileSync(process.argv[2]));
const loader = new GLTFLoader().setMeshoptDecoder(MeshoptDecoder);
loader.register(() => ({ name: 'no textures', loadTexture: async () => null }));
const { scene, animations } = await loader.parseAsync(bytes.buffer, '');

const mixer = new AnimationMixer(scene);
mixer.clipAction(animations[0]).play();
mixer.setTime(Number(process.argv[3]));
scene.updateMatrixWorld(true);

for (const mesh of scene.getObjectsByProperty('isMesh', true)) {
  for (let i = 0; i < mesh.geometry.attributes.position.count; i++) {
    console.log(...mesh.localToWorld(mesh.getVertexPosition(i, new Vector3())));
  }
}
