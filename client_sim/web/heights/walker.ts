// An upright body among walls with heights. It follows server/spatial/walls/walk.cpp, operation by
// operation: a last bit can decide whether a body is on a stair, or has fallen off a roof.

import { clamp } from "../geometry.ts";
import type { Cylinder, Gait, Point, Point3, Stride, Wall } from "../types.ts";
import { edgesOf } from "../wall_set.ts";
import {
  distanceSquared, divided, dot, float, length, minus, normalised, plus, scaled,
} from "./floats.ts";
import { encloses, overlaps, touchEdge, type Sweep, type Touch } from "./outline.ts";

/** A top or a base holds a body only within this share of its radius. */
const footing = float(0.99);
/** A step is taken in pieces of half the body's radius, so that it meets stairs one at a time. */
const maxPieces = 16;
const thinnestM = float(0.01);
const maxSlides = 4;
/** A sliding body is nudged off the wall by this share of the slide, or by a float's rounding. */
const slideLift = float(1e-3);
const floatRounding = 2 ** -22;
/** Between two walls whose normals are this opposed, a body goes on at a share of its radius. */
const facing = float(-0.9999);
const squeezed = float(0.998);

interface Hit extends Touch {
  readonly wall: Wall;
}

/** The highest that a body's feet can be while it is under a wall. */
function highestUnder({ base = -Infinity }: Wall, height: number): number {
  return float(base - height);
}

export function isLevelWith(wall: Wall, feet: number, height: number): boolean {
  const { base = -Infinity, top = Infinity } = wall;
  return feet < top && (feet > highestUnder(wall, height) || feet >= base);
}

function isBefore(a: Touch, b: Touch): boolean {
  return (a.distance - b.distance || a.normal.x - b.normal.x || a.normal.y - b.normal.y) < 0;
}

/** A body may back off what it touches, so only an edge that it moves into counts. */
function firstHit(sweep: Sweep, walls: readonly Wall[]): Hit | undefined {
  let first: Hit | undefined;
  for (const wall of walls) {
    for (const edge of edgesOf(wall)) {
      const touch = touchEdge(sweep, edge);
      if (touch && dot(touch.normal, sweep.direction) < 0 && (!first || isBefore(touch, first))) {
        first = { ...touch, wall };
      }
    }
  }
  return first;
}

/** A body on one step. Every number that it is given must already be a 32-bit float. */
export class Walker {
  readonly #walls: readonly Wall[];
  readonly #radius: number;
  readonly #height: number;
  readonly #gait: Required<Gait>;
  #feet: Point3;
  /** The heights between which the feet can move straight up or down. */
  #room: { floor: number; ceiling: number };

  constructor(walls: readonly Wall[], feet: Point3, shape: Cylinder, gait: Required<Gait>) {
    this.#walls = walls;
    this.#radius = Math.max(shape.radius, thinnestM);
    this.#height = shape.height;
    this.#gait = gait;
    this.#feet = feet;
    this.#room = this.#findRoom();
    this.#feet = { ...feet, z: Math.max(feet.z, this.#room.floor) };
  }

  walk(step: Point3): Stride {
    const pieces = clamp(Math.ceil(float(2 * length(step) / this.#radius)), 1, maxPieces);
    let hitCeiling = false;
    for (let taken = 0; taken < pieces; taken++) {
      const start = this.#feet.z;
      const keepsToFloor = start <= this.#room.floor && step.z <= 0;
      this.#moveAcross(divided(step, pieces));
      const { floor, ceiling } = this.#room;
      const stepsDown = keepsToFloor && floor >= float(start - this.#gait.stepHeight);
      const wanted = stepsDown ? floor : float(start + float(step.z / pieces));
      this.#feet = { ...this.#feet, z: clamp(wanted, floor, ceiling) };
      hitCeiling ||= wanted > ceiling;
    }
    const feet = this.#feet;
    return { feet, isGrounded: step.z <= 0 && feet.z <= this.#room.floor, hitCeiling };
  }

  #findRoom(): { floor: number; ceiling: number } {
    const { z } = this.#feet;
    const sole = float(footing * this.#radius);
    let [floor, ceiling] = [this.#gait.ground, Infinity];
    for (const wall of this.#walls.filter((each) => overlaps(each, this.#feet, sole))) {
      const { base = -Infinity, top = Infinity } = wall;
      const limit = highestUnder(wall, this.#height);
      if (top <= z || (top <= float(z + this.#gait.stepHeight) && z > limit)) {
        floor = Math.max(floor, top);
      } else if (base > z) {
        ceiling = Math.min(ceiling, Math.max(limit, z));
      }
    }
    return { floor: Math.min(floor, ceiling), ceiling };
  }

  /** Where a step at one height ends, and the lowest top of the walls that it ran into. */
  #slideAt(z: number, step: Point): { end: Point3; ledge: number } {
    const walls = this.#walls
      .filter((wall) => isLevelWith(wall, z, this.#height) && !encloses(wall, this.#feet));
    let origin: Point = this.#feet;
    let [rest, ledge, radius, lastNormal] = [step, Infinity, this.#radius, { x: 0, y: 0 }];
    for (let slides = 0; slides < maxSlides && dot(rest, step) > 0; slides++) {
      const [direction, reach] = [normalised(rest), length(rest)];
      const hit = firstHit({ origin, direction, reach, radius }, walls);
      if (!hit) {
        origin = plus(origin, rest);
        break;
      }
      const { distance, normal, wall } = hit;
      radius = dot(lastNormal, normal) < facing ? float(this.#radius * squeezed) : radius;
      lastNormal = normal;
      ledge = Math.min(ledge, wall.top ?? Infinity);
      origin = plus(origin, scaled(direction, distance));
      rest = scaled(direction, float(reach - distance));
      rest = minus(rest, scaled(normal, dot(rest, normal)));
      const rounding = floatRounding * Math.max(Math.abs(origin.x), Math.abs(origin.y));
      rest = plus(rest, scaled(normal, Math.max(float(length(rest) * slideLift), rounding)));
    }
    return { end: { x: origin.x, y: origin.y, z }, ledge };
  }

  /**
   * Tries the step at the body's own height, and again from the top of each low wall that is in the
   * way. The try that ends nearest to the goal wins.
   */
  #moveAcross(step: Point): void {
    const feet = this.#feet;
    const goal = plus(feet, step);
    const highest = Math.min(float(feet.z + this.#gait.stepHeight), this.#room.ceiling);
    let slide = this.#slideAt(feet.z, step);
    let best = slide.end;
    while (slide.ledge <= highest) {
      slide = this.#slideAt(slide.ledge, step);
      if (distanceSquared(slide.end, goal) < distanceSquared(best, goal)) {
        best = slide.end;
      }
    }
    if (best.x !== feet.x || best.y !== feet.y || best.z !== feet.z) {
      this.#feet = best;
      this.#room = this.#findRoom();
    }
  }
}
