/**
 * The player inside Streamlit. Its components come and go as Streamlit pleases, so all state is in this module.
 * @import {Player} from "./player.js"
 * @import {Ladder} from "./scene.js"
 * @typedef {{data: any, parentElement: HTMLElement, setStateValue: Function}} Component
 */
import { element } from "./dom.js";
import { Tab } from "./tab.js";
import { Receiver } from "./wire.js";

const MOST_MEGABYTES = 50; // .streamlit/config.toml's maxUploadSize

/** @param {HTMLElement} node */
const load = (node) => new Promise((onload, onerror) => document.head.append(Object.assign(node, { onload, onerror })));
const beside = (/** @type {string} */ name) => new URL(name, import.meta.url).href;
const loading = Promise.all([
  import("./player.js"),
  import("./plotly.js"),
  load(element("link", { rel: "stylesheet", href: beside("player.css") })),
  load(element("script", { src: beside("plotly.min.js") })),
]).then(([{ Player }, { usePlotly }]) => (usePlotly(Reflect.get(window, "Plotly")), Player));

/** @type {Component} */
let listener;
/** @type {(tab: Tab) => void} */
let announce;
/** @type {Promise<Tab>} */
const ready = new Promise((resolve) => (announce = resolve));
const receivers = { picture: new Receiver(), rest: new Receiver() };
/** The player, and the page whose settings it edits. @type {{player: Player, page: string} | undefined} */
let live;
let shownScenery = "";
/** @type {{scenery: string, spec: Ladder} | undefined} */
let ladder;
/** @type {Element | null} */
let focused = null;

/** The player takes whatever height of the window the page's opening lines leave. */
const leads = new ResizeObserver(([{ contentRect }]) =>
  live?.player.root.style.setProperty("--above", `${Math.ceil(contentRect.height)}px + 3.35rem`),
);

/** @param {Component} component */
export function listen(component) {
  const first = !listener;
  listener = component;
  if (!first) return;
  const root = new URL("../..", import.meta.url);
  const tab = new Tab(component.data.pages, root, (messages) => listener.setStateValue("messages", messages));
  watchConnection(tab);
  shareTheme(tab);
  for (const type of ["change", "drop"]) addEventListener(type, explainLargeFile, true);
  addEventListener("focusin", () => (focused = document.activeElement));
  addEventListener("pointerdown", () => (focused = null), true);
  addEventListener("click", closeSidebar);
  addEventListener("keydown", pressShortcut);
  announce(tab);
}

/** @param {Component} component */
export async function picture({ data, parentElement }) {
  const [tab, Player] = await Promise.all([ready, loading]);
  const { reply, parts } = receivers.picture.open(data);
  const isCurrent = tab.acknowledge(reply) && reply.page === tab.page;
  if (isCurrent && !parts) tab.send({ resend: true });
  if (isCurrent) tab.showAddress(reply);
  if (isCurrent && parts) {
    const [page, was] = [reply.edits, live];
    if (!live || live.page !== page)
      live = {
        page,
        player: new Player(
          (edit) => tab.send({ page, edit }),
          (command) => tab.send({ command }),
        ),
      };
    if (was !== live) was?.player.destroy();
    live.player.show(parts.scenery, parts.motion);
    shownScenery = reply.scenery;
    showLadder();
  }
  if (live && live.page === reply.edits && parentElement.isConnected) attach(live.player, parentElement);
}

/** What can wait until the picture has gone: the slider's ladder, and what the tab keeps. @param {Component} component */
export async function rest({ data }) {
  const [tab] = await Promise.all([ready, loading]);
  const { reply, parts } = receivers.rest.open(data);
  const isCurrent = tab.acknowledge(reply);
  if (isCurrent) tab.keep(reply);
  tab.take(reply);
  if (!isCurrent) return;
  if (!parts) return tab.send({ resend: true });
  ladder = { scenery: reply.scenery, spec: parts.ladder };
  showLadder();
}

/** The picture and the ladder arrive in either order. */
function showLadder() {
  live?.player.setLadder(ladder?.scenery === shownScenery ? ladder.spec : undefined);
}

/**
 * @param {Player} player
 * @param {HTMLElement} parent
 */
function attach({ root }, parent) {
  if (parent.contains(root)) return;
  parent.append(root);
  if (focused instanceof HTMLElement && root.contains(focused)) focused.focus({ preventScroll: true });
  leads.disconnect();
  document.querySelectorAll(".st-key-lead").forEach((lead) => leads.observe(lead));
}

/** @param {Tab} tab */
function watchConnection(tab) {
  const app = /** @type {HTMLElement} */ (document.querySelector(".stApp"));
  const words = "The server is not answering. Your work is safe in this tab, and edits will apply when it is back.";
  const banner = element("p", { class: "gd-banner", role: "alert" }, words);
  new MutationObserver(() => {
    const connected = app.dataset.testConnectionState === "CONNECTED";
    tab.setConnected(connected);
    if (connected) banner.remove();
    else app.append(banner);
  }).observe(app, { attributeFilter: ["data-test-connection-state"] });
}

/** Streamlit notes light or dark under the path that the tab was opened at, so give every page the same. @param {Tab} tab */
function shareTheme(tab) {
  const keyOf = (/** @type {string} */ path) => `stActiveTheme-${path}-v2`;
  const own = keyOf(new URL(performance.getEntriesByType("navigation")[0].name).pathname);
  const copy = () => {
    const theme = localStorage.getItem(own);
    if (theme) for (const page of tab.pages) localStorage.setItem(keyOf(tab.pathOf(page)), theme);
  };
  try {
    copy();
    for (const type of ["pagehide", "blur"]) addEventListener(type, copy);
  } catch {
    // Storage is blocked, so Streamlit remembers no choice either.
  }
}

/** Streamlit's own shortcuts are deaf while a slider has the focus. @param {KeyboardEvent} event */
function pressShortcut(event) {
  const button = document.querySelector(`.st-key-shortcut-${CSS.escape(event.key ?? "")} button`);
  if (!(button instanceof HTMLElement) || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  button.click();
}

/** On a phone the menu of pages is in the sidebar, which would stay open over the page that was chosen. @param {Event} event */
function closeSidebar({ target }) {
  if (target instanceof Element && target.closest("[data-testid=stSidebarNavLink]"))
    /** @type {HTMLElement | null} */ (document.querySelector("[data-testid=stSidebarCollapseButton] button"))?.click();
}

/** Streamlit refuses a file that is too large with no more than a red chip. @param {Event} event */
function explainLargeFile(event) {
  const target = /** @type {HTMLInputElement} */ (event.target);
  const [file] = (event instanceof DragEvent ? event.dataTransfer?.files : target.files) ?? [];
  const notice = target.closest?.(".stElementContainer")?.nextElementSibling?.querySelector(".gd-too-large");
  if (!file || !notice) return;
  const words = `This file is ${Math.ceil(file.size / 1e6)} MB, and the limit is ${MOST_MEGABYTES} MB.`;
  notice.textContent = file.size > MOST_MEGABYTES * 1e6 ? words : "";
}
