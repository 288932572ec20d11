// Where a shot starts and where the map ends it, in a world with or without height.

import { above, directionOf } from "../geometry3.ts";
import type { Body, Game, World } from "../types.ts";
import { distanceToWall } from "../walls.ts";
import { castRay } from "../walls3.ts";

/** A body raised to where its shots start. */
export function atEyes<Input>(body: Body, game: Game<Input>, world: World): Body {
  return world.hasHeight
    ? { ...body, ...above(body, game.eyeHeight?.(body, world) ?? world.eyeHeight) }
    : body;
}

/** How far a shot flies along its heading and pitch, to a wall or the ground; at most `range`. */
export function clearDistance(shot: Body, range: number, world: World, radius = 0): number {
  if (shot.z === undefined) {
    return distanceToWall(shot, shot.heading, range, world, radius);
  }
  const direction = directionOf(shot);
  const toGround = direction.z < 0 ? Math.max(0, shot.z) / -direction.z : Infinity;
  return castRay(shot, direction, Math.min(range, toGround), world, radius);
}
