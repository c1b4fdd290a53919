// node decompress.mjs FOLDER: writes NAME.decoded.gltf for each NAME.glb, with the views of
// EXT_meshopt_compression decoded by three.js's decoder. The validator cannot see into those.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MeshoptDecoder } from 'three/examples/jsm/libs/meshopt_decoder.module.js';

const extension = 'EXT_meshopt_compression';
const folder = process.argv[2];
await MeshoptDecoder.ready;

for (const name of readdirSync(folder).filter(name => name.endsWith('.glb'))) {
  const glb = readFileSync(join(folder, name));
  const jsonEnd = 20 + glb.readUInt32LE(12);
  const root = JSON.parse(glb.subarray(20, jsonEnd));
  const buffers = [glb.subarray(jsonEnd + 8), Buffer.alloc(root.buffers?.[1]?.byteLength ?? 0)];

  for (const view of root.bufferViews ?? []) {
    const packed = view.extensions?.[extension];
    if (!packed) continue;
    MeshoptDecoder.decodeGltfBuffer(
      buffers[1].subarray(view.byteOffset, view.byteOffset + view.byteLength),
      packed.count, packed.byteStride,
      buffers[0].subarray(packed.byteOffset, packed.byteOffset + packed.byteLength),
      packed.mode, packed.filter);
    delete view.extensions;
  }
  root.buffers = root.buffers?.map(({ byteLength }, at) => ({
    byteLength,
    uri: `data:application/octet-stream;base64,${buffers[at].toString('base64', 0, byteLength)}`,
  }));
  for (const list of ['extensionsUsed', 'extensionsRequired']) {
    root[list] = root[list]?.filter(used => used !== extension);
    if (root[list]?.length === 0) delete root[list];
  }
  writeFileSync(join(folder, name.replace(/glb$/, 'decoded.gltf')), JSON.stringify(root));
}
