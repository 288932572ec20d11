// A round body against the world's walls, for a game's movement rule.

import { along, dot, length, minus, scaled, within } from "./geometry.ts";
import { firstContact, type Edge } from "./sweep.ts";
import type { Body, Point, World } from "./types.ts";
import { edgesOf, isAtHeightZero, wallsNear } from "./wall_set.ts";

const maxSlides = 4;
/** The server lifts a sliding body off a wall by this share of the slide, or a float's rounding. */
const slideLift = 1e-3;
const floatRounding = 2 ** -22;
/** Between two walls whose normals are this opposed, a body goes on at a share of its radius. */
const facing = -0.9999;
const squeezed = 0.998;

function edgesNear(body: Body, reach: number, world: World): Edge[] {
  const edges: Edge[] = [];
  for (const wall of wallsNear(world.walls, body.space, body, reach)) {
    if (isAtHeightZero(wall)) {
      edges.push(...edgesOf(wall));
    }
  }
  return edges;
}

/** How far a circle from a body's centre flies before a wall stops it; at most `range`. */
export function distanceToWall(
  body: Body, aim: number, range: number, world: World, radius = 0,
): number {
  const ray = { x: Math.cos(aim) * range, y: Math.sin(aim) * range };
  const edges = edgesNear(body, range + radius, world);
  return range * (firstContact(body, ray, radius, edges)?.share ?? 1);
}

/** Where a body of this radius ends a step, sliding along walls and kept within the bounds. */
export function slide(body: Body, step: Point, radius: number, world: World): Point {
  const edges = edgesNear(body, radius + length(step), world);
  let at: Point = body;
  const whole = minus(within(along(body, step), world.bounds), body);
  let [rest, width, lastNormal] = [whole, radius, { x: 0, y: 0 }];
  for (let slides = 0; slides < maxSlides && dot(rest, whole) > 0; slides++) {
    const contact = firstContact(at, rest, width, edges);
    at = along(at, rest, contact?.share ?? 1);
    if (!contact) {
      break;
    }
    width = dot(lastNormal, contact.normal) < facing ? radius * squeezed : width;
    lastNormal = contact.normal;
    rest = scaled(rest, 1 - contact.share);
    rest = along(rest, contact.normal, -dot(rest, contact.normal));
    const rounding = floatRounding * Math.max(Math.abs(at.x), Math.abs(at.y));
    rest = along(rest, contact.normal, Math.max(slideLift * length(rest), rounding));
  }
  const inside = within(at, world.bounds);
  // Where a slanted wall leads out of the bounds, coming back in would press the body into it.
  const end = firstContact(at, minus(inside, at), 0.99 * radius, edges) ? body : inside;
  return { x: Math.fround(end.x), y: Math.fround(end.y) };
}
