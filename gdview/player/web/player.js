/** @import {Edit, Ladder as LadderSpec, Motion, Scenery, Switches, Track} from "./scene.js" */
import { Camera } from "./camera.js";
import { Clock } from "./clock.js";
import { Dials } from "./dials.js";
import { element, segments } from "./dom.js";
import { Ladder } from "./ladder.js";
import { hasWebGL } from "./plotly.js";
import { Stage } from "./stage.js";
import { Theme } from "./theme.js";
import { Transport } from "./transport.js";

/** Draws a scene on one clock. It knows nothing about learning, and nothing about Streamlit. */
export class Player {
  root = element("div", { class: "gd" });
  #node = element("div", { class: "gd-player", "data-testid": "player" });
  #switchRow = element("div", { class: "gd-row gd-switches" });
  /** @type {Scenery | undefined} */
  #scenery;
  /** @type {Track[]} */
  #tracks = [];
  /** @type {Switches} */
  #switches = {};
  /** Switches flipped here that Python has yet to confirm. @type {Switches} */
  #flipped = {};
  /** @type {Map<string, ReturnType<typeof segments>>} */
  #switchButtons = new Map();
  #work = Promise.resolve();
  #busy = false;
  #turning = 0;
  #replays = -1;
  #lifetime = new AbortController();
  #resizes = new ResizeObserver(() => this.#queue());

  /** @param {Edit} edit */
  constructor(edit) {
    this.edit = edit;
    this.clock = new Clock(() => this.#draw());
    this.camera = new Camera(() => (this.#turning ||= requestAnimationFrame(() => this.#draw())));
    this.theme = new Theme(this.root, () => this.#queue(() => this.stage.forget()));
    this.transport = new Transport(this.clock);
    this.ladder = new Ladder(
      (column, track) => {
        this.#setTracks(this.#tracks.with(column, track));
        this.clock.seek(Infinity); // the whole path
      },
      (column, rate) => edit({ [`rates.${column}`]: rate }),
    );
    this.dials = new Dials(
      (track) => {
        this.#setTracks(this.#tracks.with(0, track));
        this.clock.seek(0);
      },
      (key, values) => edit({ [key]: values }),
    );
    this.stage = new Stage(this.theme, this.camera, edit, (track) => this.ladder.select(track));
    const controls = [this.transport.node, this.dials.node, this.ladder.node, this.#switchRow];
    this.#node.append(this.stage.node, element("div", { class: "gd-controls" }, ...controls));
    this.root.append(this.#node, this.stage.below);
    this.#resizes.observe(this.stage.node);
    document.addEventListener("keydown", (event) => this.#press(event), { signal: this.#lifetime.signal });
  }

  /**
   * @param {Scenery} scenery
   * @param {Motion} motion
   */
  show(scenery, motion) {
    this.#queue(() => {
      const [first, replay] = [!this.#scenery, motion.replays !== this.#replays];
      this.#replays = motion.replays;
      if (scenery !== this.#scenery) this.#setScenery(scenery);
      for (const [key, value] of Object.entries(motion.switches)) {
        if (this.#flipped[key] === value) delete this.#flipped[key];
      }
      this.#switches = { ...motion.switches, ...this.#flipped };
      this.#setTracks(motion.tracks);
      const steps = new Set(motion.tracks.flatMap((track) => [...track.channels.step.data])).add(motion.steps);
      this.clock.setSteps([...steps].sort((a, b) => a - b));
      if (replay && !first) this.#node.scrollIntoView({ block: "nearest" });
      if (motion.at !== null) this.clock.seek(motion.at);
      else if (replay && matchMedia("(prefers-reduced-motion: reduce)").matches) this.clock.seek(first ? 0 : Infinity);
      else if (replay) this.clock.play(0);
    });
  }

  /** @param {LadderSpec | undefined} ladder nothing while it is on its way */
  setLadder(ladder) {
    this.ladder.setRungs(ladder?.tracks ?? []);
    if (ladder) this.dials.setSpec(ladder.dials);
    if (this.#tracks.length) this.dials.show(this.#tracks[0]);
  }

  destroy() {
    this.#lifetime.abort();
    this.#resizes.disconnect();
    this.clock.pause();
    this.root.remove();
  }

  /** Make a change, bring the stills up to date, then draw: one change at a time, as plotly is asynchronous. */
  #queue(change = () => {}) {
    const run = async () => {
      if (this.#lifetime.signal.aborted) return;
      this.#busy = true;
      change();
      if (this.#switches.view === "3d" && !hasWebGL()) this.#switches.view = "contours";
      for (const [key, buttons] of this.#switchButtons) buttons.show(this.#switches[key]);
      const present = () => {
        this.#busy = false;
        this.#draw();
        return new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
      };
      await this.stage.arrange(this.#switches, present);
      present();
    };
    this.#work = this.#work.then(run).catch(reportError);
  }

  /** @param {Scenery} scenery */
  #setScenery(scenery) {
    const same = JSON.stringify(scenery.switches) === JSON.stringify(this.#scenery?.switches);
    this.#scenery = scenery;
    this.stage.setScenery(scenery);
    if (same) return;
    this.#switchButtons.clear();
    this.#switchRow.replaceChildren();
    for (const { key, name, options } of scenery.switches) {
      const row = segments(name, options, (value) => {
        this.#queue(() => (this.#switches[key] = this.#flipped[key] = value));
        this.edit({ [key]: value });
      });
      if (key === "view" && !hasWebGL()) Object.assign(row.buttons[0], { disabled: true, title: "3D needs WebGL" });
      this.#switchButtons.set(key, row);
      this.#switchRow.append(
        element("div", { class: "gd-row" }, element("span", { class: "gd-aside" }, name), row.node),
      );
    }
  }

  /** @param {Track[]} tracks */
  #setTracks(tracks) {
    this.#tracks = tracks;
    for (const heading of this.stage.headings) heading.show(tracks[heading.track]);
    for (const panel of this.stage.panels) panel.setTracks(tracks);
    this.ladder.show(tracks);
    this.dials.show(tracks[0]);
  }

  #draw() {
    const turned = this.#turning;
    cancelAnimationFrame(turned);
    if (this.#busy || !this.#scenery) return;
    this.#turning = 0;
    if (turned) this.stage.turn();
    for (const panel of this.stage.panels) panel.draw(this.#tracks, this.clock.time, this.#switches, this.theme);
    for (const board of this.stage.boards) board.draw(this.#tracks, this.clock.time);
    this.transport.draw(this.#scenery.clock);
    this.#node.dataset.step = String(this.clock.step);
    this.#node.dataset.rates = this.#tracks.map((track) => track.rate).join(",");
  }

  /** Keys work wherever the focus is, unless the focused control has its own use for them. @param {KeyboardEvent} event */
  #press(event) {
    const target = /** @type {HTMLElement} */ (event.target);
    const control = target.closest("input, select, textarea, button, a, summary, canvas, [role=combobox], [role=tab]");
    const ours = control && this.root.contains(control);
    const borrowed = ours && control.matches(event.key === " " ? "[type=range]" : "button, [aria-label=Step]");
    if (event.ctrlKey || event.metaKey || event.altKey || (control && !borrowed)) return;
    if (this.camera.press(event) || this.transport.press(event.key)) event.preventDefault();
  }
}
