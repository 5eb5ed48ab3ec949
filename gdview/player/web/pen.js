/** @import {Point, View} from "./scene.js" @import {Theme} from "./theme.js" */
import { between, clip } from "./geometry.js";

const TILE = document.createElement("canvas");

/** Draws in a panel's frame, on its overlay canvas. */
export class Pen {
  colour = "";

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   * @param {Theme} theme
   * @param {number[]} size
   */
  constructor(context, view, theme, size) {
    const { family, size: fontSize } = theme.font(size);
    this.context = context;
    this.view = view;
    this.size = size;
    this.paper = theme.colour("card");
    this.classColours = ["class0", "class1"].map((name) => theme.colour(name));
    this.fontSize = fontSize + 1;
    this.weight = theme.presenting ? fontSize / 9 : fontSize / 11; // lines thicken with the type, on a large screen
    /** Labels so far in this frame, as left, top, right, bottom. @type {number[][]} */
    this.labels = [];
    Object.assign(context, { font: `600 ${this.fontSize}px ${family}`, textBaseline: "middle", lineCap: "round" });
  }

  clear() {
    this.context.clearRect(0, 0, this.size[0], this.size[1]);
    this.labels = [];
  }

  /**
   * Join points, and say whether any of the line is in the frame.
   * @param {Point[]} points
   * @param {number} width
   */
  stroke(points, width, alpha = 1) {
    return this.strokes([points], width, alpha);
  }

  /**
   * @param {Point[][]} lines
   * @param {number} width
   * @param {number} alpha
   */
  strokes(lines, width, alpha) {
    const { context, view } = this;
    let end = null;
    context.beginPath();
    for (const points of lines) {
      for (let i = 1; i < points.length; i++) {
        const part = clip(points[i - 1], points[i]);
        if (!part) continue;
        if (part[0] !== end) context.moveTo(...pair(view.project(part[0])));
        context.lineTo(...pair(view.project((end = part[1]))));
      }
    }
    context.lineJoin = "bevel";
    this.#outline(this.colour, width * this.weight, alpha);
    return end !== null;
  }

  /**
   * @param {Point[]} points
   * @param {number} radius
   */
  dots(points, radius, alpha = 1, rim = false) {
    const { context } = this;
    context.beginPath();
    for (const point of points) {
      const [x, y] = this.view.project(point);
      context.moveTo(x + radius * this.weight, y);
      context.arc(x, y, radius * this.weight, 0, 2 * Math.PI);
    }
    this.#fill(alpha, rim);
  }

  /**
   * @param {Point} point
   * @param {number} alpha
   * @param {string} tag
   */
  ball(point, alpha, tag) {
    this.dots([point], tag ? 7 : 6, alpha, true);
    const [x, y] = this.view.project(point);
    Object.assign(this.context, { fillStyle: this.paper }).fillText(
      tag,
      x - this.context.measureText(tag).width / 2,
      y + 1,
    );
  }

  /**
   * A closed shape around a pixel, from the distance to each of its evenly spread corners.
   * @param {Point} pixel
   * @param {number[]} radii
   * @param {number} angle towards the first corner
   */
  shape([x, y], radii, angle, rim = true, alpha = 1) {
    this.context.beginPath();
    radii.forEach((radius, i) => {
      const turn = angle + (2 * Math.PI * i) / radii.length;
      this.context.lineTo(x + radius * this.weight * Math.cos(turn), y + radius * this.weight * Math.sin(turn));
    });
    this.context.closePath();
    this.#fill(alpha, rim);
  }

  /** Tint the frame towards one class's colour or the other's. @param {Float64Array} grid square, 0 to 255 */
  shade(grid) {
    const side = Math.sqrt(grid.length);
    const image = new ImageData(side, side);
    const tints = this.classColours.map((colour) => colour.match(/\d+/g)?.map(Number).slice(0, 3) ?? []);
    grid.forEach((value, i) => {
      const pixel = (side - 1 - Math.floor(i / side)) * side + (i % side);
      image.data.set([...tints[Number(value > 127.5)], 0.7 * Math.abs(value - 127.5)], 4 * pixel);
    });
    if (TILE.width !== side) TILE.width = TILE.height = side;
    TILE.getContext("2d")?.putImageData(image, 0, 0);
    const [[left, top], [right, bottom]] = [
      [-1, 1],
      [1, -1],
    ].map((corner) => this.view.project(corner));
    Object.assign(this.context, { globalAlpha: 1 }).drawImage(TILE, left, top, right - left, bottom - top);
  }

  /** Cover the frame, except around one point. @param {Point} clearing */
  fog(clearing) {
    const { context, view } = this;
    const [[left, top], [right, bottom], [x, y]] = [[-1, 1], [1, -1], clearing].map((point) => view.project(point));
    const radius = (right - left) / 14;
    const fillStyle = context.createRadialGradient(x, y, radius / 2, x, y, radius);
    fillStyle.addColorStop(0, this.colour.replace(")", ", 0)"));
    fillStyle.addColorStop(1, this.colour);
    Object.assign(context, { fillStyle, globalAlpha: 1 }).fillRect(
      left - 1,
      top - 1,
      right - left + 2,
      bottom - top + 2,
    );
  }

  /**
   * An arrowhead at the frame's edge that points to something beyond it.
   * @param {Point} edge
   * @param {Point} beyond
   * @param {string} label
   */
  beacon(edge, beyond, label) {
    const gap = Math.hypot(...edge.map((value, i) => beyond[i] - value));
    if (!gap) return;
    const [x, y] = this.view.project(edge);
    const [towardsX, towardsY] = this.view.project(between(edge, beyond, 0.01 / gap));
    const pixel = [x, y].map((value, i) => Math.max(10, Math.min(this.size[i] - 10, value)));
    this.shape(pixel, [8, 7, 7], Math.atan2(towardsY - y, towardsX - x));
    const inwards =
      pixel[0] +
      Math.sign(this.size[0] / 2 - pixel[0]) * Math.min(Math.abs(this.size[0] / 2 - pixel[0]), 2 * this.fontSize);
    this.label(label, [inwards, pixel[1]], pixel[1] > this.size[1] / 2);
  }

  /**
   * Text near a pixel, within the panel and, if there is room, clear of earlier labels.
   * @param {string} text
   * @param {Point} pixel
   */
  label(text, [x, y], above = false) {
    if (!text) return;
    const { context, fontSize, size } = this;
    const width = context.measureText(text).width;
    const left = Math.max(2, Math.min(size[0] - width - 2, x - width / 2));
    const boxes = [1.35, -1.35, 2.5, -2.5].map((lines) => {
      const middle = Math.max(fontSize / 2, Math.min(size[1] - fontSize / 2, y + (above ? -lines : lines) * fontSize));
      return [left, middle - fontSize / 2, left + width, middle + fontSize / 2];
    });
    const clear = (/** @type {number[]} */ box) =>
      this.labels.every((other) => box[0] > other[2] || box[2] < other[0] || box[1] > other[3] || box[3] < other[1]);
    const box = boxes.find(clear) ?? boxes[0];
    this.labels.push(box);
    Object.assign(context, { globalAlpha: 0.8, lineWidth: 3, lineJoin: "round", strokeStyle: this.paper });
    context.strokeText(text, left, box[1] + fontSize / 2);
    Object.assign(context, { globalAlpha: 1, fillStyle: this.colour });
    context.fillText(text, left, box[1] + fontSize / 2);
  }

  /**
   * @param {string} strokeStyle
   * @param {number} lineWidth
   * @param {number} globalAlpha
   */
  #outline(strokeStyle, lineWidth, globalAlpha) {
    Object.assign(this.context, { strokeStyle, lineWidth, globalAlpha }).stroke();
  }

  /**
   * @param {number} globalAlpha
   * @param {boolean} rim
   */
  #fill(globalAlpha, rim) {
    this.context.lineJoin = "round";
    if (rim) this.#outline(this.paper, 3 * this.weight, globalAlpha);
    Object.assign(this.context, { fillStyle: this.colour, globalAlpha }).fill();
  }
}

/** @param {Point} pixel */
const pair = (pixel) => /** @type {[number, number]} */ (pixel);
