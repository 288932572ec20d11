// Where a shot starts and where the map ends it, in a world with or without height.

import { directionOf } from "../geometry3.ts";
import type { Body, World } from "../types.ts";
import { distanceToWall } from "../walls.ts";
import { distanceToWall3 } from "../walls3.ts";
import { eyeOf } from "./hitboxes.ts";

/** A body raised to where its shots start. */
export function atEye(body: Body): Body {
  return body.kind && body.z !== undefined ? { ...body, ...eyeOf(body.kind, body) } : body;
}

/** How far a shot flies along its heading and pitch, to a wall or the ground; at most `range`. */
export function clearDistance(shot: Body, range: number, world: World, radius = 0): number {
  const { z, heading, pitch = 0 } = shot;
  if (z === undefined) {
    return distanceToWall(shot, heading, range, world, radius);
  }
  const fall = -directionOf(shot).z;
  const reach = fall > 0 && z >= 0 ? Math.min(range, z / fall) : range;
  return distanceToWall3(shot, { heading, pitch }, reach, world, radius);
}
