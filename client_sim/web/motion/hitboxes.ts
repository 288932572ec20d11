import { clamp, length, minus, onCarrier, rotated, within } from "../geometry.ts";
import { above, along3, inverse, minus3, quaternionOf, rotated3 } from "../geometry3.ts";
import { firstContact, type Edge } from "../sweep.ts";
import { firstTouch } from "../sweep3.ts";
import type { Hitbox, Hitbox3, Kind, Point, Point3, Pose, Posture, Quaternion } from "../types.ts";

/** A posture that the kind lacks counts as 0. */
function shapeOf(kind: Kind, posture = 0): Kind | Posture {
  return kind.postures?.[posture - 1] ?? kind;
}

/** A kind's hitboxes in a posture. There are none in a flat world. */
export function hitboxesOf(kind: Kind, posture = 0): readonly Hitbox3[] {
  return shapeOf(kind, posture).hitboxes3 ?? [];
}

/** Where a body sees from, and its shots start. */
export function eyeOf(kind: Kind, pose: Pose): Point3 {
  return above(pose, shapeOf(kind, pose.posture).eyeHeight);
}

/** The middle of a body's hitbox in the world, or undefined if it has none of that name. */
export function hitboxCentre(kind: Kind, pose: Pose, name: string): Point3 | undefined {
  const hitbox = hitboxesOf(kind, pose.posture).find((each) => each.name === name);
  return hitbox && along3(above(pose), rotated3(hitbox.centre, rotationOf(kind, pose)));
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

/** The same for one hitbox, with the step in the body's coordinates. */
function touchHitbox3(from: Point3, step: Point3, radius: number, hitbox: Hitbox3): number {
  const toBox = inverse(hitbox.rotation);
  const [start, way] = [rotated3(minus3(from, hitbox.centre), toBox), rotated3(step, toBox)];
  const { x, y, z } = hitbox.halfSize;
  return firstTouch(start, way, radius + hitbox.radius, (at) => (
    { x: clamp(at.x, -x, x), y: clamp(at.y, -y, y), z: clamp(at.z, -z, z) }
  ));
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
