/**
 * Drawing stills. This is the only file that knows plotly, and it reads private parts of it
 * (`_fullLayout`, `glplot`), which is why plotly's version is pinned and a browser test checks the result.
 *
 * Plotly draws off screen, once per figure, and panels get copies: turning three linked surfaces
 * then costs one render, and no pointer ever reaches plotly's slow hover code.
 * @import {Camera} from "./camera.js"
 * @import {Numbers, Point, Still, View} from "./scene.js"
 * @import {Theme} from "./theme.js"
 */
import { drawCompass, drawWires } from "./axes3d.js";
import { element, fitted } from "./dom.js";
import { behind, rowsOf } from "./geometry.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, plotGlPixelRatio: 2 };

/** @type {any} */
let Plotly;
const backstage = element("div", { class: "gd-backstage", inert: "" });
/** Browsers allow few WebGL contexts, so these last as long as the tab. @type {any[]} */
const solids = [];
/** @type {boolean | undefined} */
let webgl;

/** Fires "lost" when the browser takes a WebGL context away, as it may to save memory or when a laptop wakes. */
export const contexts = new EventTarget();

/** @param {unknown} library */
export function usePlotly(library) {
  Plotly = library;
  document.body.append(backstage);
}

/** Without WebGL plotly draws nothing and reports no error. */
export const hasWebGL = () => (webgl ??= Boolean(element("canvas").getContext("webgl")));

/**
 * @param {Still} still
 * @param {number[]} size
 * @param {Theme} theme
 * @param {boolean} captioned whether to leave room at the top
 * @returns {Promise<View>}
 */
export async function drawFlat({ figure }, [width, height], theme, captioned) {
  const font = theme.font([width, height]);
  const axis = { gridcolor: "grid", zeroline: false, automargin: true, constrain: "domain", minexponent: 3 };
  const { xaxis, yaxis } = figure.layout;
  const ticks = (/** @type {number} */ length) => Math.max(4, Math.min(9, Math.round(length / (4 * font.size))));
  const text = folded(xaxis.title.text, (width - 40) / (0.45 * font.size));
  const layout = {
    ...common(width, height, theme),
    ...figure.layout,
    margin: { l: 8, r: 12, t: (captioned ? 3.6 : 1.5) * font.size, b: 8 },
    xaxis: { ...axis, nticks: ticks(width), ...xaxis, title: { ...xaxis.title, text, font: { size: font.size } } },
    yaxis: { ...axis, nticks: ticks(height), ticklabelstandoff: 3, ...yaxis },
  };
  // Dots grow with the type, on a large screen.
  const data = figure.data.map(({ marker, ...trace }) =>
    marker ? { ...trace, marker: { ...marker, size: (marker.size * font.size) / 11 } } : trace,
  );
  /** @type {any} */
  const plot = backstage.appendChild(element("div"));
  await Plotly.newPlot(plot, resolve(data, theme), resolve(layout, theme), { ...CONFIG, staticPlot: true });
  const { xaxis: x, yaxis: y } = plot._fullLayout;
  const [left, across, top, down] = [x._offset, x._length, y._offset, y._length];
  await flatten(plot.querySelector(".scatterlayer"), width, height);
  /** @type {Node[]} */
  const layers = [...plot.querySelectorAll(".main-svg")].map((layer) => layer.cloneNode(true));
  Plotly.purge(plot);
  plot.remove();
  return {
    project: ([u, v]) => [left + ((1 + u) * across) / 2, top + ((1 - v) * down) / 2],
    hidden: () => false,
    paint: (target) => target.replaceChildren(...layers.map((layer) => layer.cloneNode(true))),
  };
}

/**
 * A title on two lines, if it has more letters than there is room for.
 * @param {string} text
 * @param {number} room
 */
function folded(text, room) {
  const space = text.length > room ? text.lastIndexOf(" ", 0.6 * text.length) : -1;
  return space < 0 ? text : `${text.slice(0, space)} <br>${text.slice(space + 1)}`;
}

/**
 * Put a picture in place of a crowd of points. As elements, they would cost every frame of the page some milliseconds.
 * @param {Element | null} group
 * @param {number} width
 * @param {number} height
 */
async function flatten(group, width, height) {
  if (!group || group.querySelectorAll(".point").length < 100) return;
  const svg = `<svg xmlns="${group.namespaceURI}" width="${width}" height="${height}">${group.innerHTML}</svg>`;
  const href = `data:image/svg+xml,${encodeURIComponent(svg)}`;
  await Object.assign(new Image(), { src: href }).decode();
  const image = document.createElementNS(group.namespaceURI, "image");
  for (const [name, value] of Object.entries({ href, width, height })) image.setAttribute(name, String(value));
  group.replaceChildren(image);
}

/**
 * @param {Still} still
 * @param {number[]} size
 * @param {Theme} theme
 * @param {Camera} camera
 * @param {number} slot which WebGL context to use
 * @returns {Promise<() => View>} renders from wherever the camera is by then
 */
export async function drawSolid({ figure, heights, axes, mesh }, [width, height], theme, camera, slot) {
  const plot = (solids[slot] ??= stageFor(slot));
  const scene = { ...figure.layout.scene, aspectmode: "manual", hovermode: false, bgcolor: "card" };
  for (const name of ["xaxis", "yaxis", "zaxis"]) scene[name] = { range: [-1, 1], visible: false };
  const layout = { ...common(width, height, theme), margin: { l: 0, r: 0, t: 0, b: 0 }, scene };
  await Plotly.react(plot, resolve(figure.data, theme), resolve(layout, theme), CONFIG);

  const picture = element("canvas");
  const { glplot, dataScale } = plot._fullLayout.scene._scene;
  glplot.oncontextloss = null; // see stageFor
  const [lengths, em] = [[..."xyz"].map((name) => scene.aspectratio[name]), theme.font([width, height]).size];
  const rows = rowsOf(/** @type {Numbers} */ (mesh));
  const known = rows.flat().filter((point) => Number.isFinite(point[2]));
  const inSpace = known.map((point) => point.map((value, i) => (value * lengths[i]) / 2));
  return () => {
    const { eye, centre, lens } = camera.framing(inSpace, [width, height], [2.4 * em, 0.6 * em, 2.6 * em]);
    glplot.fovy = lens;
    // Left to tick, plotly's camera would trail ours, and render each move again for a hover that never comes.
    const { view: moves } = Object.assign(glplot.camera, { tick: () => false });
    const now = moves.lastT() + 1;
    moves.lookAt(now, eye, centre, [0, 0, 1]);
    moves.recalcMatrix(now);
    moves.flush(now);
    glplot.redraw();
    const { model, view, projection } = glplot.cameraParams;
    const matrix = [projection, view, model]
      .map((values) => new DOMMatrix([...values]))
      .reduce((a, b) => a.multiply(b));
    const m = matrix.scale(...dataScale).toFloat64Array();
    const eyeInFrame = eye.map((value, i) => (2 * value) / lengths[i]);
    const project = (/** @type {Point} */ [x, y, z]) => {
      const row = (/** @type {number} */ i) => m[i] * x + m[i + 4] * y + m[i + 8] * z + m[i + 12];
      return [((1 + row(0) / row(3)) * width) / 2, ((1 - row(1) / row(3)) * height) / 2];
    };
    // The WebGL canvas is only good until this task ends, and reading it is slow: read it once.
    const context = fitted(picture, [width, height]);
    context.drawImage(glplot.canvas, 0, 0, width, height);
    /** @type {WeakMap<Point, boolean>} */
    const sights = new WeakMap();
    /** @type {View} */
    const seen = {
      project,
      hidden(point) {
        if (heights && !sights.has(point)) sights.set(point, behind(heights, point, eyeInFrame));
        return sights.get(point) ?? false;
      },
      paint(target) {
        const canvas = target.querySelector("canvas") ?? element("canvas");
        if (!canvas.isConnected) target.replaceChildren(canvas);
        fitted(canvas, [width, height]).drawImage(picture, 0, 0, width, height);
      },
    };
    drawWires(context, rows, seen, theme);
    drawCompass(context, axes, seen, [width, height], theme);
    return seen;
  };
}

/** @param {number} slot */
function stageFor(slot) {
  const plot = backstage.appendChild(element("div"));
  const replace = (/** @type {Event} */ event) => {
    event.stopPropagation(); // plotly would wait for the same context to come back
    solids[slot] = undefined;
    Plotly.purge(plot);
    plot.remove();
    contexts.dispatchEvent(new Event("lost"));
  };
  plot.addEventListener("webglcontextlost", replace, { capture: true, once: true });
  return plot;
}

/**
 * @param {number} width
 * @param {number} height
 * @param {Theme} theme
 */
function common(width, height, theme) {
  const font = { ...theme.font([width, height]), color: "muted" };
  return { width, height, font, showlegend: false, paper_bgcolor: "transparent", plot_bgcolor: "transparent" };
}

/**
 * Turn colour names into colours, and arrays into what plotly takes.
 * @param {any} value
 * @param {Theme} theme
 * @returns {any}
 */
function resolve(value, theme, key = "") {
  if (typeof value === "string") return key.includes("color") ? theme.colour(value) : value;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => resolve(item, theme, key));
  if (value.data instanceof Float64Array) {
    const [length, width] = value.shape;
    return width ? Array.from({ length }, (_, i) => value.data.subarray(i * width, (i + 1) * width)) : value.data;
  }
  return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, resolve(item, theme, name)]));
}
