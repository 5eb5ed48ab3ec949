/** Frames, and what lies outside or behind them. @import {Axis, Numbers, Point} from "./scene.js" */

const FAR = 1e12; // as good as infinite, and still safe to multiply

/**
 * Values along each axis -> a point in the frame.
 * @param {Axis[]} axes
 * @param {number[]} values
 * @returns {Point}
 */
export function place(axes, values) {
  const point = axes.map(({ low, high, log, whole }, i) => {
    if (log && whole) return (2 * Math.log1p(values[i])) / Math.log1p(high) - 1;
    if (log) return (2 * Math.log(Math.max(values[i], 1e-320) / low)) / Math.log(high / low) - 1;
    return (2 * (values[i] - low)) / (high - low) - 1;
  });
  return point.map((value) => Math.max(-FAR, Math.min(FAR, value)));
}

/** In 3D a path may rise above the surface's rim before it counts as gone. @param {number} axis */
const ceiling = (axis) => (axis === 2 ? 1.5 : 1.0001);
const FLOOR = -1.0001;

/** @param {Point} point */
export const inside = (point) => point.every((value, i) => value >= FLOOR && value <= ceiling(i));

/** @param {Point} point */
export const clamp = (point) => point.map((value, i) => Math.max(FLOOR, Math.min(ceiling(i), value)));

/**
 * @param {Point} from
 * @param {Point} to
 * @param {number} share
 */
export const between = (from, to, share) => from.map((value, i) => value + share * (to[i] - value));

/**
 * @param {Point} one
 * @param {Point} other
 */
export const dot = (one, other) => one.reduce((sum, value, i) => sum + value * other[i], 0);

/**
 * The part of a segment within the frame. In 3D this must come before projecting,
 * or a point behind the camera comes out mirrored.
 * @param {Point} from
 * @param {Point} to
 * @returns {[Point, Point] | null}
 */
export function clip(from, to) {
  if (inside(from) && inside(to)) return [from, to];
  let [enter, leave] = [0, 1];
  for (let i = 0; i < from.length; i++) {
    const [low, high] = [(FLOOR - from[i]) / (to[i] - from[i]), (ceiling(i) - from[i]) / (to[i] - from[i])];
    enter = Math.max(enter, Math.min(low, high));
    leave = Math.min(leave, Math.max(low, high));
  }
  return enter < leave ? [clamp(between(from, to, enter)), clamp(between(from, to, leave))] : null;
}

/**
 * Whether the line of sight from `point` to `eye` passes under the ground.
 * @param {Numbers} heights
 * @param {Point} point
 * @param {Point} eye
 */
export function behind({ data, shape: [size] }, point, eye) {
  const stride = 2 / size / Math.hypot(...eye.map((value, i) => value - point[i]));
  const [dx, dy, dz] = eye.map((value, i) => (value - point[i]) * stride);
  for (let n = 2; ; n++) {
    const [x, y, z] = [point[0] + n * dx, point[1] + n * dy, point[2] + n * dz];
    if (!(Math.abs(x) < 1 && Math.abs(y) < 1 && Math.abs(z) < 1)) return false;
    const cell = Math.round(((y + 1) * (size - 1)) / 2) * size + Math.round(((x + 1) * (size - 1)) / 2);
    if (data[cell] > z + 0.15) return true;
  }
}

/** @param {Numbers} mesh (rows, columns, 3) */
export function rowsOf({ data, shape: [length, width] }) {
  const point = (/** @type {number} */ index) => [...data.subarray(3 * index, 3 * index + 3)];
  return Array.from({ length }, (_, row) => Array.from({ length: width }, (_, i) => point(row * width + i)));
}
