// A moving sphere against a convex shape.

import { along3, dot3, length3, minus3 } from "./geometry3.ts";
import type { Point3 } from "./types.ts";

/** A sphere this near a shape touches it. */
const touchM = 1e-5;
/** A grazing path halves its distance from the contact in each round, and any other does better. */
const maxRounds = 32;

/**
 * The share of a step at which a sphere first touches the shape, or Infinity. `nearestTo` gives the
 * shape's nearest point. The distance to a convex shape is convex along a line, so Newton's method
 * closes on the first contact and never passes it.
 */
export function firstTouch(
  from: Point3, step: Point3, radius: number, nearestTo: (point: Point3) => Point3,
): number {
  for (let round = 0, share = 0; round < maxRounds && share <= 1; round++) {
    const at = along3(from, step, share);
    const away = minus3(at, nearestTo(at));
    const gap = length3(away) - radius;
    if (gap <= touchM) {
      return share;
    }
    const closing = -dot3(away, step) / length3(away);
    share += closing > 0 ? gap / closing : Infinity;
  }
  return Infinity;
}
