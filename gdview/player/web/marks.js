/**
 * How each kind of mark is drawn. gdview/scene/records.py says what they are for.
 * @import {Pen} from "./pen.js"
 * @import {Axis, Mark, Point, Track} from "./scene.js"
 */
import { between, clamp, clip, inside, place } from "./geometry.js";
import { drawGraph } from "./graph.js";
import { squared, zeroLine } from "./grids.js";
import { fill, sample } from "./tracks.js";

const RECENT = 12; // steps of a trail drawn boldly: a bouncing run would otherwise fill into a wedge
const HIDDEN = 0.35; // the strength of whatever lies behind the surface

/** How far each trace has been taken. @type {WeakMap<Mark, number[]>} */
const traced = new WeakMap();

/** One mark of one track, with the places that it has worked out so far. */
export class Drawing {
  /** @type {Point[]} */
  #path = [];

  /**
   * @param {Mark} mark
   * @param {Track} track
   * @param {Axis[]} axes
   */
  constructor(mark, track, axes) {
    this.mark = mark;
    this.track = track;
    this.axes = axes;
  }

  /** The frame to show: a whole one for what must not glide through places where the run never was. @param {number} frame */
  held(frame) {
    const jumps = this.track.channels.jumps?.data[Math.floor(frame)];
    return this.mark.hold || jumps ? Math.floor(frame) : frame;
  }

  /** @param {number} frame */
  points(frame, at = this.mark.at) {
    const columns = at.map((channel) => sample(this.track, channel, this.held(frame)));
    return Array.from(columns[0], (_, i) =>
      place(
        this.axes,
        columns.map((column) => column[i]),
      ),
    );
  }

  /** Every whole step so far, then the moving end. @param {number} frame */
  pathTo(frame) {
    const [path, whole] = [this.#path, Math.floor(frame)];
    while (path.length <= Math.ceil(frame)) path.push(this.points(path.length)[0]);
    const soFar = path.slice(0, whole + 1);
    if (frame > whole) soFar.push(between(path[whole], path[whole + 1], frame - whole));
    return soFar;
  }

  /** Each point, and the point straight above or below it on the line `to`. @param {number} frame */
  drops(frame) {
    const [from, to] = this.points(frame, this.mark.to);
    const height = (/** @type {number} */ x) => between(from, to, (x - from[0]) / (to[0] - from[0]))[1];
    return this.points(frame).map((point) => [point, [point[0], height(point[0])]]);
  }

  /** The values in a grid of bytes, which may lie between two frames. @param {number} frame */
  grid(frame) {
    const held = this.held(frame);
    const [from, to] = [Math.floor(held), Math.ceil(held)].map((row) =>
      squared(sample(this.track, this.mark.at[0], row)),
    );
    return from.map((value, i) => value + (held % 1) * (to[i] - value));
  }

  /** @param {number} frame */
  label(frame) {
    return fill(this.mark.label, this.track, frame);
  }
}

/** @type {Record<Mark["kind"], (pen: Pen, drawing: Drawing, frame: number) => void>} */
export const MARKS = {
  trail(pen, drawing, frame) {
    const path = drawing.pathTo(frame);
    const [ball] = drawing.points(frame); // in a jump it waits, while the trail reaches out to where it will land
    const strength = (/** @type {Point} */ point) => (pen.view.hidden(point) ? HIDDEN : 1);
    const firstRecent = Math.max(0, path.length - 1 - RECENT);
    const steps = spaced(pen, path.slice(0, Math.floor(frame) + 1).filter(inside));
    for (const [points, alpha] of stretches(path.slice(0, firstRecent + 1), strength)) {
      const bounces = Math.max(1, length(points.filter(inside)) / 3);
      pen.stroke(points, bounces > 1 ? 1 : 2, alpha * Math.max(0.12, 0.8 / Math.sqrt(bounces)));
    }
    for (let i = firstRecent + 1; i < path.length; i++) {
      const middle = clamp(between(path[i - 1], path[i], 0.5));
      const fade = Math.min(1, length([path[i - 1], path[i]])) * ((path.length - 1 - i) / RECENT);
      pen.stroke([path[i - 1], path[i]], 2, (1 - 0.8 * fade) * strength(middle));
    }
    // A long scribble's dots would bury the other runs.
    const faint = steps.length > 40 ? Math.max(0.3, Math.min(1, 10 / length(path))) : 1;
    for (const alpha of [1, HIDDEN]) {
      const dots = steps.filter((point) => strength(point) === alpha);
      pen.dots(dots, 2.1 * Math.max(0.7, faint), alpha * faint);
    }
    if (inside(ball)) pen.ball(ball, Math.max(0.55, strength(ball)), drawing.mark.tag);
    else {
      // In 3D a corner of the frame is no place for a sign, so go out from the middle towards the ball.
      const edge = ball.length === 3 ? clip([0, 0, 0], ball)?.[1] : null;
      pen.beacon(edge ?? clamp(ball), ball, drawing.label(frame));
    }
  },

  curve(pen, drawing, frame) {
    const path = drawing.pathTo(drawing.held(frame));
    const end = path[path.length - 1];
    pen.stroke(path, 2.2);
    if (inside(end) && drawing.mark.tag) pen.badge(end, drawing.mark.tag);
    else if (inside(end)) pen.dots([end], 3.6, 1, true);
    else pen.beacon(clamp(end), end, drawing.label(frame));
  },

  ghost(pen, drawing, frame) {
    pen.stroke(drawing.pathTo(frame), 1, 0.4);
  },

  dashes(pen, drawing, frame) {
    pen.context.setLineDash([4 * pen.weight, 4 * pen.weight]);
    pen.stroke(drawing.points(frame), 1.6);
    pen.context.setLineDash([]);
  },

  arrow(pen, drawing, frame) {
    const [from, to] = drawing.points(frame);
    const part = clip(from, to);
    if (!part) return;
    const [[x, y], tip] = part.map((point) => pen.view.project(point));
    const [length, angle] = [Math.hypot(tip[0] - x, tip[1] - y), Math.atan2(tip[1] - y, tip[0] - x)];
    const head = Math.min(6.5, length / 3);
    const centre = between(tip, [x, y], (head * pen.weight) / length);
    pen.stroke([part[0], between(part[0], part[1], 1 - head / length)], 2.4);
    if (length > 3) pen.shape(centre, [head, head, head], angle, false);
    if (length > 12) pen.label(drawing.label(frame), tip, tip[1] <= y);
  },

  lit(pen, drawing, frame) {
    const all = drawing.points(frame);
    const [points, gone] = [all.filter(inside), all.filter((point) => !inside(point))];
    pen.dots(points, Math.max(1.2, 4.2 - Math.log10(points.length + 1)), points.length > 100 ? 0.6 : 1);
    if (drawing.mark.label && gone.length > points.length) pen.beacon(clamp(gone[0]), gone[0], drawing.label(frame));
  },

  stems(pen, drawing, frame) {
    pen.strokes(drawing.drops(frame), 1.6, 0.85);
  },

  shade(pen, drawing, frame) {
    pen.shade(drawing.grid(frame));
  },

  edge(pen, drawing, frame) {
    pen.strokes(zeroLine(drawing.grid(frame)), 1.8, 1);
  },

  graph: drawGraph,

  note(pen, drawing, frame) {
    pen.note(drawing.label(frame), drawing.points(frame)[0]);
  },

  sides(pen, drawing, frame) {
    const [from, to] = drawing.points(frame);
    if (!Number.isFinite(from[0])) return;
    const reach = (3 + Math.hypot(...from)) / Math.hypot(to[0] - from[0], to[1] - from[1]);
    pen.classColours.forEach((colour, side) => {
      const out = [to[1] - from[1], from[0] - to[0]].map((value) => (side ? -reach : reach) * value);
      const corners = [from, to, ...[to, from].map((point) => point.map((value, i) => value + out[i]))];
      pen.area(
        corners.map((corner) => pen.view.project(corner)),
        0.15,
        colour,
      );
    });
  },

  squares(pen, drawing, frame) {
    for (const ends of drawing.drops(frame)) {
      const [[x, y], [, foot]] = ends.map((point) => pen.view.project(point));
      const far = x + Math.abs(foot - y) * (ends[0][0] > 0.1 ? -1 : 1); // towards the middle
      pen.area([[x, y], [x, foot], [far, foot], [far, y]], 0.2); // prettier-ignore
    }
  },

  trace(pen, drawing, frame) {
    const [[here]] = drawing.points(frame, drawing.mark.to);
    const visited = [here, ...(traced.get(drawing.mark) ?? [])];
    const [low, high] = [Math.min(...visited), Math.max(...visited)];
    traced.set(drawing.mark, [low, high]);
    pen.stroke(
      drawing.points(frame).filter(([x]) => x > low - 1e-9 && x < high + 1e-9),
      3,
    );
  },

  grips(pen, drawing, frame) {
    const points = drawing.points(frame).filter(inside);
    if (points.length) pen.label(drawing.label(frame), pen.view.project(points[points.length - 1]), true);
    pen.dots(points, 8);
    Object.assign(pen, { colour: pen.paper }).dots(points, 5.5); // hollow, so as not to be taken for a ball
  },

  fog(pen, drawing, frame) {
    pen.fog(clamp(drawing.points(frame)[0]));
  },

  line(pen, drawing, frame) {
    const points = drawing.points(frame);
    const { tag, label, track } = drawing.mark;
    const part = tag && clip(points[0], points[points.length - 1]);
    const isInView = pen.stroke(points, 2.5);
    if (part && length(part) > 0.5) pen.badge(between(part[0], part[1], 0.95 - 0.09 * track), tag);
    if (isInView || !label) return;
    const middle = between(points[0], points[points.length - 1], 0.5);
    pen.beacon(clamp(middle), middle, drawing.label(frame));
  },

  dots(pen, drawing, frame) {
    for (const point of drawing.points(frame)) {
      if (inside(point)) {
        pen.dots([point], 5.5, 1, true);
        pen.label(drawing.label(frame), pen.view.project(point), point[1] < 0);
      } else pen.beacon(clamp(point), point, drawing.label(frame));
    }
  },

  star(pen, drawing, frame) {
    const points = drawing.points(frame).filter(inside);
    for (const point of points) {
      const pixel = pen.view.project(point);
      pen.shape(
        pixel,
        Array.from({ length: 10 }, (_, i) => (i % 2 ? 3.4 : 8)),
        -Math.PI / 2,
        true,
        pen.view.hidden(point) ? 0.5 : 1,
      );
      if (points.length < 7) pen.label(drawing.label(frame), pixel);
    }
  },
};

/** The length of a path, in half-frames, counting no step as longer than the frame. @param {Point[]} points */
function length(points) {
  let total = 0;
  for (let i = 1; i < points.length; i++) {
    total += Math.min(2, Math.hypot(points[i][0] - points[i - 1][0], points[i][1] - points[i - 1][1]));
  }
  return total;
}

/**
 * Cut a path wherever its strength changes.
 * @param {Point[]} path
 * @param {(point: Point) => number} strength
 */
function stretches(path, strength) {
  /** @type {[Point[], number][]} */
  const parts = [];
  for (let i = 1; i < path.length; i++) {
    const alpha = Math.max(strength(path[i - 1]), strength(path[i]));
    if (parts.at(-1)?.[1] !== alpha) parts.push([[path[i - 1]], alpha]);
    parts[parts.length - 1][0].push(path[i]);
  }
  return parts;
}

/**
 * The points that lie far enough apart on screen to be told from each other.
 * @param {Pen} pen
 * @param {Point[]} points
 */
function spaced(pen, points) {
  const taken = new Set();
  return points.filter((point) => {
    const [x, y] = pen.view.project(point);
    const cell = Math.round(x / 2) * 1e4 + Math.round(y / 2);
    return !taken.has(cell) && taken.add(cell);
  });
}
