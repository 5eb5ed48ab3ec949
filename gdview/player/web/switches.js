/** @import {Edit, Switch, Switches as Positions} from "./scene.js" */
import { element, segments } from "./dom.js";
import { hasWebGL } from "./plotly.js";

/** The player's own switches. They act at once, and Python hears of it afterwards. */
export class Switches {
  node = element("div", { class: "gd-row gd-switches" });
  /** @type {Positions} */
  positions = {};
  /** Flipped here, and not yet confirmed by Python. @type {Positions} */
  #flipped = {};
  /** @type {Map<string, ReturnType<typeof segments>>} */
  #rows = new Map();
  #outline = "";

  /**
   * @param {() => void} onFlip
   * @param {Edit | null} edit
   */
  constructor(onFlip, edit) {
    this.onFlip = onFlip;
    this.edit = edit;
  }

  /**
   * @param {Switch[]} specs
   * @param {Positions} positions as Python has them
   */
  set(specs, positions) {
    if (JSON.stringify(specs) !== this.#outline) this.#build(specs, positions);
    for (const [key, value] of Object.entries(positions)) if (this.#flipped[key] === value) delete this.#flipped[key];
    this.#show({ ...positions, ...this.#flipped });
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  flip(key, value) {
    this.#flipped[key] = value;
    this.#show({ ...this.positions, [key]: value });
    this.onFlip();
    this.edit?.({ [key]: value });
  }

  /** @param {Positions} positions */
  #show(positions) {
    this.positions = positions.view === "3d" && !hasWebGL() ? { ...positions, view: "contours" } : positions;
    for (const [key, row] of this.#rows) row.show(this.positions[key]);
  }

  /**
   * @param {Switch[]} specs
   * @param {Positions} positions
   */
  #build(specs, positions) {
    this.#outline = JSON.stringify(specs);
    this.#rows.clear();
    this.node.replaceChildren();
    for (const { key, name, options, computed } of specs) {
      const ready = (/** @type {string} */ value) => this.edit || !computed.includes(value) || value === positions[key];
      const usable = Object.entries(options).filter(([value]) => ready(value));
      if (usable.length < 2) continue;
      const row = segments(name, Object.fromEntries(usable), (value) => this.flip(key, value));
      const solid = row.buttons.find((button) => button.value === "3d");
      if (solid && !hasWebGL()) Object.assign(solid, { disabled: true, title: "3D needs WebGL" });
      this.#rows.set(key, row);
      this.node.append(element("div", { class: "gd-row" }, element("span", { class: "gd-aside" }, name), row.node));
    }
  }
}
