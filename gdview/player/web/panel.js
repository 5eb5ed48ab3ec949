/**
 * @import {Camera} from "./camera.js"
 * @import {Edit, Panel as Spec, Still, Switches, Track, View} from "./scene.js"
 * @import {Theme} from "./theme.js"
 */
import { element, fitted, letter, write } from "./dom.js";
import { Drawing, MARKS } from "./marks.js";
import { Pen } from "./pen.js";
import { fill, locate } from "./tracks.js";

/**
 * @param {Switches} when
 * @param {Switches} switches
 */
export const applies = (when, switches) =>
  Object.entries(when).every(([key, value]) => value.split("|").includes(switches[key]));

/** A still, and over it a canvas for the marks. */
export class Panel {
  #backdrop = element("div", { class: "gd-still", "aria-hidden": "true" });
  #canvas = element("canvas", { class: "gd-marks" });
  #caption = element("span", { class: "gd-caption" });
  /** @type {Drawing[]} */
  #drawings = [];
  /** @type {Pen | undefined} */
  #pen;

  /**
   * @param {Spec} spec
   * @param {Still} still
   * @param {number} track the one that its caption speaks of
   * @param {Camera} camera
   * @param {Edit | null} edit
   */
  constructor(spec, still, track, camera, edit) {
    this.spec = spec;
    this.still = still;
    this.track = track;
    this.solid = still.axes.length === 3;
    this.node = element("div", { class: "gd-panel", role: "img" }, this.#backdrop, this.#canvas, this.#caption);
    this.node.classList.toggle("gd-main", spec.main);
    this.node.classList.toggle("gd-solid", this.solid);
    this.node.classList.toggle("gd-clickable", Boolean(spec.click && edit));
    if (this.solid) camera.attach(this.node);
    this.node.onclick = (event) => {
      const values = this.#valuesAt(event);
      if (spec.click && values) edit?.({ [spec.click]: values });
    };
  }

  get size() {
    return [this.node.clientWidth, this.node.clientHeight];
  }

  /**
   * @param {View} view
   * @param {number[]} size
   * @param {Theme} theme
   */
  setView(view, size, theme) {
    if (this.#pen?.view === view) return;
    view.paint(this.#backdrop);
    this.#pen = new Pen(fitted(this.#canvas, size), view, theme, size);
  }

  /** @param {Track[]} tracks */
  setTracks(tracks) {
    const complete = this.spec.marks.filter(({ at, track }) =>
      at.every((c) => typeof c !== "string" || c in tracks[track].channels),
    );
    this.#drawings = complete.map((mark) => new Drawing(mark, tracks[mark.track], this.still.axes));
  }

  /**
   * @param {Track[]} tracks
   * @param {number} time
   * @param {Switches} switches
   * @param {Theme} theme
   */
  draw(tracks, time, switches, theme) {
    const pen = this.#pen;
    if (!pen || this.node.hidden) return;
    const frames = tracks.map((track) => locate(track.channels.step.data, time));
    pen.clear();
    for (const drawing of this.#drawings) {
      const { kind, colour, track, when } = drawing.mark;
      pen.colour = theme.colour(colour ?? letter(track).toLowerCase());
      if (applies(when, switches)) MARKS[kind](pen, drawing, frames[track]);
    }
    write(this.#caption, fill(this.spec.caption, tracks[this.track], frames[this.track]));
  }

  /** The values under a click, to about a pixel's precision; null outside the frame. @param {MouseEvent} event */
  #valuesAt({ clientX, clientY }) {
    if (!this.#pen || this.solid) return null;
    const { left, top } = this.node.getBoundingClientRect();
    const [from, to] = [this.#pen.view.project([-1, -1]), this.#pen.view.project([1, 1])];
    const shares = [clientX - left, clientY - top].map((pixel, i) => (pixel - from[i]) / (to[i] - from[i]));
    if (shares.some((share) => share < 0 || share > 1)) return null;
    return this.still.axes.map(({ low, high }, i) => {
      const grain = 10 ** Math.floor(Math.log10((high - low) / 200));
      return Number((Math.round((low + shares[i] * (high - low)) / grain) * grain).toPrecision(15));
    });
  }
}
