// node babylon_mmd.mjs MODEL MOTION...: as babylon-mmd plays each motion without physics, prints
// "x y z" in Sinew's space for each frame and each bone: its origin, and points 8 cm along its X
// and Y axes.
import { readFileSync } from 'node:fs';
import { register } from 'node:module';

// The package is made for bundlers, and its imports have no extensions.
register(`data:text/javascript,export const resolve = (name, context, next) =>
  next(/^(\\.|@babylonjs|babylon-mmd).*(?<!\\.js)$/.test(name) ? name + '.js' : name, context)`
  .replaceAll('?', '%3F'));
const { NullEngine } = await import('@babylonjs/core/Engines/nullEngine');
const { Logger } = await import('@babylonjs/core/Misc/logger');
const { Scene } = await import('@babylonjs/core/scene');
const { PmdLoader } = await import('babylon-mmd/esm/Loader/pmdLoader');
const { PmxLoader } = await import('babylon-mmd/esm/Loader/pmxLoader');
const { VmdLoader } = await import('babylon-mmd/esm/Loader/vmdLoader');
const { MmdRuntime } = await import('babylon-mmd/esm/Runtime/mmdRuntime');
await import('babylon-mmd/esm/Runtime/Animation/mmdRuntimeModelAnimation');

const [modelPath, ...motionPaths] = process.argv.slice(2);
const contents = (path) => new Uint8Array(readFileSync(path)).buffer;
Logger.LogLevels = Logger.NoneLogLevel;
const scene = new Scene(new NullEngine());
scene._loadFile = (_path, onLoad) => onLoad(contents(modelPath));
const loader = new (modelPath.endsWith('.pmd') ? PmdLoader : PmxLoader)({ materialBuilder: null });
const state = await new Promise((done) => loader.loadFile(scene, modelPath, '', done));
const { meshes } = await loader.importMeshAsync(null, scene, state, '');
const model = new MmdRuntime(scene).createMmdModel(meshes[0], { materialProxyConstructor: null });

for (const path of motionPaths) {
  const motion = await new VmdLoader(scene).loadFromBufferAsync(path, contents(path));
  model.setRuntimeAnimation(model.createRuntimeAnimation(motion));
  for (let frame = 0; frame <= motion.endFrame; frame++) {
    model.beforePhysics(frame);
    model.afterPhysics();
    const lines = model.runtimeBones.flatMap(({ worldMatrix: m }) =>
      [[0, 0, 0], m.subarray(0, 3), m.subarray(4, 7)].map(([x, y, z]) =>
        [m[12] + x, m[13] + y, -m[14] - z].map((part) => (part * 0.08).toFixed(7)).join(' ')));
    console.log(lines.join('\n'));
  }
}
