/**
 * A graph whose nodes are little pictures, and whose links have a sign and a strength.
 * @import {Drawing} from "./marks.js"
 * @import {Pen} from "./pen.js"
 * @import {Point} from "./scene.js"
 */
import { lean } from "./grids.js";
import { sample } from "./tracks.js";

const LARGEST = 58; // pixels along a node's side
const CROWD = 120; // links: more than this are drawn straight, which is clearer and far quicker

/**
 * @param {Pen} pen
 * @param {Drawing} drawing
 * @param {number} frame
 */
export function drawGraph(pen, drawing, frame) {
  const { track, mark } = drawing;
  const [sources, targets, strengths, ...pictures] = mark.at
    .slice(2)
    .map((at) => sample(track, at, drawing.held(frame)));
  const nodes = drawing.points(frame, mark.at.slice(0, 2)).map((point) => pen.view.project(point));
  const half = Math.round(sideFor(nodes, LARGEST * pen.weight) / 2);
  const { context } = pen;

  const isCrowded = strengths.length > CROWD;
  const thickest = Math.max(2, Math.min(6, 30 / Math.sqrt(strengths.length)));
  context.lineCap = "butt";
  strengths.forEach((byte, link) => {
    const [[x, y], [toX, toY], size] = [nodes[sources[link]], nodes[targets[link]], Math.abs(lean(byte))];
    context.beginPath();
    context.moveTo(x + half, y);
    if (isCrowded) context.lineTo(toX - half, toY);
    else context.bezierCurveTo((x + toX) / 2, y, (x + toX) / 2, toY, toX - half, toY);
    context.strokeStyle = pen.classColours[byte > 127.5 ? 1 : 0];
    context.lineWidth = (0.5 + thickest * size) * pen.weight;
    context.globalAlpha = Math.min(0.85, 0.15 + 1.5 * size);
    context.stroke();
  });
  context.lineCap = "round";

  // All the nodes' pictures lie on one canvas, the first at the bottom.
  const [rows, columns] = track.channels[/** @type {string} */ (mark.at.at(-1))].shape.slice(-2);
  const cells = new Float64Array(nodes.length * rows * columns);
  pictures.reduce((at, picture) => (cells.set(picture, at), at + picture.length), 0);
  pen.tint.paint(columns, nodes.length * rows, (column, row) => 0.9 * lean(cells[row * columns + column]));
  Object.assign(context, { globalAlpha: 1, lineWidth: 1, strokeStyle: pen.muted, fillStyle: pen.paper });
  nodes.forEach(([x, y], node) => {
    const box = /** @type {const} */ ([Math.round(x) - half, Math.round(y) - half, 2 * half, 2 * half]);
    context.fillRect(...box);
    // From the middle of one corner's pixel to the middle of the other's, so that no neighbour is blended in.
    const top = (nodes.length - 1 - node) * rows + 0.5;
    context.drawImage(pen.tint.canvas, 0.5, top, columns - 1, Math.max(rows - 1, 0.01), ...box);
    context.strokeRect(box[0] - 0.5, box[1] - 0.5, box[2] + 1, box[3] + 1);
  });
  context.fillStyle = pen.muted;
  mark.label.split("\n").forEach((name, node) => {
    context.fillText(name, nodes[node][0] - half - 6 - context.measureText(name).width, nodes[node][1]);
  });
}

/**
 * The side that leaves a gap between the nodes of a column, and room for the links between columns.
 * @param {Point[]} nodes in pixels, column by column
 * @param {number} largest
 */
function sideFor(nodes, largest) {
  const room = nodes
    .slice(1)
    .map(([x, y], i) => (x === nodes[i][0] ? 0.82 * (y - nodes[i][1]) : 0.5 * (x - nodes[i][0])));
  return Math.min(largest, ...room);
}
