// The stock game: its input, its movement rule and its events.

import { clamp, fullTurn, length, scaled } from "./geometry.ts";
import * as floats from "./heights/floats.ts";
import { Reader, Writer } from "./netcode/bytes.ts";
import type { Body, Game, GameEvent, Point, World } from "./types.ts";
import { slide } from "./walls.ts";
import { overlapsWall, walk } from "./walls3.ts";

export const bodyRadius = 0.5;
const speed = 6;
const { float } = floats;

// With `arena.height`.
const gravity = 20;
const jumpSpeed = 7;
const standing = { posture: 0, height: 1.8, speedShare: 1 };
const crouched = { posture: 1, height: 1.25, speedShare: 0.5 };
/** A rise of 0 means that a body is on its feet, so one at the top of a jump has this. */
const hangingRise = float(-0.001);
/** A body stands up if it has room from this far above its feet. */
const clearanceM = float(0.05);

/** In the order of their numbers on the wire, from 1. */
export const weapons = ["rifle", "rocket", "melee"] as const;
export type Weapon = typeof weapons[number];

const outcomes = ["miss", "hit", "already_dead", "refused", "launched"] as const;
export type Outcome = typeof outcomes[number];

export interface Input {
  /** Cut to length 1, which is top speed. */
  readonly move: Point;
  readonly aim: number;
  readonly fire?: Weapon | undefined;
  /** The rest is only if the world `hasHeight`: a flat server refuses an input that uses it. */
  readonly pitch?: number | undefined;
  readonly jump?: boolean | undefined;
  readonly crouch?: boolean | undefined;
}

/**
 * A verdict's target is 0 for a miss, and for a victim who is not in the shooter's set. The
 * optional members come with height; `hitbox` is an index into `hitboxesOf` the victim.
 */
export type Event =
  | {
    type: "verdict"; input: number; target: number; outcome: Outcome; rewindMs: number;
    hitbox?: number;
  }
  | { type: "tracer"; shooter: number; aim: number; reach: number; pitch?: number }
  | { type: "explosion"; x: number; y: number; radius: number; z?: number };

export function isAlive(body: Body): boolean {
  return body.state.length === 0;
}

/** The fewest ticks from a shot with this weapon to the next shot with any. */
export function intervalTicks(weapon: Weapon, world: World): number {
  const ticks = (world.constants.get(`${weapon}.interval_s`) ?? 0) * world.tickRate;
  // The server's allowance, which keeps a rounding error from adding a tick.
  return Math.max(0, Math.ceil(ticks - 1e-4));
}

function pitchOf({ pitch = 0 }: Input): number {
  return clamp(pitch, -fullTurn / 4, fullTurn / 4);
}

function usesHeight({ pitch, jump, crouch }: Input): boolean {
  return Boolean(pitch || jump || crouch);
}

function hasRoomToStand(body: Body, world: World): boolean {
  const shape = { radius: 0.9 * bodyRadius, height: float(standing.height) - clearanceM };
  return !overlapsWall({ ...body, z: (body.z ?? 0) + clearanceM }, shape, world);
}

/** It rounds where the server does, so that the two take each stair in the same tick. */
function moveWithHeight(body: Body, input: Input, world: World): Body {
  const tickS = float(1 / world.tickRate);
  const staysDown = body.posture === crouched.posture && !hasRoomToStand(body, world);
  const stance = input.crouch || staysDown ? crouched : standing;
  const { posture, height, speedShare } = stance;
  const move = floats.rounded(input.move);
  const share = floats.length(move) > 1 ? floats.normalised(move) : move;
  const start = body.rise || (input.jump && stance === standing ? jumpSpeed : 0);
  const slowing = float(gravity * tickS);
  const step = {
    ...floats.scaled(share, float(speed * tickS) * speedShare),
    z: float(start * tickS) - float(slowing * tickS) / 2,
  };
  const { feet, isGrounded, hitCeiling } = walk(body, step, { radius: bodyRadius, height }, world);
  const rise = isGrounded ? 0 : float((hitCeiling ? 0 : start) - slowing) || hangingRise;
  return { ...body, ...feet, heading: input.aim, pitch: pitchOf(input), posture, rise };
}

export const game: Game<Input> = {
  name: "arena",
  version: 1,

  encodeInput(input) {
    const { move, aim, fire, jump, crouch } = input;
    const weapon = fire ? weapons.indexOf(fire) + 1 : 0;
    const buttons = (jump ? 1 : 0) | (crouch ? 2 : 0);
    const isLong = usesHeight(input);
    const writer = new Writer(isLong ? 24 : 16).f32(move.x).f32(move.y).f32(aim).u32(weapon);
    return (isLong ? writer.f32(pitchOf(input)).u32(buttons) : writer).buffer;
  },

  predict(body, input, world) {
    const { move, aim } = input;
    if (world.hasHeight) {
      const limp = { move: { x: 0, y: 0 }, aim: body.heading, pitch: body.pitch ?? 0 };
      return moveWithHeight(body, isAlive(body) ? input : limp, world);
    }
    if (!isAlive(body) || usesHeight(input)) {
      return body;
    }
    const step = scaled(move, speed / world.tickRate / Math.max(1, length(move)));
    return { ...body, ...slide(body, step, bodyRadius, world), heading: aim };
  },
};

/** Undefined for an event that this version does not know. */
export function readEvent({ type, data, entity }: GameEvent): Event | undefined {
  const reader = new Reader(data);
  if (type === 1 && data.length >= 24) {
    const input = Number(reader.u64());
    const target = Number(reader.u64());
    const outcome = outcomes[reader.u32()];
    const rewindMs = reader.f32();
    const more = data.length >= 28 && { hitbox: reader.u32() };
    return outcome && { type: "verdict", input, target, outcome, rewindMs, ...more };
  }
  if (type === 2 && data.length >= 4) {
    const aim = reader.u16() * fullTurn / 65_536;
    const reach = reader.u16() / 10;
    const more = data.length >= 6 && { pitch: reader.i16() * fullTurn / 65_536 };
    return { type: "tracer", shooter: entity, aim, reach, ...more };
  }
  if (type === 3 && data.length >= 12) {
    const blast = { x: reader.f32(), y: reader.f32(), radius: reader.f32() };
    return { type: "explosion", ...blast, ...data.length >= 16 && { z: reader.f32() } };
  }
  return undefined;
}
