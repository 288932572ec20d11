// Plane geometry that rounds to 32 bits after each operation, and so gives the server's results.

import type { Point } from "../types.ts";

export const float = Math.fround;

export function rounded({ x, y }: Point): Point {
  return { x: float(x), y: float(y) };
}

export function plus(a: Point, b: Point): Point {
  return { x: float(a.x + b.x), y: float(a.y + b.y) };
}

export function minus(a: Point, b: Point): Point {
  return { x: float(a.x - b.x), y: float(a.y - b.y) };
}

export function scaled({ x, y }: Point, factor: number): Point {
  return { x: float(x * factor), y: float(y * factor) };
}

export function divided({ x, y }: Point, divisor: number): Point {
  return { x: float(x / divisor), y: float(y / divisor) };
}

export function dot(a: Point, b: Point): number {
  return float(float(a.x * b.x) + float(a.y * b.y));
}

export function cross(a: Point, b: Point): number {
  return float(float(a.x * b.y) - float(a.y * b.x));
}

export function distanceSquared(a: Point, b: Point): number {
  const gap = minus(a, b);
  return dot(gap, gap);
}

export function length(point: Point): number {
  return float(Math.sqrt(dot(point, point)));
}

/** The zero vector stays zero. */
export function normalised(point: Point): Point {
  return divided(point, length(point) || Infinity);
}

/** `point` turned by the angle of a unit vector. */
export function turned(point: Point, turn: Point): Point {
  return unturned(point, { x: turn.x, y: -turn.y });
}

export function unturned(point: Point, turn: Point): Point {
  return { x: dot(point, turn), y: cross(turn, point) };
}
