// node three_bvh.mjs FILE.bvh FRAME: prints "x y z" for each joint and end site, in world space, as
// three.js poses them.
import { readFileSync } from 'node:fs';
import { AnimationMixer, LoopOnce, Vector3 } from 'three';
import { BVHLoader } from 'three/examples/jsm/loaders/BVHLoader.js';

const { skeleton, clip } = new BVHLoader().parse(readFileSync(process.argv[2], 'utf8'));
const frame = Number(process.argv[3]);

// A track is found by its bone's name, in which a dot would end the name.
for (const track of clip.tracks) {
  const dot = track.name.lastIndexOf('.');
  track.name = skeleton.getBoneByName(track.name.slice(0, dot)).uuid + track.name.slice(dot);
}
const mixer = new AnimationMixer(skeleton.bones[0]);
const action = mixer.clipAction(clip).setLoop(LoopOnce);
action.clampWhenFinished = true;
action.play();
mixer.setTime(clip.tracks[0].times[frame]);

for (const bone of skeleton.bones) console.log(...bone.getWorldPosition(new Vector3()));
