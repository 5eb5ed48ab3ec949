/** @import {Dials as Spec, Track} from "./scene.js" */
import { element, write } from "./dom.js";
import { locate, numeral, sample } from "./tracks.js";

/** Sliders that move the start by hand, over a grid of first frames that Python computed ahead. */
export class Dials {
  node = element("div", { class: "gd-row gd-dials", hidden: "" });
  /** @type {Spec | null} */
  #spec = null;
  /** @type {{slider: HTMLInputElement, value: HTMLElement}[]} */
  #dials = [];
  #labels = "";
  #turned = false;

  /**
   * @param {(track: Track) => void} onTry while one is dragged
   * @param {(key: string, values: number[]) => void} onChoose when it is let go
   */
  constructor(onTry, onChoose) {
    this.onTry = onTry;
    this.onChoose = onChoose;
  }

  /** @param {Spec | null} spec */
  setSpec(spec) {
    this.#spec = spec;
    this.node.hidden = !spec;
    if (!spec || String(spec.labels) === this.#labels) return;
    this.#labels = String(spec.labels);
    this.node.replaceChildren(element("b", {}, spec.name));
    this.#dials = spec.labels.map((name) => {
      const slider = element("input", { type: "range", min: "0", "aria-label": `${spec.name}: ${name}` });
      const value = element("span", { class: "gd-tried" });
      slider.oninput = () => this.onTry(this.#chosen().track);
      slider.onchange = () => this.onChoose(spec.key, this.#chosen().values);
      this.node.append(element("label", { class: "gd-row" }, element("i", {}, name), slider, value));
      return { slider, value };
    });
  }

  /** A first frame for every position of the dials. */
  get grid() {
    return this.#spec?.grid;
  }

  /** For a drag on a picture. @param {number} row of the grid */
  turnTo(row) {
    for (const { slider } of this.#dials.toReversed()) {
      const positions = Number(slider.max) + 1;
      [slider.valueAsNumber, row] = [row % positions, Math.floor(row / positions)];
    }
    this.#turned = true;
    this.onTry(this.#chosen().track);
  }

  letGo() {
    if (this.#spec && this.#turned) this.onChoose(this.#spec.key, this.#chosen().values);
    this.#turned = false;
  }

  /** @param {Track} track whose start the sliders show */
  show(track) {
    Object.entries(this.#spec?.values ?? {}).forEach(([name, { data }], i) => {
      const { slider, value } = this.#dials[i];
      const start = sample(track, name, 0)[0];
      slider.max = String(data.length - 1);
      slider.valueAsNumber = Math.round(locate(data, start));
      write(value, (slider.ariaValueText = numeral(start)));
    });
  }

  #chosen() {
    const { grid, values: all } = /** @type {Spec} */ (this.#spec);
    const places = this.#dials.map(({ slider }) => slider.valueAsNumber);
    const axes = Object.values(all).map(({ data }) => data);
    const row = places.reduce((index, place, i) => index * axes[i].length + place, 0);
    const channels = Object.keys(grid.channels).map((name) => [name, { data: sample(grid, name, row), shape: [1] }]);
    return {
      track: { ...grid, channels: Object.fromEntries(channels) },
      values: axes.map((data, i) => data[places[i]]),
    };
  }
}
