/** The cards as one canvas, for a picture or a video. @import {Theme} from "./theme.js" */
import { element } from "./dom.js";

const TEXT = ".gd-letter, strong, .gd-heading p, .gd-heading input, .gd-caption, .gd-legend p, td, th";
const MARGIN = 8;

/**
 * @param {HTMLElement} cards
 * @param {Theme} theme
 * @param {number} scale pixels for each CSS pixel
 * @returns {Promise<{canvas: HTMLCanvasElement, paint: (footer: string) => void}>} `paint` copies what is on screen
 */
export async function snapshot(cards, theme, scale) {
  const { fontSize, fontFamily } = getComputedStyle(cards);
  const size = [cards.offsetWidth + 2 * MARGIN, cards.offsetHeight + 2 * MARGIN + 1.4 * parseFloat(fontSize)];
  const [width, height] = size.map((length) => 2 * Math.ceil((length * scale) / 2)); // H.264 needs even sizes
  const canvas = Object.assign(element("canvas"), { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(scale, scale);
  context.textBaseline = "middle";

  const shown = (/** @type {string} */ selector) =>
    [...cards.querySelectorAll(selector)].filter((node) => node.checkVisibility({ visibilityProperty: true }));
  const box = (/** @type {Element} */ node) => {
    const [inner, outer] = [node.getBoundingClientRect(), cards.getBoundingClientRect()];
    return /** @type {const} */ ([inner.x - outer.x + MARGIN, inner.y - outer.y + MARGIN, inner.width, inner.height]);
  };
  const layers = await Promise.all(
    shown(".gd-still > *, .gd-marks").map(async (node) => ({ node, image: await drawable(node, scale) })),
  );

  /** @param {Element} node */
  function write(node) {
    const style = getComputedStyle(node);
    const [x, y, across, down] = box(node);
    const lineHeight = parseFloat(style.lineHeight) || 1.2 * parseFloat(style.fontSize);
    context.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    context.fillStyle = node.matches(".gd-letter") ? style.backgroundColor : style.color;
    const text = node instanceof HTMLInputElement ? `rate ${node.value}` : (node.textContent ?? "");
    const lines = node.matches("p") ? wrapped(context, text, across) : [text];
    lines.forEach((line, i) =>
      context.fillText(line, x, y + (node.matches("p") ? (i + 0.5) * lineHeight : down / 2), across),
    );
  }

  return {
    canvas,
    paint(footer) {
      Object.assign(context, { fillStyle: theme.colour("card"), strokeStyle: theme.colour("edge") });
      context.fillRect(0, 0, width, height);
      for (const card of shown(".gd-card, .gd-shared")) context.strokeRect(...box(card));
      for (const { node, image } of layers) context.drawImage(image, ...box(node));
      shown(TEXT).forEach(write);
      Object.assign(context, { font: `${fontSize} ${fontFamily}`, fillStyle: theme.colour("muted") });
      context.fillText(footer, MARGIN, size[1] - 0.9 * parseFloat(fontSize));
    },
  };
}

/**
 * A canvas as it is, or an SVG as pixels, which are quicker to copy on every frame.
 * @param {Element} node
 * @param {number} scale
 */
async function drawable(node, scale) {
  if (node instanceof HTMLCanvasElement) return node;
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(node))}`;
  await image.decode();
  const canvas = Object.assign(element("canvas"), { width: image.width * scale, height: image.height * scale });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} text
 * @param {number} width
 */
function wrapped(context, text, width) {
  const lines = [""];
  for (const word of text.split(" ")) {
    if (context.measureText(lines[lines.length - 1] + word).width > width) lines.push("");
    lines[lines.length - 1] += `${word} `;
  }
  return lines;
}
