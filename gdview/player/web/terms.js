/** Terms that explain themselves on hover, focus or tap. Their meanings are in gdview/scene/glossary.py. */
import { element } from "./dom.js";

const tip = element("div", { class: "gd-tip", id: "gd-tip", role: "tooltip", popover: "manual" });
/** @type {Element | null | undefined} */
let explained;

/**
 * Text as nodes, with the first mention of each term marked.
 * @param {string} text
 * @param {{pattern: string, meanings: Record<string, string>}} glossary
 */
export function marked(text, { pattern, meanings }) {
  const seen = new Set();
  return text.split(new RegExp(pattern, "i")).map((part, i) => {
    const meaning = i % 2 ? meanings[part.toLowerCase()] : "";
    if (!meaning || seen.has(meaning)) return part;
    seen.add(meaning);
    return element("span", { class: "gd-term", tabindex: "0", "data-meaning": meaning }, part);
  });
}

/** @param {Element | null | undefined} term nothing hides the tip */
function explain(term) {
  explained?.removeAttribute("aria-describedby");
  if (tip.isConnected) tip.hidePopover();
  if (!(explained = term)) return;
  explained.setAttribute("aria-describedby", tip.id);
  // Beside the page's own text, from which it takes its type and its theme.
  (explained.closest(".stApp, main") ?? document.body).append(tip);
  tip.textContent = explained.getAttribute("data-meaning");
  tip.showPopover();
  const [word, { offsetWidth, offsetHeight }] = [explained.getBoundingClientRect(), tip];
  const top = word.bottom + offsetHeight < innerHeight ? word.bottom : word.top - offsetHeight;
  const left = Math.max(4, Math.min(innerWidth - offsetWidth - 4, word.left));
  tip.style.inset = `${top}px auto auto ${left}px`;
}

for (const type of ["pointerover", "focusin"]) {
  addEventListener(type, ({ target }) => {
    const term = target instanceof Element ? target.closest(".gd-term") : null;
    if (term !== explained && target !== tip) explain(term);
  });
}
addEventListener("keydown", ({ key }) => key === "Escape" && explain(null));
addEventListener("scroll", () => explain(explained?.matches(":focus") ? explained : null), true);
