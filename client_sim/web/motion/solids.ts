// Solid bodies against each other: docs/protocol.md gives the rules, under "Applying an input".

import { along, dot, length, minus, scaled } from "../geometry.ts";
import { float } from "../heights/floats.ts";
import type { Kind, Point } from "../types.ts";

const maxRounds = 4;
/** A blocked body leaves the obstacle by this share of what is left of its step. */
const lift = 1e-3;

export interface Obstacle extends Point {
  /** How far the mover's centre is to stay from this one. */
  readonly gap: number;
}

/** Whether two bodies share some height, as all do in a flat world, where they have no z. */
export function areLevel(
  z: number | undefined, kind: Kind, otherZ: number | undefined, other: Kind,
): boolean {
  return z === undefined || otherZ === undefined
    || (z < float(otherZ + (other.height ?? 0)) && otherZ < float(z + (kind.height ?? 0)));
}

/** The share of a step at which it enters the gap, or Infinity. */
function entry(at: Point, step: Point, obstacle: Obstacle): number {
  const away = minus(at, obstacle);
  const closing = -dot(away, step);
  const discriminant = closing ** 2 - dot(step, step) * (dot(away, away) - obstacle.gap ** 2);
  return closing > 0 && discriminant >= 0
    ? Math.max(0, (closing - Math.sqrt(discriminant)) / dot(step, step))
    : Infinity;
}

function outward(at: Point, obstacle: Point): Point {
  const away = minus(at, obstacle);
  return length(away) > 0 ? scaled(away, 1 / length(away)) : { x: 1, y: 0 };
}

/** Where a step to `to` ends. `confine` keeps a deflected step to the walls or the deck. */
export function block(
  from: Point, to: Point, obstacles: readonly Obstacle[],
  confine: (at: Point, step: Point) => Point,
): Point {
  let [at, rest] = [from, minus(to, from)];
  for (let round = 0; round < maxRounds; round++) {
    let first: Obstacle | undefined;
    let share = 1;
    for (const obstacle of obstacles) {
      const itsShare = entry(at, rest, obstacle);
      if (itsShare < share) {
        [first, share] = [obstacle, itsShare];
      }
    }
    if (!first) {
      return round === 0 ? to : along(at, rest);
    }
    at = along(at, rest, share);
    const normal = outward(at, first);
    rest = scaled(rest, 1 - share);
    rest = along(rest, normal, -dot(rest, normal));
    rest = along(rest, normal, lift * length(rest));
    rest = minus(confine(at, rest), at);
  }
  return at;
}

/** A point near `from` that is out of every gap, as far as a few rounds can find one. */
export function pushedOut(from: Point, obstacles: readonly Obstacle[]): Point {
  let at = from;
  for (let round = 0; round < maxRounds; round++) {
    for (const obstacle of obstacles) {
      if (length(minus(at, obstacle)) < obstacle.gap) {
        at = along(obstacle, outward(at, obstacle), obstacle.gap);
      }
    }
  }
  return at;
}
