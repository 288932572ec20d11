// A round body against the world's walls, for a game's movement rule.

import { along, clamp, dot, length, minus, scaled } from "./geometry.ts";
import type { Body, Point, World } from "./types.ts";
import { wallsNear } from "./wall_set.ts";

const maxSlides = 4;
/** A step that points into a wall by less than this is running along it. */
const grazeM = 1e-6;
/**
 * The server lifts a sliding body off the wall by this share of the slide, or by a float's
 * rounding. The lift decides whether a body enters a gap of just its own width.
 */
const slideLift = 1e-3;
const floatRounding = 2 ** -22;

type Edge = readonly [Point, Point];

interface Contact {
  /** The share of the step that is free. */
  share: number;
  /** Out of the wall. */
  normal: Point;
}

function edgesNear(body: Body, reach: number, world: World): Edge[] {
  const edges: Edge[] = [];
  for (const { points, solid } of wallsNear(world.walls, body.space, body, reach)) {
    for (const [index, from] of points.entries()) {
      const to = points[index + 1] ?? (solid ? points[0] : undefined);
      if (to) {
        edges.push([from, to]);
      }
    }
  }
  return edges;
}

function touchCorner(at: Point, step: Point, radius: number, corner: Point): Contact | undefined {
  const away = minus(at, corner);
  const closing = -dot(away, step);
  const discriminant = closing ** 2 - dot(step, step) * (dot(away, away) - radius ** 2);
  if (closing <= grazeM * radius || discriminant <= 0) {
    return undefined;
  }
  const share = Math.max(0, (closing - Math.sqrt(discriminant)) / dot(step, step));
  const outward = along(away, step, share);
  return { share, normal: scaled(outward, 1 / length(outward)) };
}

function touchSide(at: Point, step: Point, radius: number, [from, to]: Edge): Contact | undefined {
  const side = minus(to, from);
  const across = scaled({ x: -side.y, y: side.x }, 1 / length(side));
  const height = dot(minus(at, from), across);
  const normal = height < 0 ? scaled(across, -1) : across;
  const closing = -dot(step, normal);
  const share = Math.max(0, (Math.abs(height) - radius) / closing);
  const place = dot(minus(along(at, step, share), from), side) / dot(side, side);
  return closing > grazeM && place >= 0 && place <= 1 ? { share, normal } : undefined;
}

function firstContact(at: Point, step: Point, radius: number, edges: Edge[]): Contact | undefined {
  let first: Contact | undefined;
  for (const edge of edges) {
    const corners = edge.map((corner) => touchCorner(at, step, radius, corner));
    for (const contact of [touchSide(at, step, radius, edge), ...corners]) {
      if (contact && contact.share < (first?.share ?? 1)) {
        first = contact;
      }
    }
  }
  return first;
}

/** How far a ray from a body's centre goes before a wall stops it; at most `range`. */
export function distanceToWall(body: Body, aim: number, range: number, world: World): number {
  const ray = { x: Math.cos(aim) * range, y: Math.sin(aim) * range };
  return range * (firstContact(body, ray, 0, edgesNear(body, range, world))?.share ?? 1);
}

/** Where a body of this radius ends a step, sliding along walls and kept within the bounds. */
export function slide(body: Body, step: Point, radius: number, world: World): Point {
  const { minX, minY, maxX, maxY } = world.bounds;
  const edges = edgesNear(body, radius + length(step), world);
  let at: Point = body;
  const within = ({ x, y }: Point) => ({ x: clamp(x, minX, maxX), y: clamp(y, minY, maxY) });
  const whole = minus(within(along(body, step, 1)), body);
  let rest = whole;
  for (let slides = 0; slides < maxSlides && dot(rest, whole) > 0; slides++) {
    const contact = firstContact(at, rest, radius, edges);
    at = along(at, rest, contact?.share ?? 1);
    if (!contact) {
      break;
    }
    rest = scaled(rest, 1 - contact.share);
    rest = along(rest, contact.normal, -dot(rest, contact.normal));
    const rounding = floatRounding * Math.max(Math.abs(at.x), Math.abs(at.y));
    rest = along(rest, contact.normal, Math.max(slideLift * length(rest), rounding));
  }
  const inside = within(at);
  // Where a slanted wall leads out of the bounds, coming back in would press the body into it.
  const end = firstContact(at, minus(inside, at), 0.99 * radius, edges) ? body : inside;
  return { x: Math.fround(end.x), y: Math.fround(end.y) };
}
