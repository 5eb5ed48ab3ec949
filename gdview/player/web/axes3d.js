/**
 * What is drawn over a surface to show its shape and its axes.
 * @import {Axis, Point, View} from "./scene.js"
 * @import {Theme} from "./theme.js"
 */

const WIRES = 12; // at most, in each direction

/**
 * A net of lines that follows the surface.
 * @param {CanvasRenderingContext2D} context
 * @param {Point[][]} mesh rows of points, of which a hole's have no height
 * @param {View} view
 * @param {Theme} theme
 */
export function drawWires(context, mesh, view, theme) {
  const columns = mesh[0].map((_, i) => mesh.map((row) => row[i]));
  Object.assign(context, {
    strokeStyle: theme.colour("ground-line"),
    lineWidth: 0.8,
    lineJoin: "round",
    lineCap: "round",
  });
  for (const lines of [mesh, columns]) {
    const every = Math.ceil((lines.length - 1) / WIRES);
    for (let i = 0; i < lines.length; i += every) {
      let down = false;
      context.beginPath();
      for (const point of lines[i]) {
        const [x, y] = view.project(point);
        const visible = Number.isFinite(y) && !view.hidden(point);
        if (visible) context[down ? "lineTo" : "moveTo"](x, y);
        down = visible;
      }
      context.stroke();
    }
  }
}

/**
 * Three named lines in a corner, which turn with the surface. They have no ticks: the contours have those.
 * @param {CanvasRenderingContext2D} context
 * @param {Axis[]} axes
 * @param {View} view
 * @param {number[]} size
 * @param {Theme} theme
 */
export function drawCompass(context, axes, view, [width, height], theme) {
  const { family, size } = theme.font([width, height]);
  const origin = view.project([0, 0, 0]);
  const [left, bottom] = [3.2 * size, height - 2.6 * size];
  const ways = axes.map((_, axis) => view.project([0, 1, 2].map((i) => Number(i === axis))));
  const longest = Math.max(...ways.map(([x, y]) => Math.hypot(x - origin[0], y - origin[1])));
  Object.assign(context, { font: `600 ${size + 1}px ${family}`, textBaseline: "middle", lineCap: "round" });
  axes.forEach(({ title }, axis) => {
    const [dx, dy] = ways[axis].map((value, i) => value - origin[i]);
    const [length, angle] = [axis < 2 ? (1.7 * size * Math.hypot(dx, dy)) / longest : 2 * size, Math.atan2(dy, dx)];
    const out = (/** @type {number} */ distance, turn = 0) =>
      /** @type {[number, number]} */ ([
        left + distance * Math.cos(angle + turn),
        bottom + distance * Math.sin(angle + turn),
      ]);
    Object.assign(context, { strokeStyle: theme.colour("muted"), fillStyle: theme.colour("muted"), lineWidth: 1.2 });
    context.stroke(
      new Path2D(
        `M${left},${bottom} L${out(length)} M${out(length - 4, 0.18)} L${out(length)} L${out(length - 4, -0.18)}`,
      ),
    );
    // A parameter goes by its symbol. The height keeps its whole title, which may say that it is a logarithm.
    const text = axis < 2 ? title.slice(title.lastIndexOf(" ") + 1) : title;
    const [x, y] = out(length + 0.7 * size);
    const start = Math.max(4, x - context.measureText(text).width / 2);
    Object.assign(context, { strokeStyle: theme.colour("card"), lineWidth: 3 }).strokeText(text, start, y);
    context.fillText(text, start, y);
  });
}
