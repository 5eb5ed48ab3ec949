/** @import {Point} from "./scene.js" */
import { clip } from "./geometry.js";

/** Where a label may stand, in its own half-widths and half-heights from its point: below first. */
const PLACES = [[0, 1], [0, -1], [1, 0], [-1, 0], [1, 1], [-1, 1], [1, -1], [-1, -1], [0, 2], [0, -2]]; // prettier-ignore

/**
 * A frame's labels. They are written last, each where it covers no line and no other label, if there is such a place.
 * Failing that it may cross a line, but is left out rather than written over another label.
 */
export class Labels {
  /** @type {{text: string, pixel: Point, colour: string, above: boolean}[]} */
  waiting = [];
  /** In pixels: the lines that have been drawn in this frame. @type {Point[][]} */
  segments = [];
  /** Those of the still. @type {Point[][]} */
  fixed = [];
  /** Where each stood in the last frame. It stays there while it can, so as not to flicker. @type {number[][]} */
  #places = [];

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {number} height of the type
   * @param {Point[]} bounds the top left and bottom right of where they may go
   * @param {string} paper
   */
  write(context, height, [low, high], paper) {
    /** @type {Point[][]} */
    const written = [];
    this.waiting.forEach(({ text, pixel, colour, above }, index) => {
      const half = [context.measureText(text).width / 2, height / 2];
      const middleAt = (/** @type {number[]} */ place) =>
        pixel.map((value, i) => {
          const wanted = value + place[i] * (half[i] + 0.8 * height);
          return Math.max(low[i] + half[i] + 2, Math.min(high[i] - half[i] - 2, wanted));
        });
      const usual = PLACES.map(([across, down]) => [across, above ? -down : down]);
      const places = [this.#places[index] ?? usual[0], ...usual];
      const free = places.filter((each) => isClear(middleAt(each), half, written));
      const place = free.find((each) => isClear(middleAt(each), half, this.segments, this.fixed)) ?? free[0];
      if (!place) return;
      const [x, y] = middleAt((this.#places[index] = place));
      written.push(...[-1, 0, 1].map((up) => [-1, 1].map((side) => [x + side * half[0], y + up * half[1]])));
      Object.assign(context, { globalAlpha: 0.85, lineWidth: 3.5, lineJoin: "round", strokeStyle: paper });
      context.strokeText(text, x - half[0], y);
      Object.assign(context, { globalAlpha: 1, fillStyle: colour }).fillText(text, x - half[0], y);
    });
    [this.waiting, this.segments] = [[], []];
  }
}

/**
 * @param {Point} middle
 * @param {number[]} half the width and the height
 * @param {Point[][][]} lists of segments
 */
function isClear(middle, half, ...lists) {
  const within = (/** @type {Point} */ pixel) => pixel.map((value, i) => (value - middle[i]) / (half[i] + 2));
  const crosses = (/** @type {Point[]} */ [from, to]) =>
    Math.min(from[0], to[0]) < middle[0] + half[0] + 2 &&
    Math.max(from[0], to[0]) > middle[0] - half[0] - 2 &&
    clip(within(from), within(to));
  return !lists.some((segments) => segments.some(crosses));
}
