/** @import {Edit, Ladder as LadderSpec, Motion, Scenery, Track} from "./scene.js" */
import { Camera } from "./camera.js";
import { Clock } from "./clock.js";
import { Dials } from "./dials.js";
import { element, letter } from "./dom.js";
import { Fork } from "./fork.js";
import { press } from "./keys.js";
import { Ladder } from "./ladder.js";
import { Menu } from "./menu.js";
import { contexts } from "./plotly.js";
import { Presenter } from "./presenter.js";
import { Stage } from "./stage.js";
import { Switches } from "./switches.js";
import { Theme } from "./theme.js";
import { Transport } from "./transport.js";
import { Announcer, describe } from "./words.js";

/** Draws a scene on one clock. It knows nothing about learning, and nothing about Streamlit. */
export class Player {
  root = element("div", { class: "gd" });
  #node = element("div", { class: "gd-player", "data-testid": "player" });
  /** @type {Scenery | undefined} */
  #scenery;
  /** @type {Motion | undefined} */
  #motion;
  /** Those on screen: the motion's, or one that a slider is trying. @type {Track[]} */
  #tracks = [];
  /** The same, less whatever the presenter is keeping back. @type {Track[]} */
  #shown = [];
  /** The time that the panels' text alternatives speak of. @type {number | undefined} */
  #described;
  #announcer = new Announcer();
  #work = Promise.resolve();
  #busy = false;
  #turning = 0;
  /** Whether the next motion is to play from the top, whatever Python says. */
  #replay = false;
  /** Whether the next motion is to play on from where the clock is, so that a change of rate can be seen. */
  #resume = false;
  more = element("button", { type: "button", class: "gd-more" }, "More below ↓");
  #lifetime = new AbortController();
  #resizes = new ResizeObserver(() => this.#queue());

  /**
   * @param {Edit | null} edit null where there is no Python to answer
   * @param {((command: string) => void) | null} command for the menu's items that Python carries out
   */
  constructor(edit, command = null) {
    this.edit = edit;
    /** A click on a picture starts another run. One that has been watched to its end gives way to it. @type {Edit | null} */
    this.onClick =
      edit &&
      ((changes) => {
        this.#replay = this.presenter.on || this.clock.position === this.clock.last;
        edit(changes);
      });
    this.more.hidden = !edit;
    this.more.onclick = () => this.stage.below.scrollIntoView({ behavior: "smooth" });
    this.clock = new Clock(() => this.#draw());
    this.camera = new Camera(() => (this.#turning ||= requestAnimationFrame(() => this.#draw())));
    this.theme = new Theme(this.root, () => this.#queue(() => this.stage.forget()));
    this.transport = new Transport(this.clock);
    this.switches = new Switches(() => this.#queue(), edit);
    this.ladder = new Ladder(
      (column, track) => {
        this.#setTracks(this.#tracks.with(column, track));
        this.#setClock([track]);
        this.clock.seek(Infinity); // the whole path
      },
      (column, { rate, beta }) => edit?.({ [`rates.${column}`]: rate, ...(beta && { [`beta.${column}`]: beta }) }),
      (column) => this.pick(column),
    );
    this.fork = new Fork(
      this.clock,
      edit,
      (column) => this.pick(column),
      () => (this.#resume = true),
    );
    this.dials = new Dials(
      (track) => {
        this.#setTracks(this.#tracks.with(0, track));
        this.clock.seek(0);
      },
      (key, values) => edit?.({ [key]: values }),
    );
    this.presenter = new Presenter(
      this.root,
      this.clock,
      (present) => {
        if (edit) edit({ present });
        else if (this.#scenery && this.#motion)
          this.show(this.#scenery, { ...this.#motion, tracks: this.#tracks, present, at: null });
      },
      () => this.#queue(() => this.#setTracks(this.#tracks)),
    );
    this.stage = new Stage(this);
    this.menu = new Menu(this, command);
    const tools = [this.transport.speed, this.menu.node, this.presenter.node];
    const dock = element("div", { class: "gd-dock" }, this.transport.node, this.ladder.node, this.dials.node);
    this.transport.node.append(this.fork.node);
    this.#node.append(
      this.stage.node,
      dock,
      element("div", { class: "gd-row gd-tools" }, ...tools),
      this.switches.node,
    );
    this.root.append(this.#node, this.stage.below, this.#announcer.node);
    this.#resizes.observe(this.stage.node);
    const { signal } = this.#lifetime;
    contexts.addEventListener("lost", () => this.#queue(() => this.stage.forget()), { signal });
    // A touch on a picture moves no focus, so what was typed would never be committed.
    this.stage.node.addEventListener("pointerdown", ({ target }) => {
      if (document.activeElement instanceof HTMLInputElement && target instanceof HTMLCanvasElement)
        document.activeElement.blur();
    });
    document.addEventListener("keydown", (event) => press(this, event), { signal });
  }

  /**
   * @param {Scenery} scenery
   * @param {Motion} motion
   * @returns {Promise<void>} once it is drawn
   */
  show(scenery, motion) {
    return this.#queue(() => {
      const before = this.#motion;
      if (scenery !== this.#scenery) this.stage.setScenery(scenery);
      [this.#scenery, this.#motion] = [scenery, motion];
      this.menu.set(motion);
      this.#node.classList.toggle("gd-timeless", !scenery.clock);
      this.switches.set(scenery.switches, motion.switches);
      this.presenter.set(motion.present, scenery.working.length > 0);
      this.presenter.node.hidden = !motion.presentable;
      if (before && before.present !== motion.present) this.stage.forget(); // the type changes size
      this.#setTracks(motion.tracks);
      this.#setClock(motion.tracks);
      this.#cue(motion, before);
    });
  }

  /**
   * Select a run, for the sliders and the change of rate. A lesson that has the setting `selected` hears of it.
   * @param {number} column
   */
  pick(column) {
    const { selected } = this.switches.positions;
    if (selected && selected !== letter(column)) this.switches.flip("selected", letter(column));
    this.#select(column);
  }

  /** Where selecting is an edit, moving the focus to a rate is not enough. @param {number} column */
  focus(column) {
    if (!this.switches.positions.selected) this.#select(column);
  }

  /** @param {number} column */
  #select(column) {
    this.ladder.select(column);
    this.fork.show(this.#tracks, column);
    for (const { node, track } of this.stage.headings) node.classList.toggle("gd-selected", track === column);
    if (this.stage.choose(column)) this.#queue();
  }

  /** @param {LadderSpec | undefined} ladder nothing while it is on its way */
  setLadder(ladder) {
    this.ladder.setRungs(ladder);
    if (ladder) this.dials.setSpec(ladder.dials);
    if (this.#tracks.length) this.dials.show(this.#tracks[0]);
  }

  destroy() {
    this.#lifetime.abort();
    this.#resizes.disconnect();
    this.clock.pause();
    this.root.remove();
  }

  /**
   * A new lesson starts from the top. A changed one leaves the clock where it is.
   * @param {Motion} motion
   * @param {Motion | undefined} before
   */
  #cue({ at, present, replays }, before) {
    const fresh = replays !== before?.replays || this.#replay;
    const [paused, resume] = [this.#scenery?.paused, this.#resume];
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#replay = this.#resume = false;
    if (fresh && before) this.#node.scrollIntoView({ block: "nearest" });
    if (at !== null && (fresh || at !== before?.at)) this.clock.seek(at);
    else if (present && !before?.present) this.clock.seek(0);
    else if (fresh && (paused === "always" || (paused === "at first" && !before))) this.clock.seek(0);
    else if (fresh && isCalm) this.clock.seek(before ? Infinity : 0);
    else if (fresh) this.clock.play(0);
    else if (resume && !isCalm && !present) this.clock.play();
  }

  /** Make a change, bring the stills up to date, then draw: one change at a time, as plotly is asynchronous. */
  #queue(change = () => {}) {
    const present = () => {
      this.#busy = false;
      this.#draw();
      return new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)));
    };
    const run = async () => {
      if (this.#lifetime.signal.aborted) return;
      this.#busy = true;
      change();
      await this.stage.arrange(this.switches.positions, present);
      present();
    };
    return (this.#work = this.#work.then(run).catch(reportError));
  }

  /** @param {Track[]} tracks */
  #setTracks(tracks) {
    this.#tracks = tracks;
    const withheld = (this.presenter.asking && this.#scenery?.working) || [];
    const conceal = (/** @type {Track} */ track) => {
      const channels = Object.entries(track.channels).filter(([name]) => !withheld.includes(name));
      return { ...track, heading: "", reason: "", kind: "", status: "", channels: Object.fromEntries(channels) };
    };
    const shown = this.presenter.concealing ? tracks.map(conceal) : tracks;
    [this.#shown, this.#described] = [shown, undefined];
    this.#announcer.tell(shown);
    if (this.#scenery) this.stage.setTracks(shown, this.#scenery);
    this.ladder.show(tracks);
    const { selected } = this.switches.positions;
    const named = tracks.findIndex((_, i) => letter(i) === selected);
    this.#select(selected ? (named < 0 ? tracks.length - 1 : named) : this.ladder.selected);
    this.dials.show(tracks[0]);
  }

  /** @param {Track[]} tracks those whose steps the clock stops at */
  #setClock(tracks) {
    const steps = new Set(tracks.flatMap((track) => [...track.channels.step.data])).add(this.#motion?.steps ?? 0);
    this.clock.setSteps([...steps].sort((a, b) => a - b));
    const numbers = tracks.map(({ channels }) => (channels.update ?? channels.step).data);
    this.transport.isThinned = numbers.some((data) => data[data.length - 1] >= data.length);
  }

  /**
   * Panels state how the runs end. While that is a secret they state the step on screen, unless it is moving.
   * @param {string} unit
   */
  #describe(unit) {
    const { playing, step } = this.clock;
    const time = !this.presenter.concealing ? Infinity : playing ? 0 : step;
    if (time === this.#described) return;
    this.#described = time;
    for (const { node, spec, still } of this.stage.panels)
      node.ariaLabel = describe(spec, still, this.#shown, time, unit);
  }

  #draw() {
    const turned = this.#turning;
    cancelAnimationFrame(turned);
    if (this.#busy || !this.#scenery) return;
    this.#turning = 0;
    if (turned) this.stage.turn();
    const { time, step } = this.clock;
    if (this.presenter.asking && time > 0) this.presenter.showWorking();
    for (const panel of this.stage.panels) panel.draw(this.#shown, time, this.switches.positions, this.theme);
    for (const board of this.stage.boards) board.draw(this.#shown, time);
    this.transport.draw(this.#scenery.clock);
    this.fork.draw();
    this.#describe(this.#scenery.clock);
    this.menu.onFrame?.();
    this.#node.dataset.live = String(Boolean(this.#motion?.live));
    this.#node.dataset.step = String(step);
    this.#node.dataset.rates = this.#tracks.map((track) => track.rate).join(",");
  }
}
