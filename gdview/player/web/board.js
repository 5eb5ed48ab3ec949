/** @import {Board as Spec, Track} from "./scene.js" */
import { element, write } from "./dom.js";
import { fill, locate } from "./tracks.js";

/** A table of text with the current step's numbers in it. */
export class Board {
  node = element("div", { class: "gd-board", role: "group" });
  /** @type {[HTMLElement, string][]} */
  #cells = [];
  /** @type {[Track, number] | undefined} */
  #shown;

  /** @param {Spec} spec */
  constructor(spec) {
    this.spec = spec;
    this.setSpec(spec);
  }

  /** @param {Spec} spec */
  setSpec(spec) {
    [this.spec, this.#cells, this.#shown] = [spec, [], undefined];
    const row = (/** @type {"th" | "td"} */ tag, /** @type {readonly string[]} */ texts) => {
      const cells = texts.map((text) => /** @type {[HTMLElement, string]} */ ([element(tag, {}, "\u00a0"), text]));
      this.#cells.push(...cells);
      return element("tr", {}, ...cells.map(([cell]) => cell));
    };
    const widths = spec.widths.map((width) => element("col", { style: `width: ${width}%` }));
    const rows = [...(spec.head.length ? [row("th", spec.head)] : []), ...spec.rows.map((texts) => row("td", texts))];
    this.node.ariaLabel = spec.name;
    this.node.classList.toggle("gd-large", spec.large);
    this.node.classList.toggle("gd-answer", spec.answer);
    this.node.replaceChildren(
      element("table", { "aria-label": spec.name }, element("colgroup", {}, ...widths), ...rows),
    );
  }

  /**
   * @param {Track[]} tracks
   * @param {number} time
   */
  draw(tracks, time) {
    const track = tracks[this.spec.track];
    const frame = Math.floor(locate(track.channels.step.data, time));
    if (this.node.hidden || (this.#shown?.[0] === track && this.#shown[1] === frame)) return;
    this.#shown = [track, frame];
    for (const [cell, text] of this.#cells) write(cell, fill(text, track, frame));
  }
}
