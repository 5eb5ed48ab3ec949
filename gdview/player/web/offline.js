/**
 * The player in a page of its own, which gdview/player/page.py writes. There is no Python to send edits to.
 * A notebook may hold many such pages in frames, so each does nothing until it is in view.
 */
import { element } from "./dom.js";
import { Player } from "./player.js";
import { contexts, usePlotly } from "./plotly.js";
import { unpack } from "./wire.js";

/** The page's own way to read an element that holds gzipped bytes. @type {(id: string) => Promise<Response>} */
const unzipped = Reflect.get(window, "unzipped");

async function start() {
  const [plotly, lesson] = await Promise.all([unzipped("plotly"), unzipped("lesson")]);
  document.head.append(element("script", {}, await plotly.text()));
  usePlotly(Reflect.get(window, "Plotly"));
  const { scenery, motion, ladder } = unpack(new Uint8Array(await lesson.arrayBuffer()));
  const player = new Player(null);
  document.querySelector("main")?.append(player.root);
  player.show(scenery, motion);
  player.setLadder(ladder ? { ...ladder, dials: null } : undefined);
}

/**
 * A tab gets about 16 WebGL contexts, so a page gives its own up while it is out of view. Its pictures are
 * copies and stay as they are. The player hears of the loss, and draws afresh, only once it is back in view.
 */
function drawOnlyInView() {
  let [isInView, isStarted, isLost] = [false, false, false];
  contexts.addEventListener("lost", (event) => {
    isLost = !isInView;
    if (isLost) event.stopImmediatePropagation();
  });
  new IntersectionObserver((entries) => {
    isInView = entries[entries.length - 1].isIntersecting;
    if (isInView) followHostTheme();
    if (!isInView) releaseContexts();
    else if (!isStarted) start().catch(reportError);
    else if (isLost) contexts.dispatchEvent(new Event("lost"));
    isStarted ||= isInView;
  }).observe(document.documentElement);
}

function releaseContexts() {
  for (const canvas of document.querySelectorAll(".gd-backstage .gl-container canvas"))
    if (canvas instanceof HTMLCanvasElement)
      canvas.getContext("webgl")?.getExtension("WEBGL_lose_context")?.loseContext();
}

/** A notebook's theme need not be the system's. Pale text around the frame means a dark one. */
function followHostTheme() {
  if (!frameElement) return;
  const [red] = getComputedStyle(frameElement).color.match(/\d+/) ?? [];
  document.documentElement.style.colorScheme = Number(red) > 127 ? "dark" : "light";
}

/** The player is taller in a narrow frame. Where the host keeps its frame from us, that scrolls instead. */
function fitFrame() {
  const frame = /** @type {HTMLElement | null} */ (frameElement);
  new ResizeObserver(() => {
    if (frame && document.querySelector(".gd-stage:not(:empty)"))
      frame.style.height = `${document.body.offsetHeight + 1}px`;
  }).observe(document.body);
}

if (window === parent) start().catch(reportError);
else {
  document.body.classList.add("framed");
  fitFrame();
  drawOnlyInView();
}
