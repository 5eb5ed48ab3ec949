/**
 * @import {Player} from "./player.js"
 * @import {Board as BoardSpec, Panel as Spec, Scenery, Switches, Track, View} from "./scene.js"
 */
import { Board } from "./board.js";
import { element, letter, segments, write } from "./dom.js";
import { Heading } from "./heading.js";
import { Panel, applies } from "./panel.js";
import { drawFlat, drawSolid } from "./plotly.js";
import { marked } from "./terms.js";

/** The cards and their panels: building them, and keeping their stills up to date. */
export class Stage {
  node = element("div", { class: "gd-stage" });
  #cards = element("div", { class: "gd-cards" });
  #caption = element("p");
  /** On a phone, where one card is shown at a time. */
  #tabs = segments("Run to show", {}, () => {});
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
  /** By WebGL slot. @type {{key: string, render: () => View, view: View, panels: Panel[], size: number[]}[]} */
  #solids = [];

  /** @param {Player} player */
  constructor(player) {
    this.player = player;
  }

  /** Keeps the elements if their arrangement is the same, so that focus and drags survive. @param {Scenery} scenery */
  setScenery(scenery) {
    const parts = [
      ...scenery.cards.flatMap((card) => [...card.panels, ...card.boards]),
      ...scenery.shared,
      ...scenery.below,
    ];
    const outline = JSON.stringify([scenery.cards.map((card) => card.tracks), parts.map((spec) => spec.name)]);
    if (outline !== this.#outline) this.#build(scenery);
    this.#outline = outline;
    parts
      .filter((spec) => "still" in spec)
      .forEach((spec, i) => Object.assign(this.panels[i], { spec, still: scenery.stills[spec.still] }));
    parts.filter((spec) => "rows" in spec).forEach((spec, i) => this.boards[i].setSpec(spec));
    this.player.camera.suggest(this.panels.findLast((panel) => panel.solid)?.still.azimuth ?? 0);
    if (this.#caption.textContent !== scenery.caption)
      this.#caption.replaceChildren(...(scenery.caption ? marked(scenery.caption, scenery.glossary) : []));
  }

  /**
   * @param {Track[]} tracks
   * @param {Scenery} scenery
   */
  setTracks(tracks, scenery) {
    for (const heading of this.headings) heading.show(tracks[heading.track], scenery);
    for (const panel of this.panels) panel.setTracks(tracks);
    this.#tabs.buttons.forEach((tab, i) => write(tab, `${letter(i)} ${tracks[i].name || tracks[i].heading}`));
  }

  /** Choose the card that a phone shows, and say whether that uncovered it. @param {number} index */
  choose(index) {
    const cards = [...this.#cards.children];
    if (!cards[index] || cards[index].matches(".gd-chosen")) return false;
    this.#tabs.show(String(index));
    cards.forEach((card, i) => card.classList.toggle("gd-chosen", i === index));
    return true;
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
    for (const { node, spec } of [...this.panels, ...this.boards])
      node.toggleAttribute("hidden", !applies(spec.when, switches));
    const { theme, camera } = this.player;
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
        const known = oldSolids[slot]?.key === key ? oldSolids[slot] : null;
        const render = known?.render ?? (await drawSolid(still, size, theme, camera, slot));
        const view = known?.view ?? render();
        this.#solids.push({ key, render, view, panels, size });
        this.#paint(panels, view, size);
      } else {
        const view = oldFlats.get(key) ?? (await drawFlat(still, size, theme, spec.caption !== ""));
        this.#flats.set(key, view);
        this.#paint(panels, view, size);
      }
    }
  }

  /** Render the surfaces from where the camera is now. */
  turn() {
    for (const solid of this.#solids) this.#paint(solid.panels, (solid.view = solid.render()), solid.size);
  }

  /**
   * @param {Panel[]} panels
   * @param {View} view
   * @param {number[]} size
   */
  #paint(panels, view, size) {
    for (const panel of panels) panel.setView(view, size, this.player.theme);
  }

  /** @param {Scenery} scenery */
  #build({ stills, cards, shared, below }) {
    const { player } = this;
    [this.panels, this.boards, this.headings] = [[], [], []];
    this.forget();
    const add = (/** @type {Spec | BoardSpec} */ spec, track = 0) => {
      if ("rows" in spec) return this.boards[this.boards.push(new Board(spec)) - 1].node;
      return this.panels[this.panels.push(new Panel(spec, stills[spec.still], track, player)) - 1].node;
    };
    /** A lone card's lesser panels stand beside it, with the shared ones. @type {HTMLElement[]} */
    const beside = [];
    const nodes = cards.map(({ tracks, panels, boards }) => {
      const headings = tracks.map((track) => new Heading(track, player));
      const shown = panels.map((spec) => add(spec, tracks[0]));
      const lesser = shown.filter((_, i) => !panels[i].main);
      this.headings.push(...headings);
      if (cards.length === 1) beside.push(...lesser.splice(0));
      return element(
        "section",
        { class: "gd-card" },
        element("div", { class: "gd-headings" }, ...headings.map((heading) => heading.node)),
        element("div", { class: "gd-major" }, ...shown.filter((_, i) => panels[i].main)),
        element("div", { class: "gd-minor" }, ...lesser),
        element("div", { class: "gd-boards" }, ...boards.map((spec) => add(spec))),
      );
    });
    const tabs = Object.fromEntries(cards.length > 1 ? cards.map((_, i) => [i, letter(i)]) : []);
    this.#tabs = segments("Run to show", tabs, (index) => player.pick(Number(index)));
    this.#tabs.node.classList.add("gd-tabs");
    this.#cards.replaceChildren(...nodes);
    const legend = element("div", { class: "gd-legend" }, this.#caption, player.more);
    const side = element("section", { class: "gd-shared" }, ...beside, ...shared.map((spec) => add(spec)), legend);
    this.node.replaceChildren(this.#tabs.node, this.#cards, side);
    this.choose(0);
    this.below.replaceChildren(...below.map((spec) => element("section", {}, element("b", {}, spec.name), add(spec))));
    // On a narrow screen a board down there scrolls sideways, which the keyboard needs the focus for.
    for (const { node } of this.boards) if (this.below.contains(node)) node.tabIndex = 0;
  }
}
