/** @import {Edit, Track} from "./scene.js" */
import { element, letter, write } from "./dom.js";

/** A track's verdict and its rate field. */
export class Heading {
  #title = element("strong");
  #verdict = element("b");
  #reason = element("span");
  #rate = "";

  /**
   * @param {number} track
   * @param {Edit | null} edit
   * @param {() => void} onSelect
   */
  constructor(track, edit, onSelect) {
    this.track = track;
    const name = letter(track);
    this.field = element("input", { "aria-label": `Rate ${name}`, spellcheck: "false", autocomplete: "off" });
    this.field.readOnly = !edit;
    if (edit) this.field.title = "Type a rate, or leave it empty for a suggestion";
    this.field.onchange = () => {
      this.#rate = ""; // whatever Python answers now replaces what was typed
      edit?.({ [`rates.${track}`]: this.field.value });
    };
    this.field.onfocus = onSelect;
    this.node = element(
      "header",
      { class: "gd-heading", style: `--accent: var(--${name.toLowerCase()})` },
      element("span", { class: "gd-letter" }, name),
      this.#title,
      element("label", {}, element("span", {}, "rate"), this.field),
      element("p", {}, this.#verdict, this.#reason),
    );
    this.node.onclick = onSelect;
  }

  /** @param {Track} track */
  show(track) {
    write(this.#title, track.name || track.heading || track.subject || `Rate ${track.rate}`);
    write(this.#verdict, track.name && track.heading && `${track.heading}. `);
    write(this.#reason, track.reason);
    this.node.classList.toggle("gd-named", track.name !== "");
    this.node.dataset.verdict = track.kind;
    if (track.rate && track.rate !== this.#rate) this.field.value = this.#rate = track.rate;
  }
}
