import { clamp, length, minus, onCarrier, rotated, within } from "../geometry.ts";
import {
  above, along3, dot3, inverse, length3, minus3, quaternionOf, rotated3,
} from "../geometry3.ts";
import { firstContact, type Edge } from "../sweep.ts";
import type { Hitbox, Hitbox3, Kind, Point, Point3, Pose, Quaternion } from "../types.ts";

/** A sphere this near a hitbox touches it. */
const touchM = 1e-5;
/** A grazing path halves its distance from the contact in each round, and any other does better. */
const maxRounds = 32;

/** A kind's hitboxes in a world with height. There are none for a posture that it lacks. */
export function hitboxesOf(kind: Kind, posture = 0): readonly Hitbox3[] {
  return (posture === 0 ? kind : kind.postures[posture - 1])?.hitboxes3 ?? [];
}

/** How a body is turned: by its heading alone, unless its kind tumbles. */
export function rotationOf(kind: Kind, pose: Pose): Quaternion {
  return quaternionOf(kind.tumbles ? pose : { heading: pose.heading });
}

/** The share of a step at which a sphere first touches any of a body's hitboxes, or Infinity. */
export function touchBody(
  from: Point3, step: Point3, radius: number, kind: Kind, pose: Pose,
): number {
  if (pose.z === undefined) {
    return Math.min(...kind.hitboxes.map((each) => touchHitbox(from, step, radius, each, pose)));
  }
  const toBody = inverse(rotationOf(kind, pose));
  const [at, way] = [rotated3(minus3(from, above(pose)), toBody), rotated3(step, toBody)];
  const hitboxes = hitboxesOf(kind, pose.posture);
  return Math.min(...hitboxes.map((each) => touchHitbox3(at, way, radius, each)));
}

/**
 * The same for one hitbox, with the step in the body's coordinates. The distance to a box is convex
 * along a line, so Newton's method closes on the first contact and never passes it.
 */
export function touchHitbox3(from: Point3, step: Point3, radius: number, hitbox: Hitbox3): number {
  const toBox = inverse(hitbox.rotation);
  const [start, way] = [rotated3(minus3(from, hitbox.centre), toBox), rotated3(step, toBox)];
  const { x, y, z } = hitbox.halfSize;
  for (let round = 0, share = 0; round < maxRounds && share <= 1; round++) {
    const at = along3(start, way, share);
    const nearest = { x: clamp(at.x, -x, x), y: clamp(at.y, -y, y), z: clamp(at.z, -z, z) };
    const away = minus3(at, nearest);
    const gap = length3(away) - radius - hitbox.radius;
    if (gap <= touchM) {
      return share;
    }
    const closing = -dot3(away, way) / length3(away);
    share += closing > 0 ? gap / closing : Infinity;
  }
  return Infinity;
}

/** The same in the plane. */
function touchHitbox(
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
