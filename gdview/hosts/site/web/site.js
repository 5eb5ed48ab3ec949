/** The site: it joins the address bar, the view, the player and Python. It knows nothing of any lesson. */
import { element, write } from "../../../player/web/dom.js";
import { Player } from "../../../player/web/player.js";
import { usePlotly } from "../../../player/web/plotly.js";
import { Session } from "../../../player/web/session.js";
import { Tab } from "../../../player/web/tab.js";
import { buildHeader } from "./header.js";
import { Python } from "./python.js";
import { View } from "./view.js";

const NO_WASM =
  "This browser has WebAssembly switched off, so only the opening examples play. Switch it on, or use a current Firefox, Chrome, Edge or Safari.";
const FAILED =
  "Python stopped, or could not be loaded. Check the connection and reload: your work is kept in this tab.";

/** @type {{root: string, front: string, course: {name: string, title: string, section: string}[], opens: string[]}} */
const { front, course, opens, ...site } = JSON.parse(document.body.dataset.site ?? "");
const root = new URL(site.root, location.href);
const [header, sidebar, main] = ["header", "aside", "main"].map(
  (tag) => /** @type {HTMLElement} */ (document.querySelector(tag)),
);
const sign = document.body.appendChild(element("p", { class: "gd-banner", role: "status" }));
const hasWasm = typeof WebAssembly === "object";
/** The page in the view, and whether Python has ever answered. */
let [shown, isLoaded] = ["", false];
/** @type {Promise<unknown>} */
let heard = Promise.resolve();

usePlotly(Reflect.get(window, "Plotly"));
const python = new Python(() => ({ page: tab.page, query: location.search.slice(1) }), hearInTurn);
const pages = [...new Set([front, ...course.map(({ name }) => name)])];
// Its first message may come before it has a name.
const tab = new Tab(pages, root, (messages) => queueMicrotask(() => ask({ messages })), "/");
const session = new Session(tab, Player);
const view = new View(main, sidebar, (key, value) => ask({ key, value }), linkTo, root);

buildHeader(header, course, linkTo);
addEventListener("popstate", () => arrive(true));
addEventListener("keydown", (event) => {
  const button = main.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key ?? "")}"]`);
  if (button instanceof HTMLElement && !event.ctrlKey && !event.metaKey) (event.preventDefault(), button.click());
});
arrive(true);

/** @param {Parameters<Python["request"]>[0]} [input] */
function ask(input) {
  python.request(input);
  document.body.ariaBusy = String(hasWasm);
  const isEdit = input?.key || input?.messages?.some((message) => "edit" in message || "command" in message);
  if (isEdit && !isLoaded && hasWasm) write(sign, "Starting Python. Your change is kept, and will apply in a moment…");
  if (isEdit) startPython();
}

/** Whether this is a second visit, by whether plotly's script had to be fetched. */
function isCached() {
  const entries = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"));
  return entries.some(({ name, transferSize }) => name.endsWith("plotly.min.js") && transferSize < 1000);
}

function startPython() {
  if (hasWasm) python.start();
  else write(sign, NO_WASM);
}

/**
 * @param {string} page
 * @param {string} label
 */
function linkTo(page, label) {
  const link = element("a", { href: tab.pathOf(page), "data-page": page }, label);
  link.onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (page === tab.page) return;
    history.pushState({}, "", link.href);
    arrive(false);
  };
  return link;
}

/** @param {boolean} byAddress whether the address says what to show, as it does not after the menu */
async function arrive(byAddress) {
  const { page } = tab;
  const isUntouched = byAddress ? !location.search : tab.isUntouched(page);
  const isNew = page !== shown;
  document.body.classList.remove("ui-settings");
  document.title = `${course.find(({ name }) => name === page)?.title} · Gradient Descent Lab`;
  for (const link of header.querySelectorAll("a")) link.ariaCurrent = link.dataset.page === page ? "page" : null;
  // While Python is loading, an address with other settings must not keep the last one's run on screen.
  if (isNew || !isLoaded) {
    shown = "";
    view.show([], true);
    session.close();
    scrollTo(0, 0);
  }
  ask();
  if (isCached()) startPython();
  if (isUntouched && opens.includes(page) && !shown) await showOpening(page).catch(reportError);
  else if (!isLoaded) write(sign, "Starting Python…");
  startPython(); // not sooner, so that a first visit's picture has the network to itself
}

/** The example that was worked out when the site was built. @param {string} page */
async function showOpening(page) {
  const file = (/** @type {string} */ kind) => fetch(new URL(`../../../python/${page}.${kind}`, import.meta.url));
  const bytes = async (/** @type {string} */ kind) => {
    const stream = (await file(kind)).body?.pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  };
  const [tree, picture] = await Promise.all([file("json").then((response) => response.json()), bytes("picture")]);
  if (shown || page !== tab.page) return;
  shown = page;
  view.show(tree.content, true);
  await session.showOpening(picture, view.slot, main.querySelector("[data-name=lead]"));
  bytes("rest").then((rest) => session.showOpeningLadder(rest), reportError);
}

/** Whatever follows a picture waits until that has been painted. @param {Parameters<typeof hear>[0]} news */
function hearInTurn(news) {
  const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  heard = heard.then(() => hear(news)).catch(reportError);
  if (news.kind === "picture" && !document.hidden) heard = heard.then(painted);
}

/** @param {{kind: string, page?: string, content?: any}} news */
function hear({ kind, page, content }) {
  if (kind === "failed")
    return (write(sign, FAILED), (document.body.ariaBusy = "false"), reportError(new Error(content)));
  if (kind === "progress")
    return write(sign, `Working: step ${content[0].toLocaleString("en")} of ${content[1].toLocaleString("en")}…`);
  if (kind === "rest") return session.rest(content);
  if (kind === "picture") {
    session.picture(content, view.slot, main.querySelector("[data-name=lead]"));
    return write(sign, "");
  }
  if (kind === "done") {
    document.body.ariaBusy = String(python.busy);
    return write(sign, "");
  }
  isLoaded = true;
  if (page !== tab.page || python.behind) return;
  shown = page;
  view.show(content, kind === "page");
}
