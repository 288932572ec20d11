import type { Box, Point, Pose } from "./types.ts";

export const fullTurn = 2 * Math.PI;

export const origin: Pose = { x: 0, y: 0, heading: 0 };

export function clamp(value: number, min: number, max: number): number {
  return Math.min(Math.max(value, min), max);
}

export function minus(a: Point, b: Point): Point {
  return { x: a.x - b.x, y: a.y - b.y };
}

export function scaled(point: Point, factor: number): Point {
  return { x: point.x * factor, y: point.y * factor };
}

/** `from + direction * amount` */
export function along(from: Point, direction: Point, amount = 1): Point {
  return { x: from.x + direction.x * amount, y: from.y + direction.y * amount };
}

export function dot(a: Point, b: Point): number {
  return a.x * b.x + a.y * b.y;
}

export function length(point: Point): number {
  return Math.hypot(point.x, point.y);
}

export function within({ x, y }: Point, box: Box): Point {
  return { x: clamp(x, box.minX, box.maxX), y: clamp(y, box.minY, box.maxY) };
}

export function rotated({ x, y }: Point, angle: number): Point {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return { x: x * cos - y * sin, y: x * sin + y * cos };
}

export function isFinitePose({ x, y, heading, z = 0, pitch = 0, roll = 0 }: Pose): boolean {
  return Number.isFinite(x + y + heading + z + pitch + roll);
}

/** The pose in the world of one that is given in a carrier's coordinates. */
export function onCarrier(local: Pose, carrier: Pose): Pose {
  const position = along(carrier, rotated(local, carrier.heading));
  const flat = { ...position, heading: carrier.heading + local.heading };
  return local.z === undefined ? flat : { ...local, ...flat, z: local.z + (carrier.z ?? 0) };
}

/** The angle from one heading to another, the short way round. */
export function turnBetween(from: number, to: number): number {
  const turn = to - from;
  return turn - fullTurn * Math.round(turn / fullTurn);
}

/** A share of the way from one angle to another, the short way round. */
export function turned(from: number, to: number, share: number): number {
  return from + turnBetween(from, to) * share;
}
