// A moving circle against line segments.

import { along, dot, length, minus, scaled } from "./geometry.ts";
import type { Point } from "./types.ts";

/** A step that points into an edge by less than this is running along it. */
const grazeM = 1e-6;

export type Edge = readonly [Point, Point];

export interface Contact {
  /** The share of the step that is free. */
  share: number;
  /** Out of the edge. */
  normal: Point;
}

function touchCorner(at: Point, step: Point, radius: number, corner: Point): Contact | undefined {
  const away = minus(at, corner);
  const closing = -dot(away, step);
  const discriminant = closing ** 2 - dot(step, step) * (dot(away, away) - radius ** 2);
  if (closing <= grazeM * radius || discriminant <= 0) {
    return undefined;
  }
  const share = Math.max(0, (closing - Math.sqrt(discriminant)) / dot(step, step));
  const outward = along(away, step, share);
  return { share, normal: scaled(outward, 1 / length(outward)) };
}

function touchSide(at: Point, step: Point, radius: number, [from, to]: Edge): Contact | undefined {
  const side = minus(to, from);
  const across = scaled({ x: -side.y, y: side.x }, 1 / length(side));
  const height = dot(minus(at, from), across);
  const normal = height < 0 ? scaled(across, -1) : across;
  const closing = -dot(step, normal);
  const share = Math.max(0, (Math.abs(height) - radius) / closing);
  const place = dot(minus(along(at, step, share), from), side) / dot(side, side);
  return closing > grazeM && place >= 0 && place <= 1 ? { share, normal } : undefined;
}

export function firstContact(
  at: Point, step: Point, radius: number, edges: readonly Edge[],
): Contact | undefined {
  let first: Contact | undefined;
  for (const edge of edges) {
    const corners = edge.map((corner) => touchCorner(at, step, radius, corner));
    for (const contact of [touchSide(at, step, radius, edge), ...corners]) {
      if (contact && contact.share < (first?.share ?? 1)) {
        first = contact;
      }
    }
  }
  return first;
}
