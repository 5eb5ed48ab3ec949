import { locate } from "./tracks.js";

const OPENING_PACE = 2; // frames a second at the start, slow enough to follow each step
const GATHERING = 0.04; // how quickly the pace grows; long runs gather speed faster

/** The one clock. Its position counts frames: the steps for which some track has numbers. */
export class Clock {
  steps = [0];
  position = 0;
  speed = 1;
  playing = false;
  #request = 0;

  /** @param {() => void} onTick */
  constructor(onTick) {
    this.onTick = onTick;
  }

  get last() {
    return this.steps.length - 1;
  }

  /** The step on screen. */
  get step() {
    return this.steps[Math.floor(this.position)];
  }

  /** The same with its fraction, for smooth motion. */
  get time() {
    const frame = Math.floor(this.position);
    return this.step + (this.position - frame) * ((this.steps[frame + 1] ?? this.step) - this.step);
  }

  /** Take new frames, and stay at the same step, or at the end if there. @param {number[]} steps */
  setSteps(steps) {
    const time = this.last > 0 && this.position === this.last ? Infinity : this.time;
    this.steps = steps;
    this.position = locate(steps, time);
    if (!this.playing) this.position = Math.round(this.position);
  }

  play(from = this.position === this.last ? 0 : this.position) {
    this.position = from;
    this.playing = true;
    this.#run();
  }

  /** Stop on a whole step, so that the picture and its numbers agree. */
  pause() {
    this.#jump(Math.floor(this.position));
  }

  toggle() {
    if (this.playing) this.pause();
    else this.play();
  }

  restart() {
    this.position = 0;
    if (this.playing) this.onTick();
    else this.#jump(0);
  }

  /** @param {number} step */
  seek(step) {
    this.#jump(Math.round(locate(this.steps, step)));
  }

  /** @param {number} frames */
  stepBy(frames) {
    this.#jump(Math.max(0, Math.min(this.last, Math.floor(this.position) + frames)));
  }

  /** @param {number} position */
  #jump(position) {
    cancelAnimationFrame(this.#request);
    this.playing = false;
    this.position = position;
    this.onTick();
  }

  #run() {
    cancelAnimationFrame(this.#request);
    let before = 0;
    const tick = (/** @type {number} */ now) => {
      const seconds = before ? Math.min(0.1, (now - before) / 1000) : 0; // a stall must not skip steps
      const pace = OPENING_PACE + GATHERING * Math.log(this.steps.length) * this.position;
      before = now;
      this.position = Math.min(this.last, this.position + this.speed * pace * seconds);
      if (this.position < this.last) this.#request = requestAnimationFrame(tick);
      else this.playing = false;
      this.onTick();
    };
    this.#request = requestAnimationFrame(tick);
    this.onTick();
  }
}
