import { along, clamp, dot, fullTurn, minus, turned } from "../geometry.ts";
import { tumbleBetween, tumbled } from "../geometry3.ts";
import type { Point, Pose } from "../types.ts";
import { heightAfter, heightBetween, liftAfter, stanceOf, type Lift } from "./lift.ts";
import { maxBaselineTicks, type Row } from "./rows.ts";

/** The gap between two keyframes' lines is spread over this many ticks. */
const blendTicks = 4;

/** In the wire's whole units, so that rows add up exactly as on the server. */
export interface Keyframe {
  tick: number;
  x: number;
  y: number;
  vx: number;
  vy: number;
  heading: number;
  jumps: number;
  /** The id of the entity in whose coordinates all this is given, or 0. */
  carrier: number;
  fineHeading: number;
  spin: number;
  passable: boolean;
  /** Only in a world with height. */
  lift?: Lift | undefined;
}

/** Where an entity is at a moment. */
export interface Place {
  /** In the carrier's coordinates, or with no carrier in the world's. */
  readonly pose: Pose;
  /** An id, or 0. */
  readonly carrier: number;
  readonly passable: boolean;
}

/** In metres for each tick. */
function velocityOf(keyframe: Keyframe): Point {
  return { x: keyframe.vx / 256, y: keyframe.vy / 256 };
}

function headingAt({ tick, heading, fineHeading, spin }: Keyframe, moment: number): number {
  return (heading * 256 + fineHeading + spin * (moment - tick)) * fullTurn / 65_536;
}

function lineAt(keyframe: Keyframe, moment: number): Point {
  const start = { x: keyframe.x / 64, y: keyframe.y / 64 };
  return along(start, velocityOf(keyframe), moment - keyframe.tick);
}

function beyond(keyframe: Keyframe, moment: number): Pose {
  const { x, y } = lineAt(keyframe, moment);
  const { lift, tick } = keyframe;
  const heading = headingAt(keyframe, moment);
  return lift
    ? { x, y, heading, z: heightAfter(lift, moment - tick), ...stanceOf(lift) }
    : { x, y, heading };
}

function between(a: Keyframe, b: Keyframe, moment: number, tumbles: boolean): Pose {
  const parting = minus(velocityOf(b), velocityOf(a));
  const gapAt = (time: number) => minus(lineAt(b, time), lineAt(a, time));
  const speedSquared = dot(parting, parting);
  const closest = speedSquared > 0 ? b.tick - dot(gapAt(b.tick), parting) / speedSquared : b.tick;
  const corner = clamp(closest, a.tick, b.tick);
  const blendStart = Math.max(a.tick, b.tick - blendTicks);
  const share = clamp((moment - blendStart) / (b.tick - blendStart), 0, 1);
  const { x, y } = moment < corner
    ? along(lineAt(a, moment), gapAt(corner), share)
    : along(lineAt(b, moment), gapAt(corner), share - 1);
  const heading = turned(headingAt(a, moment), headingAt(b, moment), share);
  if (!a.lift || !b.lift) {
    return { x, y, heading };
  }
  const z = heightBetween(a.lift, b.lift, b.tick - a.tick, moment - a.tick);
  const from = { heading: headingAt(a, moment), ...stanceOf(a.lift) };
  const to = { heading: headingAt(b, moment), ...stanceOf(b.lift) };
  const angles = tumbles
    ? tumbled(from, tumbleBetween(from, to), share)
    : { heading, pitch: turned(from.pitch, to.pitch, share) };
  return { x, y, z, ...from, ...angles };
}

/** One entity's keyframes: the baselines for its rows, and the path along which it is drawn. */
export class Track {
  /** In order of tick. */
  readonly #keyframes: Keyframe[] = [];
  readonly #tumbles: boolean;

  constructor(tumbles = false) {
    this.#tumbles = tumbles;
  }

  get newest(): Readonly<Keyframe> | undefined {
    return this.#keyframes.at(-1);
  }

  add(keyframe: Keyframe): void {
    const keyframes = this.#keyframes;
    const before = keyframes.findLastIndex(({ tick }) => tick < keyframe.tick);
    keyframes.splice(before + 1, keyframes[before + 1]?.tick === keyframe.tick ? 1 : 0, keyframe);
    const newest = keyframes.at(-1) ?? keyframe;
    const oldest = keyframes.findLastIndex(({ tick }) => tick < newest.tick - maxBaselineTicks);
    keyframes.splice(0, Math.max(0, oldest));
  }

  /** False if the row's baseline is not here. */
  addRow(row: Row, packetTick: number): boolean {
    const { ticks, lift } = row;
    const tick = packetTick - row.age;
    const baseline = this.#keyframes.find((keyframe) => keyframe.tick === tick - ticks);
    if (!baseline) {
      return false;
    }
    const travel = (speed: number, change: number) =>
      Math.floor(((2 * speed + change) * ticks + change) / 8);
    this.add({
      ...baseline,
      tick,
      x: baseline.x + travel(baseline.vx, row.vx) + row.x,
      y: baseline.y + travel(baseline.vy, row.vy) + row.y,
      vx: baseline.vx + row.vx,
      vy: baseline.vy + row.vy,
      heading: (baseline.heading + row.heading) & 0xff,
      fineHeading: baseline.fineHeading + (row.fineHeading ?? 0),
      lift: baseline.lift && lift && liftAfter(baseline.lift, ticks, lift),
    });
    return true;
  }

  /** Undefined before the first keyframe. */
  placeAt(moment: number, tickRate: number): Place | undefined {
    const index = this.#keyframes.findLastIndex(({ tick }) => tick <= moment);
    const a = this.#keyframes[index];
    const b = this.#keyframes[index + 1];
    if (!a) {
      return undefined;
    }
    const until = Math.min(moment, a.tick + tickRate);
    const pose = b?.jumps === a.jumps ? between(a, b, moment, this.#tumbles) : beyond(a, until);
    return { pose, carrier: a.carrier, passable: a.passable };
  }
}
