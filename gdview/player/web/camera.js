const ELEVATION = 0.72; // high enough to look over a bowl's rim
const DISTANCE = 1.85;

/** The one camera that every 3D panel looks through. */
export class Camera {
  azimuth = 0;
  elevation = ELEVATION;
  distance = DISTANCE;
  #home = 0;
  #moved = false;

  /** @param {() => void} onMove */
  constructor(onMove) {
    this.onMove = onMove;
  }

  /** @param {number} aspect a panel's width over its height: a narrow one needs the camera further back */
  eye(aspect) {
    const distance = this.distance * Math.max(1, 1.06 / aspect);
    const level = distance * Math.cos(this.elevation);
    return [level * Math.cos(this.azimuth), level * Math.sin(this.azimuth), distance * Math.sin(this.elevation)];
  }

  /** A scene's preferred side, which counts only until someone moves the camera. @param {number} azimuth */
  suggest(azimuth) {
    this.#home = azimuth;
    if (!this.#moved) this.azimuth = azimuth;
  }

  /**
   * @param {number} across radians
   * @param {number} up radians
   * @param {number} zoom a factor on the distance
   */
  move(across, up, zoom = 1) {
    this.#moved = true;
    this.azimuth += across;
    this.elevation = Math.max(-0.2, Math.min(1.55, this.elevation + up));
    this.distance = Math.max(1.3, Math.min(5, this.distance * zoom));
    this.onMove();
  }

  reset() {
    [this.azimuth, this.elevation, this.distance, this.#moved] = [this.#home, ELEVATION, DISTANCE, false];
    this.onMove();
  }

  /** Act on a key, and say whether it was one of ours. @param {KeyboardEvent} event */
  press({ key, shiftKey }) {
    /** @type {Record<string, [number, number, number?]>} */
    const moves = { "+": [0, 0, 0.9], "=": [0, 0, 0.9], "-": [0, 0, 1.1] };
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
      if (other) this.move(0, 0, (gap(before, other) + 1) / (gap(event, other) + 1));
      else this.move((before.x - event.x) / 120, (event.y - before.y) / 160);
    };
    node.ondblclick = () => this.reset();
    node.addEventListener(
      "wheel",
      (event) => {
        if (!event.ctrlKey && !event.metaKey) return; // a plain wheel scrolls the page
        event.preventDefault();
        this.move(0, 0, Math.exp(Math.max(-50, Math.min(50, event.deltaY)) / 400));
      },
      { passive: false },
    );
  }
}
