import type { Point } from "./types.ts";

export const fullTurn = 2 * Math.PI;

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

/** A share of the way from one angle to another, the short way round. */
export function turned(from: number, to: number, share: number): number {
  const turn = to - from;
  return from + (turn - fullTurn * Math.round(turn / fullTurn)) * share;
}
