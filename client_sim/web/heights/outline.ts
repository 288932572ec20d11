// A circle against a wall's outline, with the arithmetic of server/spatial/walls/outline.hpp.

import { clamp } from "../geometry.ts";
import type { Edge } from "../sweep.ts";
import type { Point, Wall } from "../types.ts";
import { edgesOf } from "../wall_set.ts";
import {
  cross, distanceSquared, dot, float, length, minus, normalised, plus, scaled, turned, unturned,
} from "./floats.ts";

const east = { x: 1, y: 0 };
const north = { x: 0, y: 1 };

/** A circle that moves `reach` along a direction of length 1. */
export interface Sweep {
  readonly origin: Point;
  readonly direction: Point;
  readonly reach: number;
  readonly radius: number;
}

export interface Touch {
  readonly distance: number;
  /** Out of the edge. */
  readonly normal: Point;
}

function touchCorner({ origin, direction, reach, radius }: Sweep, at: Point): Touch | undefined {
  const offset = minus(at, origin);
  const along = dot(offset, direction);
  const depthSquared = float(float(radius ** 2) - float(cross(direction, offset) ** 2));
  if (along < 0 || depthSquared < 0) {
    return undefined;
  }
  const distance = Math.max(float(along - float(Math.sqrt(depthSquared))), 0);
  const normal = normalised(minus(scaled(direction, distance), offset));
  return distance <= reach ? { distance, normal } : undefined;
}

/** Against the edge from (0, 0) to (`size`, 0). */
function touchSpan(sweep: Sweep, size: number): Touch | undefined {
  const { origin, direction, reach, radius } = sweep;
  const nearestTo = ({ x }: Point) => ({ x: clamp(x, 0, size), y: 0 });
  if (distanceSquared(origin, nearestTo(origin)) <= float(radius ** 2)) {
    return { distance: 0, normal: normalised(minus(origin, nearestTo(origin))) };
  }
  if (size === 0) {
    return touchCorner(sweep, nearestTo(origin));
  }
  let enter: Touch = { distance: 0, normal: { x: 0, y: 0 } };
  let leave = reach;
  const clip = (start: number, pace: number, high: number, axis: Point) => {
    if (pace === 0) {
      return start >= -radius && start <= high;
    }
    const near = float(float((pace > 0 ? -radius : high) - start) / pace);
    if (near >= enter.distance) {
      enter = { distance: near, normal: scaled(axis, -Math.sign(pace)) };
    }
    leave = Math.min(leave, float(float((pace > 0 ? high : -radius) - start) / pace));
    return enter.distance <= leave;
  };
  const meetsBox = clip(origin.x, direction.x, float(size + radius), east)
    && clip(origin.y, direction.y, radius, north);
  if (!meetsBox) {
    return undefined;
  }
  // A path that comes in by a corner of the box around the edge can only meet that corner's circle.
  const point = plus(origin, scaled(direction, enter.distance));
  const corner = nearestTo(point);
  return corner.x !== point.x && point.y !== 0 ? touchCorner(sweep, corner) : enter;
}

export function touchEdge(sweep: Sweep, [from, to]: Edge): Touch | undefined {
  const side = minus(to, from);
  const size = length(side);
  const turn = size > 0 ? normalised(side) : east;
  const origin = unturned(minus(sweep.origin, from), turn);
  const touch = touchSpan({ ...sweep, origin, direction: unturned(sweep.direction, turn) }, size);
  return touch && { distance: touch.distance, normal: turned(touch.normal, turn) };
}

/** Whether a point is inside a solid wall's outline. */
export function encloses(wall: Wall, point: Point): boolean {
  let isInside = false;
  for (const [from, to] of wall.solid ? edgesOf(wall) : []) {
    if ((from.y > point.y) !== (to.y > point.y)) {
      const { x, y } = minus(to, from);
      const isLeft = x * (point.y - from.y) > y * (point.x - from.x);
      if (isLeft === (to.y > from.y)) {
        isInside = !isInside;
      }
    }
  }
  return isInside;
}

/** Whether a circle touches a wall's outline or lies inside it. */
export function overlaps(wall: Wall, origin: Point, radius: number): boolean {
  const still = { origin, direction: east, reach: 0, radius };
  return encloses(wall, origin) || edgesOf(wall).some((edge) => touchEdge(still, edge));
}
