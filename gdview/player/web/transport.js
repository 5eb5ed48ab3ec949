/** @import {Clock} from "./clock.js" */
import { element, write } from "./dom.js";
import { numeral } from "./tracks.js";

/** Buttons, a scrubber and a speed for the clock. */
export class Transport {
  #scrubber = element("input", { type: "range", min: "0", "aria-label": "Step" });
  #count = element("span", { class: "gd-count" });
  #thinned = element("span", { class: "gd-aside" });
  /** Whether some run has steps that are not drawn. */
  isThinned = false;

  /** @param {Clock} clock */
  constructor(clock) {
    this.clock = clock;
    this.play = button("Play", () => clock.toggle());
    this.play.classList.add("gd-play");
    const speeds = [0.25, 0.5, 1, 2, 4].map((speed) => new Option(`${speed}×`, String(speed), false, speed === 1));
    const speed = element("select", { "aria-label": "Speed" }, ...speeds);
    speed.onchange = () => (clock.speed = Number(speed.value));
    this.#scrubber.oninput = () => clock.seek(this.#scrubber.valueAsNumber);
    this.node = element(
      "div",
      { class: "gd-row gd-transport" },
      button("Restart", () => clock.restart()),
      button("Step back", () => clock.stepBy(-1)),
      this.play,
      button("Step forward", () => clock.stepBy(1)),
      this.#scrubber,
      this.#count,
      this.#thinned,
    );
    this.speed = speed;
  }

  /** Such as "step 12 of 100". */
  get count() {
    return this.#count.textContent ?? "";
  }

  /** Act on a key, and say whether it was one of ours. @param {string} key */
  press(key) {
    const { clock } = this;
    /** @type {Record<string, () => void>} */
    const actions = {
      " ": () => clock.toggle(),
      ArrowLeft: () => clock.stepBy(-1),
      ArrowRight: () => clock.stepBy(1),
      Home: () => clock.seek(0),
      End: () => clock.seek(Infinity),
    };
    actions[key]?.();
    return key in actions;
  }

  /** @param {string} unit what the clock counts */
  draw(unit) {
    const { playing, step, steps, last } = this.clock;
    const name = playing ? "Pause" : "Play";
    if (this.play.title !== name) this.play.ariaLabel = this.play.title = name;
    const count = `${unit} ${numeral(step, 7)} of ${numeral(steps[last], 7)}`;
    if (this.#count.textContent !== count) {
      this.#scrubber.max = String(steps[last]);
      this.#scrubber.valueAsNumber = step;
      this.#count.style.minWidth = `${2 * numeral(steps[last]).length + unit.length + 3}ch`;
      write(this.#count, count);
    }
    write(this.#thinned, this.isThinned ? `(${numeral(last)} steps drawn)` : "");
  }
}

/**
 * @param {string} name also picks the icon, in player.css
 * @param {() => void} onClick
 */
function button(name, onClick) {
  const node = element("button", { type: "button", class: "gd-icon", "aria-label": name, title: name });
  node.onclick = onClick;
  return node;
}
