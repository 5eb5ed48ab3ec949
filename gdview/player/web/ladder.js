/** @import {Ladder as Spec, Track} from "./scene.js" */
import { element, letter, segments, write } from "./dom.js";
import { locate } from "./tracks.js";

/**
 * @param {Spec} spec
 * @param {number} rung
 * @param {Track} now the track that it is to stand in for
 * @returns {Track}
 */
function trackOf({ words, channels, rows, beta }, rung, now) {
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
  const name = beta ? now.name.replace(` ${now.beta}`, ` ${beta}`) : now.name;
  return { ...now, rate, kind, status, heading, reason, name, beta, channels: Object.fromEntries(own) };
}

/** A slider over some numbers, with the current one written beside it. */
class Slider {
  #value = element("span", { class: "gd-tried" });

  /** @param {string} name */
  constructor(name) {
    this.input = element("input", { type: "range", min: "0", "aria-label": name });
    this.nodes = [this.input, this.#value];
  }

  /**
   * @param {string[]} options
   * @param {string} value which need not be among them
   */
  show(options, value) {
    this.input.disabled = options.length < 2;
    write(this.#value, (this.input.ariaValueText = value));
    if (!options.length) return;
    this.input.max = String(options.length - 1);
    this.input.valueAsNumber = Math.round(locate(options.map(Number), Number(value)));
  }
}

/** "Try a rate", and a beta too if the run has one: sliders over tracks that Python computed ahead. */
export class Ladder {
  /** The one that all runs share. @type {Spec | undefined} */
  #common;
  /** By `Track.ladder`. They are kept while their tracks are on screen. @type {Spec["own"]} */
  #own = {};
  /** @type {Track[]} */
  #tracks = [];
  #rate = new Slider("Try a rate");
  #beta = new Slider("Try a beta");
  #betaRow = element("span", { class: "gd-row gd-beta" }, element("b", {}, "beta"), ...this.#beta.nodes);
  #column = segments("Column to try", {}, () => {});
  selected = 0;
  node = element("div", { class: "gd-row gd-ladder", hidden: "" });

  /**
   * @param {(column: number, track: Track) => void} onTry while one is dragged
   * @param {(column: number, track: Track) => void} onChoose when it is let go
   * @param {(column: number) => void} onPick when a letter is pressed
   */
  constructor(onTry, onChoose, onPick) {
    this.onPick = onPick;
    const rung = () => {
      const sheet = this.#sheets[this.#sheets.length > 1 ? this.#beta.input.valueAsNumber : 0];
      return trackOf(sheet, this.#rate.input.valueAsNumber, this.#tracks[this.selected]);
    };
    for (const { input } of [this.#rate, this.#beta]) {
      input.oninput = () => onTry(this.selected, rung());
      input.onchange = () => onChoose(this.selected, rung());
    }
  }

  /** The selected track's ladders: one for each beta. */
  get #sheets() {
    const name = this.#tracks[this.selected]?.ladder;
    return name ? (this.#own[name] ?? []) : this.#common?.words.length ? [this.#common] : [];
  }

  /** @param {Spec | undefined} spec nothing while it is on its way */
  setRungs(spec) {
    const kept = Object.entries(this.#own).filter(([name]) => this.#tracks.some((track) => track.ladder === name));
    [this.#common, this.#own] = [spec, { ...Object.fromEntries(kept), ...spec?.own }];
    this.select(this.selected);
  }

  /** @param {Track[]} tracks those on screen */
  show(tracks) {
    if (tracks.length !== this.#column.buttons.length) {
      const letters = Object.fromEntries(tracks.map((_, i) => [i, letter(i)]));
      this.#column = segments("Column to try", letters, (column) => this.onPick(Number(column)));
      this.#column.node.hidden = tracks.length < 2;
      this.selected = (tracks.length - 1) >> 1;
      const parts = [this.#column.node, ...this.#rate.nodes, this.#betaRow];
      this.node.replaceChildren(element("b", {}, "Try a rate"), ...parts);
    }
    this.#tracks = tracks;
    this.select(this.selected);
  }

  /** @param {number} column */
  select(column) {
    const track = this.#tracks[column];
    if (!track?.rate) return;
    this.selected = column;
    this.#column.show(String(column));
    this.node.style.setProperty("--accent", `var(--${letter(column).toLowerCase()})`);
    // A row that is sure to come takes its place at once, so that the pictures are not drawn twice.
    if (track.ladder || this.#common) this.node.hidden = !track.ladder && !this.#common?.words.length;
    this.#betaRow.hidden = !this.#tracks.some(({ beta }) => beta);
    const sheets = this.#sheets;
    this.#rate.show(sheets[0]?.words.map(([rate]) => rate) ?? [], track.rate);
    this.#beta.show(track.beta ? sheets.map(({ beta }) => beta) : [], track.beta || "none");
  }
}
