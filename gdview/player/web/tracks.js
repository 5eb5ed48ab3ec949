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

const PLAIN = new Intl.NumberFormat("en", { maximumSignificantDigits: 4 });
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const POWER = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, notation: "scientific" });

/** @param {number} value */
export function numeral(value) {
  if (!Number.isFinite(value)) return "out of range";
  const size = Math.abs(value);
  const format = size >= 1e6 || (size > 0 && size < 1e-4) ? POWER : size >= 1000 ? WHOLE : PLAIN;
  return format
    .format(value + 0)
    .replace("E", "e")
    .replace(/^-/, "−");
}

/**
 * Put a whole step's numbers into text such as "loss {loss}". In "{(slope)}" a negative one gets brackets.
 * @param {string} text
 * @param {Track} track
 * @param {number} frame
 */
export function fill(text, track, frame) {
  return text.replace(/\{(\(?)(\w+)\)?\}/g, (_, bracket, channel) => {
    const value = sample(track, channel, Math.floor(frame))[0];
    return bracket && value < 0 ? `(${numeral(value)})` : numeral(value);
  });
}
