/**
 * The player inside Streamlit. Its components come and go as Streamlit pleases, so all state is in this module.
 * @typedef {{data: any, parentElement: HTMLElement, setStateValue: Function}} Component
 */
import { element } from "./dom.js";
import { Session } from "./session.js";
import { Tab } from "./tab.js";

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
const session = Promise.all([ready, loading]).then(([tab, Player]) => new Session(tab, Player));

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
  addEventListener("click", closeSidebar);
  addEventListener("keydown", pressShortcut);
  announce(tab);
}

/** @param {Component} component */
export async function picture({ data, parentElement }) {
  (await session).picture(data, parentElement, document.querySelector(".st-key-lead"));
}

/** @param {Component} component */
export async function rest({ data }) {
  (await session).rest(data);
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
