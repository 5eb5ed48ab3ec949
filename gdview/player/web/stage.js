/**
 * @import {Camera} from "./camera.js"
 * @import {Board as BoardSpec, Edit, Panel as Spec, Scenery, Switches, View} from "./scene.js"
 * @import {Theme} from "./theme.js"
 */
import { Board } from "./board.js";
import { element } from "./dom.js";
import { Heading } from "./heading.js";
import { Panel, applies } from "./panel.js";
import { drawFlat, drawSolid } from "./plotly.js";

/** The cards and their panels: building them, and keeping their stills up to date. */
export class Stage {
  node = element("div", { class: "gd-cards" });
  below = element("div", { class: "gd-below" });
  /** @type {Panel[]} */
  panels = [];
  /** @type {Heading[]} */
  headings = [];
  /** @type {Board[]} */
  boards = [];
  #outline = "";
  /** @type {Map<string, View>} */
  #flats = new Map();
  /** By WebGL slot. @type {{key: string, render: () => View, panels: Panel[], size: number[]}[]} */
  #solids = [];

  /**
   * @param {Theme} theme
   * @param {Camera} camera
   * @param {Edit | null} edit
   * @param {(track: number) => void} onSelect
   */
  constructor(theme, camera, edit, onSelect) {
    this.theme = theme;
    this.camera = camera;
    this.edit = edit;
    this.onSelect = onSelect;
  }

  /** Keeps the elements if their arrangement is the same, so that focus and drags survive. @param {Scenery} scenery */
  setScenery(scenery) {
    const parts = [...scenery.cards.flatMap((card) => [...card.panels, ...card.boards]), ...scenery.below];
    const outline = JSON.stringify([scenery.cards.map((card) => card.tracks), parts.map((spec) => spec.name)]);
    if (outline !== this.#outline) this.#build(scenery);
    this.#outline = outline;
    parts
      .filter((spec) => "still" in spec)
      .forEach((spec, i) => Object.assign(this.panels[i], { spec, still: scenery.stills[spec.still] }));
    parts.filter((spec) => "rows" in spec).forEach((spec, i) => this.boards[i].setSpec(spec));
    this.camera.suggest(this.panels.findLast((panel) => panel.solid)?.still.azimuth ?? 0);
  }

  /** Have every still drawn afresh. */
  forget() {
    this.#flats.clear();
    this.#solids = [];
  }

  /**
   * Show the panels that the switches call for, and draw any still that is missing.
   * @param {Switches} switches
   * @param {() => Promise<unknown>} present called before the panels below, so that they delay nobody
   */
  async arrange(switches, present) {
    for (const { node, spec } of [...this.panels, ...this.boards]) node.hidden = !applies(spec.when, switches);
    /** Panels that can share a picture. @type {Map<string, {panels: Panel[], size: number[]}>} */
    const groups = new Map();
    for (const panel of this.panels) {
      const { size } = panel;
      const key = `${panel.still.stamp} ${size} ${devicePixelRatio}`;
      if (Math.min(...size) > 40) groups.set(key, { size, panels: [...(groups.get(key)?.panels ?? []), panel] });
    }
    const [oldFlats, oldSolids] = [this.#flats, this.#solids];
    [this.#flats, this.#solids] = [new Map(), []];
    for (const [key, { panels, size }] of groups) {
      const { still, solid, node, spec } = panels[0];
      if (this.below.contains(node) && !oldFlats.has(key)) await present();
      if (solid) {
        const slot = this.#solids.length;
        const known = oldSolids[slot]?.key === key ? oldSolids[slot].render : null;
        const render = known ?? (await drawSolid(still, size, this.theme, this.camera, slot));
        this.#solids.push({ key, render, panels, size });
        if (!known) this.#paint(panels, render(), size);
      } else {
        const view = oldFlats.get(key) ?? (await drawFlat(still, size, this.theme, spec.caption !== ""));
        this.#flats.set(key, view);
        this.#paint(panels, view, size);
      }
    }
  }

  /** Render the surfaces from where the camera is now. */
  turn() {
    for (const { render, panels, size } of this.#solids) this.#paint(panels, render(), size);
  }

  /**
   * @param {Panel[]} panels
   * @param {View} view
   * @param {number[]} size
   */
  #paint(panels, view, size) {
    for (const panel of panels) panel.setView(view, size, this.theme);
  }

  /** @param {Scenery} scenery */
  #build({ stills, cards, below }) {
    [this.panels, this.boards, this.headings] = [[], [], []];
    this.forget();
    const add = (/** @type {Spec | BoardSpec} */ spec, track = 0) => {
      if ("rows" in spec) return this.boards[this.boards.push(new Board(spec)) - 1].node;
      return this.panels[this.panels.push(new Panel(spec, stills[spec.still], track, this.camera, this.edit)) - 1].node;
    };
    const nodes = cards.map(({ tracks, panels, boards }) => {
      const headings = tracks.map((track) => new Heading(track, this.edit, () => this.onSelect(track)));
      const shown = panels.map((spec) => add(spec, tracks[0]));
      this.headings.push(...headings);
      return element(
        "section",
        { class: "gd-card" },
        element("div", { class: "gd-headings" }, ...headings.map((heading) => heading.node)),
        element("div", { class: "gd-major" }, ...shown.filter((_, i) => panels[i].main)),
        element("div", { class: "gd-minor" }, ...shown.filter((_, i) => !panels[i].main)),
        element("div", { class: "gd-boards" }, ...boards.map((spec) => add(spec))),
      );
    });
    this.node.replaceChildren(...nodes);
    this.below.replaceChildren(...below.map((spec) => element("section", {}, element("b", {}, spec.name), add(spec))));
    // On a narrow screen a board down there scrolls sideways, which the keyboard needs the focus for.
    for (const { node } of this.boards) if (this.below.contains(node)) node.tabIndex = 0;
  }
}
