/** @import {Player} from "./player.js" @import {Scenery, Track} from "./scene.js" */
import { element, letter, write } from "./dom.js";
import { marked } from "./terms.js";

/** A track's verdict and its rate field. */
export class Heading {
  #title = element("strong");
  #verdict = element("b");
  #reason = element("span");
  #note = element("span", { class: "gd-note" });
  #rate = "";

  /**
   * @param {number} track
   * @param {Player} player
   */
  constructor(track, player) {
    const { edit } = player;
    this.track = track;
    const name = letter(track);
    this.field = element("input", { "aria-label": `Rate ${name}`, spellcheck: "false", autocomplete: "off" });
    this.field.readOnly = !edit;
    if (edit) this.field.title = "Type a rate, or leave it empty for a suggestion";
    this.field.onchange = () => {
      this.#rate = ""; // whatever Python answers now replaces what was typed
      edit?.({ [`rates.${track}`]: this.field.value });
    };
    this.field.onfocus = () => player.focus(track);
    this.node = element(
      "header",
      { class: "gd-heading", style: `--accent: var(--${name.toLowerCase()})` },
      element("span", { class: "gd-letter" }, name),
      this.#title,
      element("label", {}, element("span", {}, "rate"), this.field),
      element("p", {}, this.#verdict, this.#reason, this.#note),
    );
    this.node.onclick = ({ target }) => target !== this.field && player.pick(track);
  }

  /**
   * @param {Track} track
   * @param {Scenery} scenery
   */
  show(track, { glossary, note }) {
    write(this.#title, track.name || track.heading || track.subject || `Rate ${track.rate}`);
    write(this.#verdict, track.name && track.heading && `${track.heading}. `);
    if (this.#reason.textContent !== track.reason) this.#reason.replaceChildren(...marked(track.reason, glossary));
    const notes = [track.earlier && `Rate ${track.earlier}.`, track.heading && note].filter(Boolean);
    write(this.#note, notes.map((words) => ` ${words}`).join(""));
    // The mark stands before the verdict, wherever that is.
    for (const node of [this.#title, this.#verdict])
      node.dataset.status = (node === this.#verdict) === Boolean(track.name) ? track.status : "";
    this.node.classList.toggle("gd-named", track.name !== "");
    this.node.dataset.verdict = track.kind;
    if (track.rate && track.rate !== this.#rate) this.field.value = this.#rate = track.rate;
  }
}
