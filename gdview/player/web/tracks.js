/** Reading a track at a moment on the clock. @import {Channel, Numbers, Track} from "./scene.js" */

/**
 * Where `value` falls among ascending `values`, as an index with a fraction.
 * @param {ArrayLike<number>} values
 * @param {number} value
 */
export function locate(values, value) {
  let [low, high] = [0, values.length - 1];
  if (value >= values[high]) return high;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (values[middle] <= value) low = middle;
    else high = middle;
  }
  return low + Math.max(0, value - values[low]) / (values[high] - values[low]);
}

/**
 * A channel's values at a frame, which may lie between two.
 * @param {Track} track
 * @param {Channel} channel
 * @param {number} frame
 * @returns {Float64Array}
 */
export function sample(track, channel, frame) {
  if (typeof channel !== "string") return channel.data;
  const { data, shape } = track.channels[channel];
  const width = data.length / shape[0];
  const row = Math.min(Math.floor(frame), shape[0] - 1);
  const values = data.subarray(row * width, (row + 1) * width);
  const share = row + 1 < shape[0] ? frame - row : 0;
  return share ? values.map((value, i) => value * (1 - share) + data[(row + 1) * width + i] * share) : values;
}

/** @type {Map<string, Intl.NumberFormat>} */
const FORMATS = new Map();

/** @param {number} value */
export function numeral(value, digits = 4) {
  if (!Number.isFinite(value)) return "undefined";
  const size = Math.abs(value);
  const notation = size >= 1e6 || (size > 0 && size < 1e-4) ? "scientific" : "standard";
  const shown = notation === "standard" ? Math.max(digits, Math.ceil(Math.log10(size + 1))) : digits - 1;
  const format =
    FORMATS.get(notation + shown) ?? new Intl.NumberFormat("en", { notation, maximumSignificantDigits: shown });
  FORMATS.set(notation + shown, format);
  return format
    .format(value + 0)
    .replace("E", "e")
    .replace(/^-/, "−");
}

/**
 * Put a whole step's numbers into a template, as gdview/scene/records.py describes.
 * @param {string} text
 * @param {Track} track
 * @param {number} frame
 */
export function fill(text, track, frame) {
  return text.replace(/\{(\(?)(\w+)\)?(?::(\w+))?(?:\?([^}]*))?\}/g, (_, bracket, channel, digits, words) => {
    if (!(channel in track.channels)) return "…";
    const value = sample(track, channel, Math.floor(frame))[0];
    if (words) return words.split("|")[Math.sign(value) + 1] ?? "";
    const shown = digits in track.channels ? sample(track, digits, Math.floor(frame))[0] : Number(digits ?? 4);
    const written = numeral(value, shown);
    return bracket && value < 0 ? `(${written})` : written;
  });
}
