// Geometry with height. Up is +z.

import type { Point, Point3, Pose, Quaternion } from "./types.ts";

export type Angles = Pick<Pose, "heading" | "pitch" | "roll">;

const forward = { x: 1, y: 0, z: 0 };
const left = { x: 0, y: 1, z: 0 };
const up = { x: 0, y: 0, z: 1 };

/** The point `height` above a pose, which is on the ground if it has no z. */
export function above({ x, y, z = 0 }: Point & Pick<Pose, "z">, height = 0): Point3 {
  return { x, y, z: z + height };
}

export function minus3(a: Point3, b: Point3): Point3 {
  return along3(a, b, -1);
}

export function scaled3({ x, y, z }: Point3, factor: number): Point3 {
  return { x: x * factor, y: y * factor, z: z * factor };
}

/** `from + direction * amount` */
export function along3(from: Point3, { x, y, z }: Point3, amount = 1): Point3 {
  return { x: from.x + x * amount, y: from.y + y * amount, z: from.z + z * amount };
}

export function dot3(a: Point3, b: Point3): number {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

export function length3(point: Point3): number {
  return Math.sqrt(dot3(point, point));
}

function cross(a: Point3, b: Point3): Point3 {
  return { x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x };
}

/** The unit vector with this heading and pitch. */
export function directionOf({ heading, pitch = 0 }: Angles): Point3 {
  const level = Math.cos(pitch);
  return { x: Math.cos(heading) * level, y: Math.sin(heading) * level, z: Math.sin(pitch) };
}

export function aimAlong({ x, y, z }: Point3): { heading: number; pitch: number } {
  return { heading: Math.atan2(y, x), pitch: Math.atan2(z, Math.hypot(x, y)) };
}

/** `axis` has length 1. */
function about(axis: Point3, angle: number): Quaternion {
  return { ...scaled3(axis, Math.sin(angle / 2)), w: Math.cos(angle / 2) };
}

export function inverse({ x, y, z, w }: Quaternion): Quaternion {
  return { x: -x, y: -y, z: -z, w };
}

/** The rotation `b`, and then `a`. */
function product(a: Quaternion, b: Quaternion): Quaternion {
  return { ...along3(along3(cross(a, b), a, b.w), b, a.w), w: a.w * b.w - dot3(a, b) };
}

export function rotated3(point: Point3, rotation: Quaternion): Point3 {
  const twice = scaled3(cross(rotation, point), 2);
  return along3(along3(point, twice, rotation.w), cross(rotation, twice));
}

/** The rotation that rolls a body, then pitches it, and then turns it to its heading. */
export function quaternionOf({ heading, pitch = 0, roll = 0 }: Angles): Quaternion {
  return product(product(about(up, heading), about(left, -pitch)), about(forward, roll));
}

function anglesOf(rotation: Quaternion): Angles {
  const aim = aimAlong(rotated3(forward, rotation));
  const side = rotated3(left, product(inverse(quaternionOf(aim)), rotation));
  return { ...aim, roll: Math.atan2(side.z, side.y) };
}

/** The rotation that leads from one attitude to another. */
export function tumbleBetween(from: Angles, to: Angles): Quaternion {
  return product(quaternionOf(to), inverse(quaternionOf(from)));
}

/** An attitude after a share of a rotation, which is taken the short way round. */
export function tumbled(from: Angles, tumble: Quaternion, share: number): Angles {
  const sine = length3(tumble);
  const axis = sine > 0 ? scaled3(tumble, (tumble.w < 0 ? -1 : 1) / sine) : up;
  const angle = 2 * Math.atan2(sine, Math.abs(tumble.w));
  return anglesOf(product(about(axis, angle * share), quaternionOf(from)));
}
