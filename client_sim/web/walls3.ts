// Bodies and shots against walls with a base and a top, for a game with height.

import { along, clamp, dot, length, minus, within } from "./geometry.ts";
import { above, along3, directionOf, scaled3 } from "./geometry3.ts";
import * as floats from "./heights/floats.ts";
import { encloses, overlaps } from "./heights/outline.ts";
import { isLevelWith, Walker } from "./heights/walker.ts";
import type { Edge } from "./sweep.ts";
import { firstTouch } from "./sweep3.ts";
import type { Aim, Body, Cylinder, Gait, Point3, Stride, Wall, World } from "./types.ts";
import { edgesOf, wallsNear } from "./wall_set.ts";

const { float } = floats;

/** More than rounding, and the nudges of a slide, can add to a step. */
const slackM = 0.1;

function feetOf(body: Body): Point3 {
  return { ...floats.rounded(body), z: float(body.z ?? 0) };
}

/**
 * Whether a body of this shape touches a wall's side, or lies partly inside a wall. One that only
 * stands on a top, or reaches up to a base, does not.
 */
export function overlapsWall(body: Body, { radius, height }: Cylinder, world: World): boolean {
  const feet = feetOf(body);
  return wallsNear(world.walls, body.space, feet, radius + slackM).some((wall) => (
    isLevelWith(wall, feet.z, float(height)) && overlaps(wall, feet, float(radius))
  ));
}

/**
 * Moves a body of this shape as the server's `Surroundings::walk` does. The step's z is the
 * caller's jump or fall. The body slides along sides, steps up low walls, keeps to stairs on the
 * way down, lands on tops, stops under bases and stays within the bounds. With a step or a shape
 * that is not finite, it stays where it is.
 */
export function walk(
  body: Body, step: Point3, shape: Cylinder, world: World, gait: Gait = {},
): Stride {
  const start = feetOf(body);
  const [radius, height] = [float(shape.radius), float(shape.height)];
  const [stepHeight, ground] = [float(gait.stepHeight ?? 0.5), float(gait.ground ?? 0)];
  const goal = within(floats.plus(start, floats.rounded(step)), world.bounds);
  const across = floats.minus(goal, start);
  const z = float(step.z);
  const sum = across.x + across.y + z + start.z + radius + height + stepHeight;
  if (!Number.isFinite(sum) || !(ground < Infinity)) {
    return { feet: start, isGrounded: false, hitCeiling: false };
  }
  const walls = wallsNear(world.walls, body.space, start, radius + 1.01 * length(across) + slackM);
  const walker = () => new Walker(walls, start, { radius, height }, { stepHeight, ground });
  const stride = walker().walk({ ...across, z });
  const inside = { ...within(stride.feet, world.bounds), z: stride.feet.z };
  // Where a slanted wall leads out of the bounds, coming back in would press the body into it.
  const isInAWall = (feet: Point3) => (
    overlapsWall({ ...body, ...feet }, { radius: float(0.98) * radius, height }, world)
  );
  const isWedged = length(minus(inside, stride.feet)) > 0 && isInAWall(inside) && !isInAWall(start);
  return isWedged ? walker().walk({ x: 0, y: 0, z }) : { ...stride, feet: inside };
}

function nearestOnSide(point: Point3, [from, to]: Edge, wall: Wall): Point3 {
  const side = minus(to, from);
  const share = clamp(dot(minus(point, from), side) / dot(side, side) || 0, 0, 1);
  const { base = -Infinity, top = Infinity } = wall;
  return { ...along(from, side, share), z: clamp(point.z, base, top) };
}

/** The share of a step at which a sphere first touches a side, top or underside, or Infinity. */
function touchWall(from: Point3, step: Point3, radius: number, wall: Wall): number {
  const below = (wall.base ?? -Infinity) - radius - from.z;
  const over = (wall.top ?? Infinity) + radius - from.z;
  if ((over <= 0 && step.z >= 0) || (below > 0 && step.z <= 0)) {
    return Infinity;
  }
  const levelFrom = step.z === 0 ? 0 : Math.max(0, (step.z > 0 ? below : over) / step.z);
  if (levelFrom > 1 || encloses(wall, along3(from, step, levelFrom))) {
    return levelFrom;
  }
  return edgesOf(wall).reduce((first, edge) => (
    Math.min(first, firstTouch(from, step, radius, (point) => nearestOnSide(point, edge, wall)))
  ), Infinity);
}

/**
 * How far a ray or a sphere flies from a body's position before a wall stops it; at most `range`.
 * It is 0 from inside a solid wall. The ground is not a wall.
 */
export function distanceToWall3(
  body: Body, aim: Aim, range: number, world: World, radius = 0,
): number {
  const [from, step] = [above(body), scaled3(directionOf(aim), range)];
  return range * wallsNear(world.walls, body.space, body, range + radius)
    .reduce((first, wall) => Math.min(first, touchWall(from, step, radius, wall)), 1);
}
