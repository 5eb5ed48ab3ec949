/** @import {Point} from "./scene.js" */
import { dot } from "./geometry.js";

const ELEVATION = 0.74; // high enough to look over a bowl's rim
const DISTANCE = 2.1;

/** The one camera that every 3D panel looks through. */
export class Camera {
  azimuth = 0;
  elevation = ELEVATION;
  zoom = 1;
  #home = 0;
  #moved = false;

  /** @param {() => void} onMove */
  constructor(onMove) {
    this.onMove = onMove;
  }

  /**
   * Where to stand, where to look and how wide a lens to use, so that some points fill a panel.
   * @param {Point[]} points
   * @param {number[]} size the panel's
   * @param {number[]} margins at its top, sides and bottom
   */
  framing(points, [width, height], [top, sides, bottom]) {
    const [cos, sin] = [Math.cos(this.azimuth), Math.sin(this.azimuth)];
    const [level, rise] = [Math.cos(this.elevation), Math.sin(this.elevation)];
    const [right, up, back] = [[-sin, cos, 0], [-rise * cos, -rise * sin, level], [level * cos, level * sin, rise]]; // prettier-ignore
    const seen = points.map((point) => [dot(point, right), dot(point, up), DISTANCE - dot(point, back)]);
    let [shift, scale] = [[0, 0], 1];
    // Moving the camera sideways changes the perspective, so the second pass corrects the first.
    for (let pass = 0; pass < 2; pass++) {
      const [[left, far], [low, high]] = [0, 1].map((i) => {
        const angles = seen.map((point) => (point[i] - shift[i]) / point[2]);
        return [Math.min(...angles), Math.max(...angles)];
      });
      scale = Math.min((width - 2 * sides) / (far - left), (height - top - bottom) / (high - low));
      const middle = [(left + far) / 2, (low + high + (top - bottom) / scale) / 2];
      shift = shift.map((value, i) => value + DISTANCE * middle[i]);
    }
    const centre = right.map((value, i) => shift[0] * value + shift[1] * up[i]);
    const eye = centre.map((value, i) => value + DISTANCE * back[i]);
    return { eye, centre, lens: 2 * Math.atan(height / 2 / scale / this.zoom) };
  }

  /** A scene's preferred side, which counts only until someone moves the camera. @param {number} azimuth */
  suggest(azimuth) {
    this.#home = azimuth;
    if (!this.#moved) this.azimuth = azimuth;
  }

  /**
   * @param {number} across radians
   * @param {number} up radians
   * @param {number} zoom a factor on the size
   */
  move(across, up, zoom = 1) {
    this.#moved = true;
    this.azimuth += across;
    this.elevation = Math.max(-0.2, Math.min(1.55, this.elevation + up));
    this.zoom = Math.max(0.4, Math.min(4, this.zoom * zoom));
    this.onMove();
  }

  reset() {
    [this.azimuth, this.elevation, this.zoom, this.#moved] = [this.#home, ELEVATION, 1, false];
    this.onMove();
  }

  /** Act on a key, and say whether it was one of ours. @param {KeyboardEvent} event */
  press({ key, shiftKey }) {
    /** @type {Record<string, [number, number, number?]>} */
    const moves = { "+": [0, 0, 1.1], "=": [0, 0, 1.1], "-": [0, 0, 0.9] };
    const turns = { ArrowLeft: [0.15, 0], ArrowRight: [-0.15, 0], ArrowUp: [0, -0.1], ArrowDown: [0, 0.1] };
    if (shiftKey) Object.assign(moves, turns);
    if (key in moves) this.move(...moves[key]);
    if (key === "0") this.reset();
    return key in moves || key === "0";
  }

  /** Let a drag on `node` turn the camera, and a pinch or Ctrl + wheel zoom it. @param {HTMLElement} node */
  attach(node) {
    /** @type {Map<number, PointerEvent>} */
    const held = new Map();
    node.onpointerdown = (event) => {
      if (event.button) return;
      node.setPointerCapture(event.pointerId);
      held.set(event.pointerId, event);
    };
    node.onlostpointercapture = (event) => held.delete(event.pointerId);
    node.onpointermove = (event) => {
      const before = held.get(event.pointerId);
      if (!before) return;
      held.set(event.pointerId, event);
      const other = [...held.values()].find((finger) => finger !== event);
      const gap = (/** @type {PointerEvent} */ a, /** @type {PointerEvent} */ b) => Math.hypot(a.x - b.x, a.y - b.y);
      if (other) this.move(0, 0, (gap(event, other) + 1) / (gap(before, other) + 1));
      else this.move((before.x - event.x) / 120, (event.y - before.y) / 160);
    };
    node.ondblclick = () => this.reset();
    node.addEventListener(
      "wheel",
      (event) => {
        if (!event.ctrlKey && !event.metaKey) return; // a plain wheel scrolls the page
        event.preventDefault();
        this.move(0, 0, Math.exp(Math.max(-50, Math.min(50, event.deltaY)) / -400));
      },
      { passive: false },
    );
  }
}
