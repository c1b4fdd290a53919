// node three_vrm.mjs FILE.vrm [FILE.vrma SECONDS]: prints "x y z" for each vertex, in world space,
// as three-vrm poses the avatar, with its expressions and constraints but no springs or gaze.
// Textures need a browser, and are left out.
import { readFileSync } from 'node:fs';
import { VRMLoaderPlugin } from '@pixiv/three-vrm';
import { VRMAnimationLoaderPlugin, createVRMAnimationClip } from '@pixiv/three-vrm-animation';
import { AnimationMixer, Vector3 } from 'three';
import { GLTFLoader } from 'three/examples/jsm/loaders/GLTFLoader.js';

const [model, motion, seconds] = process.argv.slice(2);
const loader = new GLTFLoader();
loader.register(() => ({ name: 'no textures', loadTexture: async () => null }));
loader.register(parser => new VRMLoaderPlugin(parser));
loader.register(parser => new VRMAnimationLoaderPlugin(parser));
const load = async file =>
  (await loader.parseAsync(new Uint8Array(readFileSync(file)).buffer, '')).userData;

const { vrm } = await load(model);
if (motion) {
  const mixer = new AnimationMixer(vrm.scene);
  mixer.clipAction(createVRMAnimationClip((await load(motion)).vrmAnimations[0], vrm)).play();
  mixer.setTime(Number(seconds));
  vrm.humanoid.update();
  vrm.expressionManager?.update();
  vrm.nodeConstraintManager?.update();
}
vrm.scene.updateMatrixWorld(true);
for (const mesh of vrm.scene.getObjectsByProperty('isMesh', true)) {
  for (let i = 0; i < mesh.geometry.attributes.position.count; i++) {
    console.log(...mesh.localToWorld(mesh.getVertexPosition(i, new Vector3())));
  }
}
