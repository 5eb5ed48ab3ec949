import { element } from "./dom.js";
import { between } from "./geometry.js";

/** The colours named in player.css, for drawing code that cannot read CSS itself. */
export class Theme {
  /** @type {Map<string, string>} */
  #colours = new Map();
  #probe = element("span", { class: "gd-probe", hidden: "" });

  /**
   * @param {HTMLElement} root
   * @param {() => void} onChange
   */
  constructor(root, onChange) {
    this.root = root;
    // The sentinel's colour has a transition, whose end is the one sign that light has become dark.
    const sentinel = element("span", { class: "gd-sentinel" });
    sentinel.ontransitionend = () => {
      this.#colours.clear();
      onChange();
    };
    root.append(sentinel, this.#probe);
  }

  /**
   * @param {string} name a property of player.css, or "ground-40" for the shade 40% of the way up
   * @returns {string}
   */
  colour(name) {
    let colour = this.#colours.get(name);
    if (!colour) {
      const height = name.match(/^ground-(\d+)$/)?.[1];
      colour = height ? this.#shade(Number(height) / 100) : this.#lookUp(name);
      this.#colours.set(name, colour);
    }
    return colour;
  }

  /** @param {string} name */
  #lookUp(name) {
    const [, family, member] = name.match(/^(.*?)(?:-(\d+))?$/) ?? []; // such as basin-3
    this.#probe.style.cssText = `--member: ${member ?? 0}; color: var(--${family}, transparent)`;
    return getComputedStyle(this.#probe).color;
  }

  /** @param {number} share */
  #shade(share) {
    const [low, high] = ["low", "high"].map((end) => this.colour(`ground-${end}`).match(/\d+/g)?.map(Number) ?? []);
    return `rgb(${between(low, high, share).map(Math.round)})`;
  }

  get presenting() {
    return this.root.classList.contains("gd-presenting");
  }

  /** The type for a panel: larger in a larger one. @param {number[]} size */
  font(size) {
    const style = getComputedStyle(this.root);
    const em = parseFloat(style.fontSize);
    const share = Math.max(0.8, Math.min(1, Math.min(...size) / (30 * em)));
    return { family: style.fontFamily, size: Math.round(share * em) };
  }
}
