import assert from "node:assert/strict";
import type { Point } from "../../../client_sim/web/index.ts";

export function distance(a: Point | undefined, b: Point | undefined): number {
  return a && b ? Math.hypot(a.x - b.x, a.y - b.y) : Infinity;
}

export function assertNear(actual: Point | undefined, x: number, y: number, limit = 1e-4): void {
  const message = `(${actual?.x}, ${actual?.y}) is not (${x}, ${y})`;
  assert.ok(distance(actual, { x, y }) < limit, message);
}
