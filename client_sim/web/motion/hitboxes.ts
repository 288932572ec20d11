import { length, minus, onCarrier, rotated, within } from "../geometry.ts";
import { firstContact, type Edge } from "../sweep.ts";
import type { Hitbox, Point, Pose } from "../types.ts";

/** The share of a step at which a circle first touches a body's hitbox, or Infinity. */
export function touchHitbox(
  from: Point, step: Point, radius: number, hitbox: Hitbox, body: Pose,
): number {
  const centre = onCarrier({ x: hitbox.x, y: hitbox.y, heading: hitbox.angle }, body);
  const at = rotated(minus(from, centre), -centre.heading);
  const { halfLength: x, halfWidth: y } = hitbox;
  const reach = radius + hitbox.radius;
  const distance = length(minus(at, within(at, { minX: -x, minY: -y, maxX: x, maxY: y })));
  if (distance <= reach) {
    return 0;
  }
  if (distance > reach + length(step)) {
    return Infinity;
  }
  const [a, b, c, d] = [{ x, y }, { x: -x, y }, { x: -x, y: -y }, { x, y: -y }];
  const edges: Edge[] = [[a, b], [b, c], [c, d], [d, a]];
  return firstContact(at, rotated(step, -centre.heading), reach, edges)?.share ?? Infinity;
}
