/** @import {Ladder as Spec, Track} from "./scene.js" */
import { element, letter, segments, write } from "./dom.js";
import { locate } from "./tracks.js";

/**
 * @param {Spec} spec
 * @param {number} rung
 * @returns {Track}
 */
function trackOf({ words, channels, rows }, rung) {
  const own = Object.entries(channels).map(([name, { data, shape }]) => {
    const [frames, rungs, ...rest] = shape;
    const [width, count] = [data.length / frames / rungs, Math.min(frames, rows[rung])];
    const at = (/** @type {number} */ i) => (Math.floor(i / width) * rungs + rung) * width + (i % width);
    return [
      name,
      { data: Float64Array.from({ length: count * width }, (_, i) => data[at(i)]), shape: [count, ...rest] },
    ];
  });
  const [rate, kind, status, heading, reason] = words[rung];
  return { rate, kind, status, heading, reason, name: "", channels: Object.fromEntries(own) };
}

/** "Try a rate": a slider over tracks that Python computed ahead. */
export class Ladder {
  /** @type {Spec | undefined} */
  #spec;
  /** @type {Track[]} */
  #tracks = [];
  #slider = element("input", { type: "range", min: "0", "aria-label": "Try a rate" });
  #value = element("span", { class: "gd-tried" });
  #column = segments("Column to try", {}, () => {});
  #selected = 0;
  node = element("div", { class: "gd-row gd-ladder", hidden: "" });

  /**
   * @param {(column: number, track: Track) => void} onTry while it is dragged
   * @param {(column: number, rate: string) => void} onChoose when it is let go
   * @param {(column: number) => void} onSelect
   */
  constructor(onTry, onChoose, onSelect) {
    this.onSelect = onSelect;
    const rung = () => trackOf(/** @type {Spec} */ (this.#spec), this.#slider.valueAsNumber);
    this.#slider.oninput = () => onTry(this.#selected, rung());
    this.#slider.onchange = () => onChoose(this.#selected, rung().rate);
  }

  /** @param {Spec | undefined} spec nothing while it is on its way */
  setRungs(spec) {
    this.#spec = spec;
    this.#slider.disabled = !spec?.words.length;
    if (spec) this.node.hidden = !spec.words.length;
    if (!spec?.words.length) return;
    this.#slider.max = String(spec.words.length - 1);
    this.show(this.#tracks);
  }

  /** @param {Track[]} tracks those on screen */
  show(tracks) {
    if (tracks.length !== this.#column.buttons.length) {
      const letters = Object.fromEntries(tracks.map((_, i) => [i, letter(i)]));
      this.#column = segments("Column to try", letters, (column) => this.select(Number(column)));
      this.#column.node.hidden = tracks.length < 2;
      this.#selected = (tracks.length - 1) >> 1;
      this.node.replaceChildren(element("b", {}, "Try a rate"), this.#column.node, this.#slider, this.#value);
    }
    this.#tracks = tracks;
    this.select(this.#selected);
  }

  /** @param {number} column */
  select(column) {
    const rate = this.#tracks[column]?.rate;
    if (!rate) return;
    this.#selected = column;
    this.#column.show(String(column));
    this.onSelect(column);
    this.node.style.setProperty("--accent", `var(--${letter(column).toLowerCase()})`);
    this.#slider.ariaValueText = rate;
    write(this.#value, rate);
    const rates = this.#spec?.words.map(([rate]) => Number(rate)) ?? [];
    if (rates.length) this.#slider.valueAsNumber = Math.round(locate(rates, Number(rate)));
  }
}
