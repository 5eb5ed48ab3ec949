/** @import {Player} from "./player.js" */

/**
 * Keys work wherever the focus is, unless the focused control has its own use for them.
 * @param {Player} player
 * @param {KeyboardEvent} event
 */
export function press({ root, camera, transport, presenter }, event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const target = /** @type {HTMLElement} */ (event.target);
  const control = target.closest("input, select, textarea, button, a, summary, canvas, [role=combobox], [role=tab]");
  const ours = control && root.contains(control);
  const free = !control || (ours && control.matches(event.key === " " ? "[type=range]" : "button, [aria-label=Step]"));
  if (presenter.press(event.key) || (free && (camera.press(event) || transport.press(event.key))))
    event.preventDefault();
}
