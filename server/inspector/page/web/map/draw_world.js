import { clamp, roundUp } from "./camera.js";
import { height, metres } from "../format.js";
import { colours, hue } from "../palette.js";
import { groupsOf } from "../scene.js";

/** @import { Mark, Marks } from "../marks.js" */
/** @import { Pen } from "./pen.js" */
/** @import { Box } from "../replies.js" */
/** @import { Scene } from "../scene.js" */

/** With more in view, the commonest kinds are small squares, which cost a fraction as much. */
const mostShapes = 1500;
/** In pixels. A smaller mark has no shape to speak of. */
const leastShapeRadius = 2.75;
const pickedOutRadius = 4.5;
/** In pixels to a metre. */
const leastHeadingScale = 3;
const mostNames = 150;

/**
 * The radius in pixels of a body, which never gets too small to see.
 * @param {number} radius
 * @param {number} scale
 */
export function dotRadius(radius, scale) {
  return Math.max(radius * scale, clamp(1 + scale / 2, 1.25, 3.5));
}

/**
 * @param {Pen} pen
 * @param {Box} bounds
 */
export function drawFloor(pen, [minX, minY, maxX, maxY]) {
  pen.box([(minX + maxX) / 2, (minY + maxY) / 2], [(maxX - minX) / 2, (maxY - minY) / 2]);
  pen.fill(colours.floor).stroke(colours.line);
}

/**
 * Edges are whole device pixels, so that they are crisp and shared ones do not double.
 * @param {Pen} pen
 * @param {number[]} cells
 * @param {Box} world The tree reaches far beyond this, and is cut to it.
 */
export function drawCells({ context, camera }, cells, [minX, minY, maxX, maxY]) {
  const pixel = 1 / devicePixelRatio;
  /** @type {(at: number, most: number) => number} */
  const snap = (at, most) => Math.round(clamp(at, -2, most + 2) / pixel) * pixel;
  /** @type {(x: number) => number} */
  const column = (x) => snap(camera.screenX(clamp(x, minX, maxX)), camera.width);
  /** @type {(y: number) => number} */
  const row = (y) => snap(camera.screenY(clamp(y, minY, maxY)), camera.height);
  context.globalAlpha = 1;
  context.fillStyle = colours.cell;
  for (let at = 0; at < cells.length; at += 4) {
    const left = column(cells[at]);
    const top = row(cells[at + 1]);
    const width = column(cells[at + 2]) - left;
    const height = row(cells[at + 3]) - top;
    if (width > 0 && height > 0) {
      context.fillRect(left, top, width, pixel);
      context.fillRect(left, top + height, width + pixel, pixel);
      context.fillRect(left, top, pixel, height);
      context.fillRect(left + width, top, pixel, height);
    }
  }
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {object} style
 * @param {Marks} style.marks
 * @param {Set<number> | null} style.lit If given, the places of the only entities not dimmed.
 * @param {string | null} style.kind The kind to draw large enough to find.
 * @param {boolean} style.withNames
 */
export function drawEntities(pen, scene, { marks, lit, kind, withNames }) {
  const { x, y, radius } = scene.frame.entities;
  const { camera } = pen;
  const [minX, minY, maxX, maxY] = camera.visible();
  const inView = (/** @type {number} */ place) =>
    x[place] + radius[place] >= minX && x[place] - radius[place] <= maxX
    && y[place] + radius[place] >= minY && y[place] - radius[place] <= maxY;
  // The rarer kinds go on top, where a crowd cannot bury them.
  const groups = [...scene.kinds]
    .map(([name, places]) => ({ name, places: places.filter(inView) }))
    .sort((a, b) => b.places.length - a.places.length);
  const shown = groups.flatMap(({ places }) => places);
  let left = shown.length;
  for (const { name, places } of groups) {
    const isCrowd = left > mostShapes;
    const least = name === kind ? pickedOutRadius : leastShapeRadius;
    drawKind(pen, scene, places, { marks, lit, kind: name, least: isCrowd ? 0 : least });
    left -= places.length;
  }
  if (withNames && shown.length <= mostNames && camera.scale >= 6) {
    drawNames(pen, scene, shown, lit);
  }
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {number[]} places
 * @param {object} style
 * @param {Marks} style.marks
 * @param {Set<number> | null} style.lit
 * @param {string} style.kind
 * @param {number} style.least The least radius in pixels; 0 for a crowd, which is drawn cheaply.
 */
function drawKind({ context, camera }, scene, places, { marks, lit, kind, least }) {
  const { x, y, radius, heading, team } = scene.frame.entities;
  const mark = marks.of(kind);
  const withHeadings = least > 0 && camera.scale >= leastHeadingScale;
  context.lineWidth = 1.25;
  context.setLineDash([]);
  // Setting a colour costs more than drawing a square, so each team is drawn in one go.
  for (const [each, members] of groupsOf(places, (place) => team[place])) {
    context.fillStyle = hue(marks.hueOf(kind, each));
    context.strokeStyle = context.fillStyle;
    for (const place of members) {
      const pixelX = camera.screenX(x[place]);
      const pixelY = camera.screenY(y[place]);
      const size = Math.max(dotRadius(radius[place], camera.scale), least);
      context.globalAlpha = !lit || lit.has(place) ? 1 : 0.36;
      if (scene.isGhostAt(place)) {
        if (least > 0) {
          strokeGhostRing(context, pixelX, pixelY, size);
        }
        context.globalAlpha /= 2;
      }
      if (least === 0 && size < 3) {
        context.fillRect(pixelX - size, pixelY - size, 2 * size, 2 * size);
      } else {
        fillMark(context, mark, pixelX, pixelY, size);
      }
      const angle = withHeadings ? heading[place] ?? null : null;
      if (angle !== null) {
        strokeHeading(context, angle, pixelX, pixelY, size);
      }
    }
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Mark} mark
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
function fillMark(context, mark, x, y, size) {
  context.beginPath();
  if (mark) {
    mark.forEach(([right, down]) => context.lineTo(x + right * size, y + down * size));
  } else {
    context.arc(x, y, size, 0, 2 * Math.PI);
  }
  context.fill();
}

/**
 * Some marks are hollow already, so a ghost is told by a dashed ring.
 * @param {CanvasRenderingContext2D} context
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
function strokeGhostRing(context, x, y, size) {
  context.beginPath();
  context.arc(x, y, size + 2.5, 0, 2 * Math.PI);
  context.setLineDash([2, 2]);
  context.stroke();
  context.setLineDash([]);
}

/**
 * A short line out of a mark. The mark itself is never turned, as that would make it another.
 * @param {CanvasRenderingContext2D} context
 * @param {number} angle
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
function strokeHeading(context, angle, x, y, size) {
  context.beginPath();
  for (const reach of [0.6 * size, 1.5 * size + 4]) {
    context.lineTo(x + reach * Math.cos(angle), y + reach * Math.sin(angle));
  }
  context.stroke();
}

/**
 * @param {Pen} pen
 * @param {Scene} scene
 * @param {number[]} places
 * @param {Set<number> | null} lit
 */
function drawNames({ context, camera }, scene, places, lit) {
  const { id, x, y, z, radius, name } = scene.frame.entities;
  context.fillStyle = colours.muted;
  context.textAlign = "center";
  for (const place of places) {
    const below = camera.screenY(y[place]) + dotRadius(radius[place], camera.scale) + 11;
    context.globalAlpha = !lit || lit.has(place) ? 1 : 0.4;
    context.fillText(name[place] || `#${id[place]}`, camera.screenX(x[place]), below, 140);
    if (z[place]) {
      context.fillText(height(z[place]), camera.screenX(x[place]), below + 12);
    }
  }
}

/** @param {Pen} pen */
export function drawScaleBar({ context, camera }) {
  const length = roundUp(50 / camera.scale);
  const pixels = Math.round(length * camera.scale);
  const left = camera.width - 16 - pixels;
  const top = camera.height - 18;
  context.globalAlpha = 1;
  context.fillStyle = colours.muted;
  context.fillRect(left, top, pixels, 1);
  context.fillRect(left, top - 4, 1, 4);
  context.fillRect(left + pixels - 1, top - 4, 1, 4);
  context.textAlign = "center";
  context.fillText(metres(length), left + pixels / 2, top - 9);
}
