// Shows the character as its controls say, and draws only when something has changed.

import { Vector3 } from 'three';

import { find } from '../dom.js';
import type { Opened } from '../project.js';
import { heatColors, showHeatMap } from './heat_map.js';
import { Model, moves, nameOf } from './model.js';
import { SkeletonOverlay } from './skeleton.js';
import { Timeline } from './timeline.js';
import { Viewport } from './viewport.js';

export interface Place {
  clip?: string;
  time?: number;
  joint?: string;
}

const canvas = find<HTMLCanvasElement>('canvas');
const skeletonBox = find<HTMLInputElement>('#skeleton');
const jointList = find<HTMLSelectElement>('#joint');
const noPreview = find('#no-preview');

export class Player {
  readonly #timeline = new Timeline(() => this.#redraw());
  #viewport?: Viewport;
  #shown?: { model: Model; skeleton: SkeletonOverlay };
  #hideHeatMap?: () => void;
  #isDue = false;
  /** When the last frame of a playing clip was drawn, in milliseconds. */
  #lastTime?: number;

  constructor() {
    skeletonBox.onchange = () => this.#redraw();
    jointList.onchange = () => this.#showWeights(jointList.selectedIndex - 1);
    find('#reset-view').onclick = () => this.#frame(true);
    canvas.addEventListener('keydown', ({ key }) => key === 'Home' && this.#frame(true));
    find('#legend span').style.background = `linear-gradient(to right, ${heatColors.join()})`;
  }

  /** What cannot be drawn can still be checked and converted, so this does not throw. */
  async show({ preview, description }: Opened, isNew: boolean): Promise<void> {
    let model;
    try {
      if (typeof preview === 'string') throw new Error(preview);
      this.#viewport ??= new Viewport(canvas, () => this.#redraw());
      model = await Model.parse(preview, description);
    } catch (error) {
      noPreview.textContent = `There is no preview: ${(error as Error).message}`;
    }
    noPreview.hidden = model !== undefined;
    const jointName = isNew ? undefined : this.#jointName();
    this.#replace(model);
    const clips = (model?.clips ?? []).map((played) => {
      const { name, duration } = played;
      const rate = description.clips.find((clip) => clip.name === name)?.rate ?? 30;
      return { name, duration, rate, moves: moves(played) };
    });
    this.#timeline.setClips(clips, isNew);
    const names = model?.joints.map(nameOf) ?? [];
    jointList.replaceChildren(...['No joint', ...names].map((name) => new Option(name)));
    jointList.disabled = names.length === 0;
    this.#showWeights(names.findIndex((name) => name === jointName));
    if (isNew) skeletonBox.checked = model?.meshes.length === 0;
    this.#frame(isNew);
  }

  locate({ clip, time = 0, joint }: Place): void {
    this.#timeline.stopAt(clip, time);
    this.#showWeights(this.#shown?.model.joints.findIndex((one) => nameOf(one) === joint) ?? -1);
    canvas.scrollIntoView({ block: 'nearest' });
  }

  #jointName(): string | undefined {
    return jointList.selectedIndex > 0 ? jointList.selectedOptions[0]?.textContent : undefined;
  }

  #replace(model?: Model): void {
    this.#showWeights(-1);
    if (this.#shown) {
      this.#viewport?.scene.remove(this.#shown.model.root, this.#shown.skeleton.root);
      this.#shown.model.dispose();
      this.#shown.skeleton.dispose();
    }
    this.#shown = model && { model, skeleton: new SkeletonOverlay(model.bones) };
    if (this.#shown) this.#viewport?.scene.add(this.#shown.model.root, this.#shown.skeleton.root);
  }

  #showWeights(index: number): void {
    const model = this.#shown?.model;
    const joint = model?.joints[index];
    this.#hideHeatMap?.();
    this.#hideHeatMap = model && joint && showHeatMap(model.meshes, joint);
    jointList.selectedIndex = index + 1;
    find('#legend').hidden = !joint;
    this.#redraw();
  }

  /** Unless `always`, the camera stays if the character is about as large as it was. */
  #frame(always: boolean): void {
    const model = this.#shown?.model;
    if (!model || !this.#viewport) return;
    model.pose(this.#timeline.clip, this.#timeline.seconds);
    const box = model.bounds();
    const growth = box.getSize(new Vector3()).length() / this.#viewport.size;
    if (always || growth < 0.5 || growth > 2) this.#viewport.frame(box, model.center());
    this.#redraw();
  }

  #redraw(): void {
    if (!this.#isDue) requestAnimationFrame((time) => this.#draw(time));
    this.#isDue = true;
  }

  #draw(time: number): void {
    this.#isDue = false;
    const timeline = this.#timeline;
    timeline.advance((time - (this.#lastTime ?? time)) / 1000);
    this.#lastTime = timeline.isPlaying ? time : undefined;
    if (this.#shown && this.#viewport) {
      const { model, skeleton } = this.#shown;
      model.pose(timeline.clip, timeline.seconds);
      this.#viewport.follow(model.center());
      skeleton.root.visible = skeletonBox.checked;
      if (skeletonBox.checked)
        skeleton.update(this.#viewport.size, model.joints[jointList.selectedIndex - 1]);
    }
    this.#viewport?.draw();
  }
}
