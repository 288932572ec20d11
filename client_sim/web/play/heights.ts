// How a view from above shows height.

import { clamp } from "../geometry.ts";
import { encloses } from "../heights/outline.ts";
import type { Point, Pose, Wall, World } from "../index.ts";
import { wallsNear } from "../wall_set.ts";
import { palette } from "./palette.ts";

/** A wall this high has the lightest shade. */
const highestM = 12;
/** A crouching body passes under a wall that starts this far above its feet. */
const clearanceM = 1.25;
const storeyM = 2;
/** A smaller difference in height is not marked. */
const smallM = 0.15;

/** Low walls get more of the range, since a metre there decides whether a body can jump on. */
export function shadesOf(top: number): { fill: string; edge: string } {
  return palette.wallAt(Math.sqrt(clamp(top / highestM, 0, 1)));
}

/** The heights of the highest wall at a point, such as "2.0 m high" or "5.5 to 6.0 m". */
export function wallLabel(point: Point, space: number, world: World): string {
  const [wall] = wallsNear(world.walls, space, point, 0)
    .filter((each) => each.top !== undefined && encloses(each, point))
    .sort((a, b) => (b.top ?? 0) - (a.top ?? 0));
  const [base, top] = [wall?.base?.toFixed(1), wall?.top?.toFixed(1)];
  if (!top) {
    return "";
  }
  return base ? `${base} to ${top} m` : `${top} m high`;
}

export function isOverhead({ base = -Infinity }: Wall, { z = Infinity }: Pose): boolean {
  return base >= z + clearanceM;
}

export function isOnAnotherFloor({ z = 0 }: Pose, own: Pose): boolean {
  return Math.abs(z - (own.z ?? 0)) > storeyM;
}

/** Such as "▲ 3.0 m, crouched". A body that is level with the player's is given no height. */
export function heightLabel({ z = 0, posture }: Pose, own: Pose): string {
  const rise = z - (own.z ?? 0);
  const arrow = rise > 0 ? "▲" : "▼";
  const height = Math.abs(rise) >= smallM && `${arrow} ${Math.max(0, z).toFixed(1)} m`;
  return [height, posture && "crouched"].filter(Boolean).join(", ");
}
