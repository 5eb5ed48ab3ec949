/** @import {Point} from "./scene.js" @import {Theme} from "./theme.js" */

/**
 * Label a 3D frame's axes. Plotly's own labels tilt, shrink with distance and fall off a narrow panel.
 * @param {CanvasRenderingContext2D} context
 * @param {{title: {text: string}, tickvals: number[], ticktext: string[]}[]} axes
 * @param {(point: Point) => Point} project
 * @param {number[]} size
 * @param {Theme} theme
 */
export function labelAxes(context, axes, project, [width, height], theme) {
  const { family, size } = theme.font([width, height]);
  Object.assign(context, {
    textBaseline: "middle",
    lineJoin: "round",
    lineWidth: 2,
    strokeStyle: theme.colour("card"),
  });
  /** @type {number[][]} */
  const taken = [];
  const write = (/** @type {string} */ text, /** @type {Point} */ [x, y], title = false) => {
    context.font = `${title ? 600 : 400} ${size + Number(title)}px ${family}`;
    const across = context.measureText(text).width;
    const left = Math.max(3, Math.min(width - across - 3, x - across / 2));
    const middle = title ? Math.max(size, Math.min(height - size / 2 - 1, y)) : y;
    const crowded = taken.some(([l, r, m]) => left < r + 3 && left + across > l - 3 && Math.abs(middle - m) < size);
    if (crowded || x < -4 * size || x > width + 4 * size) return;
    taken.push([left, left + across, middle]);
    context.fillStyle = theme.colour(title ? "ink" : "muted");
    context.strokeText(text, left, middle);
    context.fillText(text, left, middle);
  };

  // The floor's axes go along its two nearer edges, and the height up its leftmost corner.
  const nearer = (/** @type {(side: number) => Point} */ edge) => (project(edge(1))[1] > project(edge(-1))[1] ? 1 : -1);
  const [ySide, xSide] = [nearer((side) => [0, side, -1]), nearer((side) => [side, 0, -1])];
  const corners = [
    [-1, -1],
    [-1, 1],
    [1, -1],
    [1, 1],
  ];
  const [corner] = corners.sort((a, b) => project([...a, -1])[0] - project([...b, -1])[0]);
  /** @type {((along: number, out: number) => Point)[]} */
  const edges = [
    (along, out) => [along, ySide * out, -1],
    (along, out) => [xSide * out, along, -1],
    (along) => [...corner, along],
  ];
  axes.forEach(({ title }, i) => {
    const [x, y] = project(i < 2 ? edges[i](0, 1.3) : edges[i](1, 1));
    write(title.text, [x, y + (i < 2 ? 1.1 : -1.2) * size], true);
  });
  for (const i of [2, 0, 1]) {
    axes[i].tickvals.forEach((along, tick) => {
      const [text, [x, y]] = [axes[i].ticktext[tick].replace(/^-/, "−"), project(edges[i](along, 1.1))];
      write(text, [i < 2 ? x : x - 0.3 * size * (text.length + 1), y]); // heights stand clear of the surface
    });
  }
}
