/**
 * The player inside Streamlit. Each part of a scene is an element of its own, and they arrive in any order.
 * @import {Ladder, Motion, Scenery} from "./scene.js"
 * @typedef {{data: Uint8Array, parentElement: HTMLElement, setTriggerValue: Function}} Component
 */
import { element } from "./dom.js";
import { Player } from "./player.js";
import { usePlotly } from "./plotly.js";
import { unpack } from "./wire.js";

const DIGEST = 16; // scenery and ladder open with the scenery's digest, which the motion names too

/** @param {HTMLElement} node */
const load = (node) => new Promise((onload, onerror) => document.head.append(Object.assign(node, { onload, onerror })));
const beside = (/** @type {string} */ name) => new URL(name, import.meta.url).href;
await Promise.all([
  load(element("link", { rel: "stylesheet", href: beside("player.css") })),
  load(element("script", { src: beside("plotly.min.js") })),
]);
usePlotly(Reflect.get(window, "Plotly"));

/** @type {{scenery?: {digest: string, value: Scenery}, ladder?: {digest: string, value: Ladder}}} */
const parts = {};
/** @type {{player: Player, component: Component, motion: Motion, shown: boolean} | undefined} */
let live;

/** The player takes whatever height of the window the page's opening lines leave. */
const leads = new ResizeObserver(([{ contentRect }]) =>
  live?.player.root.style.setProperty("--above", `${Math.ceil(contentRect.height) + 50}px`),
);

/** @param {Component} component */
export const scenery = (component) => receive("scenery", component);

/** @param {Component} component */
export const ladder = (component) => receive("ladder", component);

/** @param {Component} component */
export function motion(component) {
  let player = live?.player;
  if (!player || !component.parentElement.contains(player.root)) {
    player?.destroy();
    player = new Player((changes) => live?.component.setTriggerValue("edit", changes));
    component.parentElement.append(player.root);
    leads.disconnect();
    document.querySelectorAll(".st-key-lead").forEach((lead) => leads.observe(lead));
  }
  live = { player, component, motion: unpack(component.data), shown: false };
  update();
  if (live.motion.unwritten) component.setTriggerValue("edit", {}); // see gdview/visit.py
  return () => player.destroy();
}

/**
 * @param {"scenery" | "ladder"} part
 * @param {Component} component
 */
function receive(part, { data }) {
  const digest = new TextDecoder().decode(data.subarray(0, DIGEST));
  if (parts[part]?.digest === digest) return;
  parts[part] = { digest, value: unpack(data.subarray(DIGEST)) };
  update();
}

function update() {
  if (!live || parts.scenery?.digest !== live.motion.scenery) return;
  if (!live.shown) live.player.show(parts.scenery.value, live.motion);
  live.shown = true;
  live.player.setLadder(parts.ladder?.digest === live.motion.scenery ? parts.ladder.value : undefined);
}
