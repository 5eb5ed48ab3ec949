/** @import {Clock} from "./clock.js" @import {Edit, Track} from "./scene.js" */
import { element, letter } from "./dom.js";
import { locate, sample } from "./tracks.js";

/** A field for changing the selected run's rate from the step on screen, and a button that undoes that. */
export class Fork {
  #run = element("select", { "aria-label": "Run to change" });
  #field = element("input", { "aria-label": "New rate from this step", spellcheck: "false", autocomplete: "off" });
  #undo = element("button", { type: "button" }, "Undo");
  #label = element("label", { class: "gd-row" }, "from this step", this.#field);
  node = element("div", { class: "gd-row gd-fork", hidden: "" }, this.#run, this.#label, this.#undo);
  #column = 0;
  /** @type {Track | undefined} */
  #track;

  /**
   * @param {Clock} clock
   * @param {Edit | null} edit
   * @param {(column: number) => void} onPick
   * @param {() => void} onFork
   */
  constructor(clock, edit, onPick, onFork) {
    this.clock = clock;
    this.edit = edit;
    this.#run.onchange = () => onPick(this.#run.selectedIndex);
    this.#field.onfocus = this.#field.oninput = () => clock.pause();
    this.#field.onchange = () => {
      const [track, rate] = [this.#track, this.#field.value.trim()];
      this.#field.value = "";
      if (!track || !rate) return;
      // The clock may count something other than steps, and this run may have ended before it.
      const times = track.channels.step.data;
      const frame = Math.max(0, Math.min(Math.floor(locate(times, clock.step)), times.length - 2));
      const [step] = sample(track, "update" in track.channels ? "update" : "step", frame);
      edit?.({ [`fork.${this.#column}.${step}`]: rate });
      onFork();
    };
    this.#undo.onclick = () => edit?.({ unfork: this.#column });
  }

  /**
   * @param {Track[]} tracks
   * @param {number} column
   */
  show(tracks, column) {
    [this.#track, this.#column] = [tracks[column], column];
    const earlier = this.#track?.earlier ?? null;
    this.node.hidden = !this.edit || earlier === null;
    this.node.style.setProperty("--accent", `var(--${letter(column).toLowerCase()})`);
    if (this.#run.length !== tracks.length) this.#run.replaceChildren(...tracks.map((_, i) => new Option(letter(i))));
    this.#run.selectedIndex = column;
    if (!earlier && document.activeElement === this.#undo) this.#run.focus(); // before it is hidden
    this.#undo.hidden = !earlier;
    this.#undo.title = `The rate was ${earlier}. Go back to that`;
  }

  /** At the end there is no step left to change. */
  draw() {
    const isOver = this.clock.position === this.clock.last;
    if (this.#field.disabled === isOver && this.#field.placeholder) return;
    this.#field.disabled = isOver;
    this.#field.placeholder = isOver ? "step back" : "new rate";
  }
}
