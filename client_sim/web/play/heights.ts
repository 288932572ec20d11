// How a view from above shows height.

import { clamp } from "../geometry.ts";
import type { Pose, Wall } from "../index.ts";
import { palette } from "./palette.ts";

/** A wall this high has the lightest shade. */
const highestM = 10;
/** A crouching body passes under a wall that starts this far above its feet. */
const clearanceM = 1.25;
const storeyM = 2;
/** A smaller height, or difference in height, is not marked. */
const smallM = 0.15;

export function shadeOf(top: number): string {
  return top === Infinity ? palette.wall : palette.wallAt(clamp(top / highestM, 0, 1));
}

export function isOverhead({ base = -Infinity }: Wall, { z = Infinity }: Pose): boolean {
  return base >= z + clearanceM;
}

export function isOnAnotherFloor({ z = 0 }: Pose, own: Pose): boolean {
  return Math.abs(z - (own.z ?? 0)) > storeyM;
}

/** Such as "▲ 3.0 m, crouched", where the arrow compares the body with the player's. */
export function heightLabel({ z = 0, posture }: Pose, own: Pose): string {
  const rise = z - (own.z ?? 0);
  const arrow = Math.abs(rise) < smallM ? "" : rise > 0 ? "▲ " : "▼ ";
  const height = arrow || z >= smallM ? `${arrow}${Math.max(0, z).toFixed(1)} m` : "";
  return [height, posture && "crouched"].filter(Boolean).join(", ");
}
