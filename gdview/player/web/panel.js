/**
 * @import {Camera} from "./camera.js"
 * @import {Dials} from "./dials.js"
 * @import {Edit, Panel as Spec, Point, Still, Switches, Track, View} from "./scene.js"
 * @import {Theme} from "./theme.js"
 */
import { element, fitted, letter, write } from "./dom.js";
import { place, rowsOf } from "./geometry.js";
import { Drawing, MARKS } from "./marks.js";
import { Pen } from "./pen.js";
import { fill, locate } from "./tracks.js";

/**
 * @param {Switches} when
 * @param {Switches} switches
 */
export const applies = (when, switches) =>
  Object.entries(when).every(([key, value]) => value.split("|").includes(switches[key]));

const GRASP = 26; // pixels: how near a pointer must be to take hold of something

/** What labels should keep clear of: a figure's lines, or a surface's edges. @param {Still} still */
function linesOf({ figure, axes, mesh }) {
  if (mesh) {
    const rows = rowsOf(mesh);
    return [0, -1].flatMap((end) => [rows.at(end) ?? [], rows.map((row) => row.at(end) ?? [])]);
  }
  const lines = figure.data.filter(({ mode, fill }) => mode === "lines" && !fill);
  return lines.map(({ x, y }) => Array.from(x.data, (value, i) => place(axes, [value, y.data[i]])));
}

/** A still, and over it a canvas for the marks. */
export class Panel {
  #backdrop = element("div", { class: "gd-still", "aria-hidden": "true" });
  #canvas = element("canvas", { class: "gd-marks" });
  #caption = element("span", { class: "gd-caption" });
  /** @type {Drawing[]} */
  #drawings = [];
  /** @type {Pen | undefined} */
  #pen;
  /** Each track's, when it was last drawn. @type {number[]} */
  #frames = [];

  /**
   * @param {Spec} spec
   * @param {Still} still
   * @param {number} track the one that its caption speaks of
   * @param {{camera: Camera, dials: Dials, onClick: Edit | null}} player
   */
  constructor(spec, still, track, { camera, dials, onClick }) {
    this.spec = spec;
    this.still = still;
    this.track = track;
    this.solid = still.axes.length === 3;
    this.node = element("div", { class: "gd-panel", role: "img" }, this.#backdrop, this.#canvas, this.#caption);
    // A tint goes under the still, so that its points keep their own colours.
    if (spec.marks.some(({ kind }) => kind === "shade")) this.node.prepend(this.#canvas);
    this.node.classList.toggle("gd-main", spec.main);
    this.node.classList.toggle("gd-solid", this.solid);
    this.node.classList.toggle("gd-clickable", Boolean(spec.click && onClick));
    if (this.solid) camera.attach(this.node);
    this.node.onclick = (event) => {
      const values = this.#valuesAt(event);
      if (spec.click && values) onClick?.({ [spec.click]: values });
    };
    this.node.addEventListener("pointerdown", (event) => this.#drag(event, dials), { capture: true });
    this.node.addEventListener("pointermove", (event) =>
      this.node.classList.toggle("gd-grasping", Boolean(dials.grid) && Boolean(this.#grasped(event))),
    );
    // A finger on a grip drags it, and anywhere else scrolls the page.
    const stay = (/** @type {TouchEvent} */ event) => this.#grasped(event.touches[0]) && event.preventDefault();
    this.node.addEventListener("touchstart", stay, { passive: false });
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
    this.#pen = new Pen(fitted(this.#canvas, size), view, theme, size, this.solid);
    const lines = linesOf(this.still).map((line) => line.map((point) => view.project(point)));
    this.#pen.labels.fixed = lines.flatMap((line) => line.slice(1).map((pixel, i) => [line[i], pixel]));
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
    pen.finish();
    this.#frames = frames;
    write(this.#caption, fill(this.spec.caption, tracks[this.track], frames[this.track]));
  }

  /**
   * A function that gives a point's distance from the pointer, in pixels.
   * @param {{clientX: number, clientY: number}} pointer
   */
  #distanceTo({ clientX, clientY }) {
    const { left, top } = this.node.getBoundingClientRect();
    return (/** @type {Point} */ point) => {
      const [x, y] = this.#pen?.view.project(point) ?? [NaN, NaN];
      return Math.hypot(x - clientX + left, y - clientY + top);
    };
  }

  /** The point under the pointer, of a mark that can be dragged. @param {{clientX: number, clientY: number}} pointer */
  #grasped(pointer) {
    for (const drawing of this.#drawings.filter(({ mark }) => mark.drag)) {
      const [points, distance] = [drawing.points(this.#frames[drawing.mark.track]), this.#distanceTo(pointer)];
      const index = points.findIndex((point) => distance(point) < GRASP);
      if (index >= 0) return { mark: drawing.mark, points, index };
    }
    return null;
  }

  /**
   * Of the dials' positions, follow the one that brings the held point nearest the pointer, and moves the others least.
   * @param {PointerEvent} press
   * @param {Dials} dials
   */
  #drag(press, dials) {
    const [held, grid, view] = [this.#grasped(press), dials.grid, this.#pen?.view];
    if (!held || !grid || !view) return;
    press.stopPropagation();
    const [drawing, hold] = [new Drawing(held.mark, grid, this.still.axes), new AbortController()];
    const options = Array.from({ length: grid.channels.x.shape[0] }, (_, row) => drawing.points(row));
    const strays = options.map((points) => {
      const others = points.filter((_, i) => i !== held.index).map((point) => view.project(point));
      const before = held.points.filter((_, i) => i !== held.index).map((point) => view.project(point));
      return others.reduce((sum, [x, y], i) => sum + Math.hypot(x - before[i][0], y - before[i][1]) ** 2, 0);
    });
    const follow = (/** @type {PointerEvent} */ event) => {
      const distance = this.#distanceTo(event);
      const costs = options.map((points, row) => distance(points[held.index]) ** 2 + strays[row]);
      dials.turnTo(costs.indexOf(Math.min(...costs)));
    };
    addEventListener("pointermove", follow, { signal: hold.signal });
    for (const type of ["pointerup", "pointercancel"])
      addEventListener(type, () => (hold.abort(), dials.letGo()), { signal: hold.signal });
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
