import { hasHeights, roleOf } from "../floors.js";
import { height, metres } from "../format.js";
import { colours } from "../palette.js";
import { boxAround } from "../scene.js";

/** @import { Camera } from "./camera.js" */
/** @import { Floor } from "../floors.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Point, Wall } from "../replies.js" */
/** @typedef {{ wall: Wall, pixels: Point[] }} Outline */

const mostLabels = 150;

/**
 * @param {Pen} pen
 * @param {Wall[]} walls
 * @param {Floor | null} floor
 * @param {boolean} withHeights Whether to write them on the walls that have room.
 */
export function drawWalls(pen, walls, floor, withHeights) {
  const { context } = pen;
  /** @type {Record<"underfoot" | "obstacle" | "overhead", Outline[]>} */
  const roles = { underfoot: [], obstacle: [], overhead: [] };
  for (const wall of walls) {
    const role = roleOf(floor, wall);
    const pixels = role && pixelsOf(pen.camera, wall.points);
    if (role && pixels) {
      roles[role].push({ wall, pixels });
    }
  }

  let solids = trace(context, roles.underfoot);
  pen.stroke(colours.wall);
  context.stroke(solids);
  fill(context, solids, 0.4);

  // All outlines go under one fill, so that walls which touch show as one.
  solids = trace(context, roles.obstacle);
  context.lineCap = "square";
  pen.stroke(colours.wallEdge, { width: 2 });
  context.stroke(solids);
  context.lineCap = "butt";
  fill(context, solids, 1);
  // Those with heights keep a faint outline, or stairs would show as one block.
  solids = trace(context, roles.obstacle.filter(({ wall }) => wall.solid && hasHeights(wall)));
  pen.stroke(colours.wallEdge, { alpha: 0.5 });
  context.stroke(solids);

  solids = trace(context, roles.overhead);
  pen.stroke(colours.wallEdge, { dash: [4, 3] });
  context.stroke(solids);
  fill(context, solids, floor ? 0 : 0.25);

  if (withHeights) {
    labelHeights(context, [...roles.obstacle, ...roles.underfoot, ...roles.overhead]);
  }
}

/**
 * Null if the wall is out of view.
 * @param {Camera} camera
 * @param {number[]} points
 */
function pixelsOf(camera, points) {
  /** @type {Point[]} */
  const pixels = [];
  // A bit for each edge of the map that every point lies beyond.
  let beyond = 0b1111;
  for (let at = 0; at < points.length; at += 2) {
    const x = camera.screenX(points[at]);
    const y = camera.screenY(points[at + 1]);
    beyond &= +(x < 0) | +(y < 0) << 1 | +(x > camera.width) << 2 | +(y > camera.height) << 3;
    pixels.push([x, y]);
  }
  return beyond === 0 ? pixels : null;
}

/**
 * Makes the thin walls the context's path, and gives the solid ones as another.
 * @param {CanvasRenderingContext2D} context
 * @param {Outline[]} outlines
 */
function trace(context, outlines) {
  const solids = new Path2D();
  context.beginPath();
  for (const { wall: { solid }, pixels } of outlines) {
    const path = solid ? solids : context;
    const outline = solid ? [...clockwise(pixels), pixels[0]] : pixels;
    outline.forEach(([x, y], at) => at === 0 ? path.moveTo(x, y) : path.lineTo(x, y));
  }
  return solids;
}

/**
 * Turns a polygon round if need be, since overlaps of opposite windings would be left unfilled.
 * @param {Point[]} polygon
 */
function clockwise(polygon) {
  const area = polygon.reduce((sum, [x, y], at) => {
    const [nextX, nextY] = polygon[(at + 1) % polygon.length];
    return sum + x * nextY - nextX * y;
  }, 0);
  return area < 0 ? polygon.reverse() : polygon;
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Path2D} solids
 * @param {number} alpha
 */
function fill(context, solids, alpha) {
  context.globalAlpha = alpha;
  context.fillStyle = colours.wall;
  context.fill(solids);
}

/**
 * Of walls that are stacked, the first in the list gets the label.
 * @param {CanvasRenderingContext2D} context
 * @param {Outline[]} outlines
 */
function labelHeights(context, outlines) {
  /** @type {Point[]} */
  const taken = [];
  context.globalAlpha = 0.75;
  context.fillStyle = colours.muted;
  context.textAlign = "center";
  for (const { wall, pixels } of outlines.filter(({ wall }) => wall.solid && hasHeights(wall))) {
    const [left, top, right, bottom] = boxAround(pixels);
    const [x, y] = [(left + right) / 2, (top + bottom) / 2];
    const text = heightsOf(wall);
    const width = bottom - top < 14 ? Infinity : context.measureText(text).width + 6;
    const isFree = (/** @type {Point} */ [otherX, otherY]) =>
      Math.abs(x - otherX) > width || Math.abs(y - otherY) > 14;
    if (width <= right - left && taken.length < mostLabels && taken.every(isFree)) {
      taken.push([x, y]);
      context.fillText(text, x, y);
    }
  }
}

/** @param {Wall} wall */
function heightsOf({ base = 0, top }) {
  if (top === undefined) {
    return `from ${metres(base)}`;
  }
  return base === 0 ? height(top) : `${Number(base.toFixed(2))} to ${metres(top)}`;
}
