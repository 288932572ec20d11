// A shot with height, seen from the side. The server lays it out: x is the distance ahead of its
// origin, and y is minus the height.

import { element } from "../dom.js";
import { metres } from "../format.js";
import { Camera, roundUp } from "../map/camera.js";
import { drawOutline, drawShape, endOf, mainBody } from "../map/draw_shots.js";
import { Pen, prepare } from "../map/pen.js";
import { colours } from "../palette.js";
import { note, section } from "./panel_parts.js";
import { boxAround } from "../scene.js";

/** @import { Box, Outline, Point, RewoundBody, ShotAnswer, Side, Wall } from "../replies.js" */

/** A body that the shot missed by more than this is left out, as it may be far to one side. */
const furthestMiss = 2;

/** @param {RewoundBody | undefined} body */
function isNear(body) {
  return body !== undefined && (body.hit || (body.miss ?? Infinity) <= furthestMiss);
}

/**
 * The section that `drawSideViews` fills in. False for a flat shot.
 * @param {ShotAnswer} shot
 */
export function sideSection(shot) {
  return shot.side !== null && section("side", "From the side", null,
    element("canvas", { "id": "side-whole", "role": "img", "aria-label": "The whole shot" }),
    isNear(mainBody(shot))
    && element("canvas", { "id": "side-close", "role": "img", "aria-label": "The nearest body" }),
    note("A shot that crosses a body here may have passed beside it. The map shows which."));
}

/**
 * @param {ShotAnswer} shot
 * @param {Wall[]} walls
 */
export function drawSideViews(shot, walls) {
  const { side } = shot;
  if (!side) {
    return;
  }
  const body = mainBody(shot);
  const outline = body && isNear(body) && side.outlines[shot.bodies.indexOf(body)];
  const { shape } = side;
  const end = endOf({ ...shot, shape, pitch: 0 });
  // A ray that met nothing is shown only as far as the body that it nearly hit.
  const sights = outline ? [...cornersOf(outline), ...shot.reach === null ? [] : [end]] : [end];
  const cuts = walls.flatMap((wall) => cutsThrough(wall, shot.shape.origin, side.heading));
  const margin = shape.kind === "ray" ? 1.5 : shape.radius;
  draw("side-whole", boxAround([shape.origin, ...sights], margin), shot, side, cuts);
  if (outline) {
    draw("side-close", boxAround(cornersOf(outline), 0.4), shot, side, cuts);
  }
}

/**
 * Points that a body lies between.
 * @param {Outline} outline
 * @returns {Point[]}
 */
function cornersOf({ position: [x, y], hitboxes }) {
  const reaches = hitboxes.map(({ centre, half_size: halfSize, radius }) =>
    Math.hypot(...centre) + Math.hypot(...halfSize) + radius);
  return [[x, y], [x, y - Math.max(0, ...reaches)]];
}

/**
 * Where the shot's upright plane cuts a wall.
 * @param {Wall} wall
 * @param {Point} origin
 * @param {number} heading
 * @returns {Box[]}
 */
function cutsThrough({ solid, points, base = -Infinity, top = Infinity }, [x, y], heading) {
  const [cos, sin] = [Math.cos(heading), Math.sin(heading)];
  const ahead = (/** @type {number} */ at) => (points[at] - x) * cos + (points[at + 1] - y) * sin;
  const aside = (/** @type {number} */ at) => (points[at + 1] - y) * cos - (points[at] - x) * sin;
  /** @type {number[]} */
  const crossings = [];
  for (let at = 0; at < points.length - (solid ? 0 : 2); at += 2) {
    const next = (at + 2) % points.length;
    if ((aside(at) < 0) !== (aside(next) < 0)) {
      const share = aside(at) / (aside(at) - aside(next));
      crossings.push(ahead(at) + (ahead(next) - ahead(at)) * share);
    }
  }
  crossings.sort((a, b) => a - b);
  // The plane goes into a solid wall at every other crossing, and comes out at the next.
  return crossings.flatMap((from, place) =>
    solid && place % 2 === 1 ? [] : [[from, -top, solid ? crossings[place + 1] : from, -base]]);
}

/**
 * @param {string} id Of the canvas.
 * @param {Box} box What it must show.
 * @param {ShotAnswer} shot
 * @param {Side} side
 * @param {Box[]} cuts
 */
function draw(id, box, shot, side, cuts) {
  const canvas = document.getElementById(id);
  if (!(canvas instanceof HTMLCanvasElement)) {
    return;
  }
  const { context, width, height } = prepare(canvas);
  const camera = Object.assign(new Camera(), { width, height });
  camera.fit(box, 1);
  const pen = new Pen(context, camera);
  drawCuts(pen, cuts);
  drawHeights(pen);
  shot.bodies.forEach((body, place) => {
    if (isNear(body)) {
      drawOutline(pen, shot, body, side.outlines[place]);
    }
  });
  drawShape(pen, { ...shot, shape: side.shape, pitch: 0 });
}

/**
 * @param {Pen} pen
 * @param {Box[]} cuts
 */
function drawCuts(pen, cuts) {
  const [, highest, , lowest] = pen.camera.visible();
  for (const [left, upper, right, lower] of cuts) {
    const [top, bottom] = [Math.max(upper, highest - 1), Math.min(lower, lowest + 1)];
    if (top <= bottom) {
      pen.box([(left + right) / 2, (top + bottom) / 2], [(right - left) / 2, (bottom - top) / 2]);
      pen.fill(colours.wall).stroke(colours.wallEdge);
    }
  }
}

/**
 * Level lines at round heights.
 * @param {Pen} pen
 */
function drawHeights(pen) {
  const { context, camera } = pen;
  const [left, top, right, bottom] = camera.visible();
  const step = roundUp(24 / camera.scale);
  for (let line = 0; line < (bottom - top) / step; line++) {
    const y = (Math.ceil(top / step) + line) * step;
    pen.line([left, y], [right, y]).stroke(colours.muted, { alpha: y === 0 ? 0.5 : 0.15 });
    context.globalAlpha = 1;
    context.fillStyle = colours.muted;
    if (camera.screenY(y) >= 13 && y <= bottom) {
      context.fillText(metres(-y), 4, camera.screenY(y) - 7);
    }
  }
}
