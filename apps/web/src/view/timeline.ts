// The list of clips, the play button and the time slider.

import { choiceRow, find } from '../dom.js';

export interface ClipInfo {
  name: string;
  duration: number;
  rate: number;
  moves: boolean;
}

const list = find('#clips');
const playButton = find<HTMLButtonElement>('#play');
const slider = find<HTMLInputElement>('#time');

/** How far a row is above or below what the list shows. */
function rowOverflow(row: Element): number {
  const [own, shown] = [row.getBoundingClientRect(), list.getBoundingClientRect()];
  return Math.min(own.top - shown.top, 0) + Math.max(own.bottom - shown.bottom, 0);
}

export class Timeline {
  /** -1 is the stored pose. */
  clip = -1;
  seconds = 0;
  #clips: ClipInfo[] = [];
  #wantsPlaying = !matchMedia('(prefers-reduced-motion: reduce)').matches;

  constructor(readonly redraw: () => void) {
    playButton.onclick = () => {
      this.#wantsPlaying = !this.#wantsPlaying;
      this.#go(this.clip, this.seconds);
    };
    slider.oninput = () => {
      this.#wantsPlaying = false;
      this.#go(this.clip, slider.valueAsNumber / (this.#clips[this.clip]?.rate ?? 1));
    };
  }

  get isPlaying(): boolean {
    return this.#wantsPlaying && (this.#clips[this.clip]?.duration ?? 0) > 0;
  }

  /** A new character starts at its first clip that moves, and any other at a clip that is new. */
  setClips(clips: ClipInfo[], isNew: boolean): void {
    const chosen = isNew
      ? clips.findIndex((clip) => clip.moves)
      : clips.length > this.#clips.length
        ? this.#clips.length
        : Math.min(this.clip, clips.length - 1);
    this.#clips = clips;
    const row = (at: number, name: string, remark?: string) =>
      choiceRow({ type: 'radio', name: 'clip', onchange: () => this.#choose(at, 0) }, name, remark);
    list.replaceChildren(
      row(-1, 'Stored pose'),
      ...clips.map((clip, at) =>
        row(at, clip.name || `Clip ${at}`, `${clip.duration.toFixed(2)} s`),
      ),
    );
    this.#choose(chosen, !isNew && chosen === this.clip ? this.seconds : 0);
  }

  /** Stops at that moment, or in the stored pose if there is no such clip. */
  stopAt(clipName: string | undefined, seconds: number): void {
    this.#wantsPlaying = false;
    this.#choose(
      this.#clips.findIndex((clip) => clip.name === clipName),
      seconds,
    );
  }

  advance(seconds: number): void {
    const duration = this.#clips[this.clip]?.duration ?? 0;
    if (this.isPlaying) this.#go(this.clip, (this.seconds + seconds) % duration);
  }

  #choose(clip: number, seconds: number): void {
    const radio = list.querySelectorAll('input')[clip + 1];
    if (radio) {
      radio.checked = true;
      // The list scrolls, and not the page.
      list.scrollTop += rowOverflow(radio.parentElement ?? radio);
    }
    this.#go(clip, seconds);
  }

  #go(clip: number, seconds: number): void {
    const { duration = 0, rate = 1 } = this.#clips[clip] ?? {};
    this.clip = clip;
    this.seconds = Math.min(seconds, duration);
    playButton.disabled = slider.disabled = duration === 0;
    const label = this.isPlaying ? 'Pause' : 'Play';
    if (playButton.textContent !== label) playButton.textContent = label;
    // It counts frames, so that an arrow key steps by one.
    slider.max = String(Math.ceil(duration * rate - 1e-3));
    slider.valueAsNumber = Math.round(this.seconds * rate);
    slider.ariaValueText = `frame ${slider.value}`;
    find('#clock').textContent = `${this.seconds.toFixed(2)} / ${duration.toFixed(2)} s`;
    this.redraw();
  }
}
