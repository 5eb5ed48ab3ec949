/** @import {Point, View} from "./scene.js" @import {Theme} from "./theme.js" */
import { between, clip } from "./geometry.js";
import { Tint, interpolated } from "./grids.js";
import { Labels } from "./labels.js";

const TILE = 128; // pixels along each side of a shaded square

/** Draws in a panel's frame, on its overlay canvas. */
export class Pen {
  colour = "";
  labels = new Labels();
  /** Those drawn in this frame. @type {Point[]} */
  #badges = [];

  /**
   * @param {CanvasRenderingContext2D} context
   * @param {View} view
   * @param {Theme} theme
   * @param {number[]} size
   * @param {boolean} solid
   */
  constructor(context, view, theme, size, solid) {
    const { family, size: fontSize } = theme.font(size);
    this.context = context;
    this.view = view;
    this.size = size;
    /** The top left and bottom right of the room for signs and labels, clear of ticks and captions. */
    this.bounds = solid ? [[0, 2 * fontSize], size] : [[-1, 1], [1, -1]].map((corner) => view.project(corner)); // prettier-ignore
    this.paper = theme.colour("card");
    this.muted = theme.colour("muted");
    this.classColours = ["class0", "class1"].map((name) => theme.colour(name));
    this.tint = new Tint(this.classColours);
    this.fontSize = fontSize + 1;
    this.weight = theme.presenting ? fontSize / 9 : fontSize / 11; // lines thicken with the type, on a large screen
    Object.assign(context, { font: `600 ${this.fontSize}px ${family}`, textBaseline: "middle", lineCap: "round" });
  }

  clear() {
    this.context.clearRect(0, 0, this.size[0], this.size[1]);
    this.#badges = [];
  }

  finish() {
    this.labels.write(this.context, this.fontSize, this.bounds, this.paper);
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
        const pixels = part.map((point) => view.project(point));
        if (part[0] !== end) context.moveTo(...pair(pixels[0]));
        context.lineTo(...pair(pixels[1]));
        this.labels.segments.push(pixels);
        end = part[1];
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
    this.#disc(this.view.project(point), alpha, tag);
  }

  /**
   * A run's letter on a curve or a line. It moves sideways, towards the middle, rather than cover another.
   * @param {Point} point
   * @param {string} tag
   */
  badge(point, tag) {
    const [pixel, width] = [this.view.project(point), 15 * this.weight];
    const covers = (/** @type {Point} */ [x, y]) => Math.hypot(x - pixel[0], y - pixel[1]) < width;
    while (this.#badges.some(covers)) pixel[0] += point[0] < 0 ? width : -width;
    this.#badges.push(pixel);
    this.#disc(pixel, 1, tag);
  }

  /**
   * @param {Point} pixel
   * @param {number} alpha
   * @param {string} tag
   */
  #disc([x, y], alpha, tag) {
    const { context } = this;
    const radius = 7 * this.weight;
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    this.#fill(alpha, true);
    for (const up of [-radius, radius]) this.labels.segments.push([[x - radius, y - up], [x + radius, y + up]]); // prettier-ignore
    Object.assign(context, { fillStyle: this.paper }).fillText(tag, x - context.measureText(tag).width / 2, y + 1);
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

  /**
   * Fill a shape, as far as it lies within the frame.
   * @param {Point[]} pixels its corners
   * @param {number} alpha
   */
  area(pixels, alpha, colour = this.colour) {
    const { context } = this;
    context.save();
    const [[left, top], [right, bottom]] = this.bounds;
    context.clip(new Path2D(`M${left},${top} H${right} V${bottom} H${left}`));
    Object.assign(context, { fillStyle: colour, globalAlpha: alpha }).fill(new Path2D(`M${pixels}`));
    context.restore();
  }

  /**
   * Tint the frame. Values are interpolated first and given a colour after, which keeps the two colours apart.
   * @param {Float64Array} grid square, from -1 to 1
   */
  shade(grid) {
    const side = Math.sqrt(grid.length);
    const cells = (side - 1) / TILE;
    this.tint.paint(TILE, TILE, (column, row) => {
      const value = interpolated(grid, side, (column + 0.5) * cells, (row + 0.5) * cells);
      return Math.sign(value) * Math.sqrt(Math.abs(value));
    });
    const [[left, top], [right, bottom]] = this.bounds;
    Object.assign(this.context, { globalAlpha: 0.48 }).drawImage(
      this.tint.canvas,
      left,
      top,
      right - left,
      bottom - top,
    );
  }

  /**
   * Words centred on a point, on a patch of paper.
   * @param {string} text
   * @param {Point} point
   */
  note(text, point) {
    const { context, fontSize } = this;
    const [[x, y], half] = [this.view.project(point), context.measureText(text).width / 2];
    context.beginPath();
    context.roundRect(x - half - 3, y - 0.65 * fontSize, 2 * half + 6, 1.25 * fontSize, 4);
    Object.assign(context, { fillStyle: this.paper, globalAlpha: 0.88 }).fill();
    Object.assign(context, { fillStyle: this.colour, globalAlpha: 1 }).fillText(text, x - half, y);
  }

  /** Cover the frame, except around one point. @param {Point} clearing */
  fog(clearing) {
    const { context, view } = this;
    const [[left, top], [right, bottom], [x, y]] = [...this.bounds, view.project(clearing)];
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
    // A surface has no frame to stand on, so go on in the same direction to the edge of the panel.
    const far = edge.length === 3 ? this.size[1] / Math.hypot(towardsX - x, towardsY - y) : 0;
    const pixel = between([x, y], [towardsX, towardsY], far).map((value, i) =>
      Math.max(this.bounds[0][i] + 9, Math.min(this.bounds[1][i] - 9, value)),
    );
    this.shape(pixel, [8, 7, 7], Math.atan2(towardsY - y, towardsX - x));
    this.labels.segments.push([pixel.map((value) => value - 6), pixel.map((value) => value + 6)]);
    this.label(label, pixel, pixel[1] > this.size[1] / 2);
  }

  /**
   * @param {string} text
   * @param {Point} pixel that it stands beside
   */
  label(text, pixel, above = false) {
    if (text) this.labels.waiting.push({ text, pixel, above, colour: this.colour });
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
