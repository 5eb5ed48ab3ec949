/** The course's own Markdown, with its formulas. A visitor's words never come this way. */
import { element } from "../../../player/web/dom.js";

const ASSETS = new URL("../../../", import.meta.url).href;
const marked = import(`${ASSETS}marked.esm.js`);
/** @type {Promise<any> | undefined} */
let katex;

function loadKatex() {
  document.head.append(element("link", { rel: "stylesheet", href: `${ASSETS}katex/katex.min.css` }));
  const script = document.head.appendChild(element("script", { src: `${ASSETS}katex/katex.min.js` }));
  return new Promise((resolve) => (script.onload = () => resolve(Reflect.get(window, "katex"))));
}

/**
 * @param {HTMLElement} node
 * @param {string} text
 * @param {boolean} inline
 */
export async function writeProse(node, text, inline = false) {
  if (node.dataset.text === text) return;
  node.dataset.text = text;
  /** @type {string[]} */
  const formulas = [];
  const source = text.replace(/\$([^$]+)\$/g, (_, tex) => `<span data-formula="${formulas.push(tex) - 1}"></span>`);
  const [{ parse, parseInline }, typesetter] = await Promise.all([marked, formulas.length && (katex ??= loadKatex())]);
  if (node.dataset.text !== text) return;
  node.innerHTML = (inline ? parseInline : parse)(source);
  node.querySelectorAll("[data-formula]").forEach((place, i) => typesetter.render(formulas[i], place));
}
