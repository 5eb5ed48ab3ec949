/** @import {Clock} from "./clock.js" */
import { element, write } from "./dom.js";

const ONE_BY_ONE = 5; // the clicker takes this many steps singly, and then plays the rest

/** The view for a projector: answers are kept back until revealed, and a clicker drives the clock. */
export class Presenter {
  on = false;
  revealed = false;
  /** Whether the first step's working is still kept back, for the class to do. */
  asking = false;
  #reveal = element("button", { type: "button" });
  #toggle = element("button", { type: "button" });
  node = element("div", { class: "gd-row" }, this.#reveal, this.#toggle);

  /**
   * @param {HTMLElement} root
   * @param {Clock} clock
   * @param {(on: boolean) => void} ask for the view to be turned on or off
   * @param {() => void} onChange
   */
  constructor(root, clock, ask, onChange) {
    this.root = root;
    this.clock = clock;
    this.ask = ask;
    this.onChange = onChange;
    this.#toggle.onclick = () => ask(!this.on);
    this.#reveal.onclick = () => this.#setRevealed(!this.revealed);
  }

  get concealing() {
    return this.on && !this.revealed;
  }

  /**
   * @param {boolean} on
   * @param {boolean} hasWorking whether the lesson shows any
   */
  set(on, hasWorking = false) {
    if (on !== this.on) [this.revealed, this.asking] = [false, on && hasWorking];
    if (!on && document.activeElement === this.#reveal) this.#toggle.focus(); // before it is hidden
    this.on = on;
    this.root.classList.toggle("gd-presenting", on);
    this.root.classList.toggle("gd-concealing", this.concealing);
    write(this.#toggle, on ? "Exit" : "Present");
    write(this.#reveal, this.revealed ? "Hide" : "Reveal");
    this.#reveal.toggleAttribute("hidden", !on);
  }

  /** Act on a key, and say whether it was one of ours. @param {string} key */
  press(key) {
    const { clock } = this;
    if (!this.on) return false;
    if (key === "Escape") this.ask(false);
    else if (key === "PageUp" && this.revealed) this.#setRevealed(false);
    else if (key === "PageUp") clock.stepBy(-1);
    else if (key !== "PageDown") return false;
    else if (this.asking) this.showWorking();
    else if (clock.position === clock.last) this.#setRevealed(true);
    else if (clock.playing) clock.seek(Infinity);
    else if (clock.position < ONE_BY_ONE) clock.stepBy(1);
    else clock.play();
    return true;
  }

  showWorking() {
    this.asking = false;
    this.onChange();
  }

  /** @param {boolean} revealed */
  #setRevealed(revealed) {
    [this.revealed, this.asking] = [revealed, false];
    this.set(this.on);
    this.onChange();
  }
}
