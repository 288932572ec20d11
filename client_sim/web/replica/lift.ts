// The part of a keyframe that only a game with height has. docs/protocol.md gives the rules, under
// "Heights in keyframes".

import { fullTurn } from "../geometry.ts";
import type { Pose } from "../types.ts";

/** In the wire's whole units. */
export interface Lift {
  z: number;
  velocityZ: number;
  fall: number;
  pitch: number;
  posture: number;
  roll: number;
}

/** The lift of a row that is `ticks` after its baseline. */
export function liftAfter(baseline: Lift, ticks: number, change: Lift): Lift {
  const { z, velocityZ, fall, pitch, posture, roll } = baseline;
  const newVelocityZ = velocityZ - Math.floor(fall * ticks / 64) + change.velocityZ;
  return {
    z: z + Math.floor((128 * velocityZ * ticks - fall * ticks ** 2) / 2048) + change.z,
    velocityZ: newVelocityZ,
    fall: (newVelocityZ === 0 ? 0 : fall) + change.fall,
    pitch: pitch + change.pitch,
    posture: posture + change.posture,
    roll: roll + change.roll,
  };
}

/** In metres, some ticks after the keyframe. */
export function heightAfter({ z, velocityZ, fall }: Lift, ticks: number): number {
  return z / 64 + ticks * velocityZ / 1024 - ticks ** 2 * fall / 131_072;
}

/** The height some ticks after keyframe `a`, where `b` comes `span` ticks after it. */
export function heightBetween(a: Lift, b: Lift, span: number, ticks: number): number {
  const gapAt = (tick: number) => heightAfter(b, tick - span) - heightAfter(a, tick);
  const curvesCross = gapAt(0) * gapAt(span) < 0;
  const heightAt = (tick: number) => {
    const isOnB = tick >= span || (curvesCross && gapAt(tick) * gapAt(span) > 0);
    return isOnB ? heightAfter(b, tick - span) : heightAfter(a, tick);
  };
  const tick = Math.floor(ticks);
  const before = heightAt(tick);
  return before + (heightAt(tick + 1) - before) * (ticks - tick);
}

export function stanceOf(lift: Lift): Required<Pick<Pose, "pitch" | "roll" | "posture">> {
  const { pitch, roll, posture } = lift;
  return { pitch: pitch * fullTurn / 1024, roll: roll * fullTurn / 1024, posture };
}
