/**
 * Grids of bytes as pictures and as outlines. gdview/scene/shading.py says what a byte means.
 * A grid's rows run from the bottom.
 * @import {Point} from "./scene.js"
 */

/** From -1 to 1. @param {number} byte */
export const lean = (byte) => byte / 127.5 - 1;

/** The values, from -1 to 1, whose square roots these bytes hold. @param {Float64Array} bytes */
export const squared = (bytes) => bytes.map((byte) => lean(byte) * Math.abs(lean(byte)));

/** A picture in two colours: the first where a value is negative, and the stronger the further it is from 0. */
export class Tint {
  canvas = document.createElement("canvas");
  #image = new ImageData(1, 1);

  /** @param {string[]} colours */
  constructor(colours) {
    this.colours = colours.map((colour) => colour.match(/\d+/g)?.map(Number) ?? []);
  }

  /**
   * @param {number} width
   * @param {number} height
   * @param {(column: number, row: number) => number} valueAt from -1 to 1, with rows counted from the bottom
   */
  paint(width, height, valueAt) {
    if (this.#image.width !== width || this.#image.height !== height) {
      Object.assign(this.canvas, { width, height });
      this.#image = new ImageData(width, height);
    }
    const { data } = this.#image;
    for (let row = height - 1, at = 0; row >= 0; row--) {
      for (let column = 0; column < width; column++, at += 4) {
        const value = valueAt(column, row);
        const colour = this.colours[value > 0 ? 1 : 0];
        for (let i = 0; i < 3; i++) data[at + i] = colour[i];
        data[at + 3] = 255 * Math.abs(value);
      }
    }
    this.canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
  }
}

/**
 * A square grid's value between its points.
 * @param {Float64Array} grid
 * @param {number} side
 * @param {number} x in cells
 * @param {number} y
 */
export function interpolated(grid, side, x, y) {
  const [column, row] = [Math.floor(x), Math.floor(y)];
  const cell = row * side + column;
  const below = grid[cell] + (x - column) * (grid[cell + 1] - grid[cell]);
  const above = grid[cell + side] + (x - column) * (grid[cell + side + 1] - grid[cell + side]);
  return below + (y - row) * (above - below);
}

/**
 * Where a square grid that covers the frame changes sign: a segment or two for each cell that this crosses.
 * @param {Float64Array} grid
 * @returns {Point[][]}
 */
export function zeroLine(grid) {
  const side = Math.sqrt(grid.length);
  const pointOf = (/** @type {number} */ index) => [index % side, Math.floor(index / side)];
  const segments = [];
  for (let cell = 0; cell < grid.length - side; cell++) {
    if (cell % side === side - 1) continue;
    const corners = [cell, cell + 1, cell + side + 1, cell + side, cell];
    const crossings = [];
    for (let i = 0; i < 4; i++) {
      if (grid[corners[i]] > 0 === grid[corners[i + 1]] > 0) continue;
      const share = grid[corners[i]] / (grid[corners[i]] - grid[corners[i + 1]]);
      const [from, to] = [pointOf(corners[i]), pointOf(corners[i + 1])];
      crossings.push(from.map((value, axis) => (2 * (value + share * (to[axis] - value))) / (side - 1) - 1));
    }
    while (crossings.length) segments.push(crossings.splice(0, 2));
  }
  return segments;
}
