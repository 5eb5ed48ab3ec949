import { element } from "./dom.js";

/** The colours named in player.css, for drawing code that cannot read CSS itself. */
export class Theme {
  /** @type {Map<string, string>} */
  #colours = new Map();
  #probe = element("i", { hidden: "" });

  /**
   * @param {HTMLElement} root
   * @param {() => void} onChange
   */
  constructor(root, onChange) {
    this.root = root;
    // The sentinel's colour has a transition, whose end is the one sign that light has become dark.
    const sentinel = element("i", { class: "gd-sentinel" });
    sentinel.ontransitionend = () => {
      this.#colours.clear();
      onChange();
    };
    root.append(sentinel, this.#probe);
  }

  /** @param {string} name */
  colour(name) {
    let colour = this.#colours.get(name);
    if (!colour) {
      this.#probe.style.color = `var(--${name}, transparent)`;
      colour = getComputedStyle(this.#probe).color;
      this.#colours.set(name, colour);
    }
    return colour;
  }

  get font() {
    const style = getComputedStyle(this.root);
    return { family: style.fontFamily, size: Math.round(0.8 * parseFloat(style.fontSize)) };
  }
}
