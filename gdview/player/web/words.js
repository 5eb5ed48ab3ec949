/**
 * The pictures in words, for those who cannot see them.
 * @import {Axis, Mark, Panel, Still, Track} from "./scene.js"
 */
import { element, letter } from "./dom.js";
import { fill, locate, numeral, sample } from "./tracks.js";

const QUIET_MS = 700; // longer than the pauses within a drag, or between repeats of a key

/**
 * @param {Track} track
 * @param {number} i
 */
const title = ({ name, rate }, i) => `${name || `Run ${letter(i)}`}${rate && `, rate ${rate}`}`;

/** @param {Track} track */
const verdict = ({ heading, reason }) => heading && `${heading}. ${reason}`;

/**
 * A panel's text alternative: its axes, what is written on it, and where each of its runs has got to.
 * @param {Panel} panel
 * @param {Still} still
 * @param {Track[]} tracks
 * @param {number} time
 * @param {string} unit what the clock counts
 */
export function describe({ name, marks, main, caption, result, summary }, { axes, figure }, tracks, time, unit) {
  const titles = axes.map((axis) => axis.title);
  const moving = caption.includes("{");
  /** @type {{text: string, xref?: string}[]} */
  const notes = figure.layout.annotations ?? [];
  const landmarks = notes.filter(({ text, xref }) => !xref && /\d/.test(text)); // an axis's title has an xref
  const own = marks.filter((mark) => !mark.colour);
  const runs = [...new Set(own.map((mark) => mark.track))].flatMap((i) => {
    const track = tracks[i];
    const frame = Math.floor(locate(track.channels.step.data, time));
    const read = own.filter((mark) => mark.track === i).map((mark) => reading(mark, axes, track, frame));
    const state = fill(result || (moving ? caption : ""), track, frame).replace(/ {2,}/g, ", ") || read.find(Boolean);
    const moment = state ? `, at ${unit} ${numeral(track.channels.step.data[frame], 7)}: ${state}` : "";
    return [title(track, i) + moment, main || !state ? verdict(track) : ""];
  });
  const frame = `${name}: ${titles.pop()} against ${titles.join(" and ")}`;
  return sentences([frame, moving ? "" : caption, summary, ...landmarks.map((note) => note.text), ...runs]);
}

/**
 * Where a ball or a curve ends, or a line begins and ends. A ball's height is left out: it is lifted to be seen.
 * @param {Mark} mark
 * @param {Axis[]} axes
 * @param {Track} track
 * @param {number} frame
 */
function reading({ kind, at }, axes, track, frame) {
  if (at.some((channel) => typeof channel === "string" && !(channel in track.channels))) return "";
  const parts = at.slice(0, 2).flatMap((channel, i) => {
    const values = sample(track, channel, frame);
    const [first, last] = [values[0], values[values.length - 1]].map((value) => numeral(value));
    return channel === "step" ? [] : `${axes[i].title} ${kind === "line" ? `from ${first} to ${last}` : first}`;
  });
  return ["trail", "curve", "line"].includes(kind) ? parts.join(", ") : "";
}

/** @param {string[]} parts */
const sentences = (parts) =>
  parts
    .filter(Boolean)
    .map((part) => part.trim().replace(/[^.?…]$/, "$&."))
    .join(" ");

/** Tells a screen reader of verdicts that have changed, once they have stopped changing. */
export class Announcer {
  node = element("div", { class: "gd-unseen", role: "status" });
  /** @type {string[] | undefined} */
  #told;
  #timer = 0;

  /** @param {Track[]} tracks */
  tell(tracks) {
    const verdicts = tracks.map((track, i) => track.heading && `${title(track, i)}: ${verdict(track)}`);
    const told = (this.#told ??= verdicts); // the first are part of the page, not news
    const news = verdicts.filter((words, i) => words !== told[i]);
    clearTimeout(this.#timer);
    if (!news.length) return;
    this.node.textContent = "";
    if (!verdicts.some(Boolean)) this.#told = verdicts; // kept back, so all are news when revealed
    this.#timer = setTimeout(() => {
      this.#told = verdicts;
      this.node.textContent = sentences(news);
    }, QUIET_MS);
  }
}
