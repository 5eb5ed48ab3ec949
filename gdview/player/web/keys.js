/** @import {Player} from "./player.js" */
import { element } from "./dom.js";

const CONTROLS = "input, select, textarea, button, a, summary, canvas, [role=combobox], [role=tab], [role=slider]";
const SCROLLERS = "[role=group][tabindex], [role=dialog], [role=menu]";
const KEYS = [
  ["Space", "Play or pause"],
  ["← →", "Go back or forward a step"],
  ["Home, End", "Go to the start or the end"],
  ["Shift + arrows", "Turn the 3D view, as a drag does"],
  ["+ −", "Zoom it in or out"],
  ["0", "Put it back, as a double click does"],
  ["Page Down, Page Up", "Presenting: go on to the answers, or go back"],
  ["Esc", "Stop presenting"],
];

/**
 * Keys work wherever the focus is, unless the focused control has its own use for them.
 * @param {Player} player
 * @param {KeyboardEvent} event
 */
export function press({ root, camera, transport, presenter }, event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape" && root.querySelector(":popover-open")) return; // it closes that, and no more
  const control = /** @type {HTMLElement} */ (event.target).closest(`${CONTROLS}, ${SCROLLERS}`);
  const ours = control && root.contains(control);
  const free = !control || (ours && control.matches(event.key === " " ? "[type=range]" : "button, [aria-label=Step]"));
  if (presenter.press(event.key) || (free && (camera.press(event) || transport.press(event.key))))
    event.preventDefault();
}

/**
 * The list of keys.
 * @param {boolean} editable whether there is a sidebar
 */
export function keyList(editable) {
  const rows = KEYS.flatMap(([key, action]) => [element("dt", {}, key), element("dd", {}, action)]);
  const remark = element("p", {}, "Whatever a click on a picture sets can also be typed in the sidebar.");
  return [element("dl", {}, ...rows), ...(editable ? [remark] : [])];
}
