// Shots against the bodies that are drawn.

import { length, minus } from "../geometry.ts";
import { above, directionOf, scaled3 } from "../geometry3.ts";
import {
  arena, hitboxCentre, type DrawnEntity, type Point, type Point3, type Pose,
} from "../index.ts";
import { touchBody } from "../motion/hitboxes.ts";
import { healthOf } from "./fighters.ts";

/** Pointing this near the middle of a body means its head. */
const headM = 0.2;

/**
 * What a player means by pointing at a living body from above: its head, or from the rest of its
 * disc, its torso. Undefined if there is no such body, as in a flat world.
 */
export function targetUnder(
  point: Point, bodies: readonly DrawnEntity[],
): { part: string; centre: Point3 } | undefined {
  const offM = (body: Point) => length(minus(body, point));
  const [body] = bodies
    .filter((each) => offM(each) <= arena.bodyRadius && healthOf(each.entity))
    .sort((a, b) => offM(a) - offM(b));
  const part = body && offM(body) <= headM ? "head" : "torso";
  const centre = body && hitboxCentre(body.entity.kind, body, part);
  return centre && { part, centre };
}

/** How far a shot flies before it meets one of the bodies; at most `range`. */
export function distanceToBody(shot: Pose, range: number, bodies: readonly DrawnEntity[]): number {
  const [from, ray] = [above(shot), scaled3(directionOf(shot), range)];
  const shares = bodies.map((body) => touchBody(from, ray, 0, body.entity.kind, body));
  return range * Math.min(1, ...shares);
}
