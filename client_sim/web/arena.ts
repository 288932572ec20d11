// The stock game: its input, its movement rule and its events.

import { fullTurn, length, scaled } from "./geometry.ts";
import { Reader, Writer } from "./netcode/bytes.ts";
import type { Body, Game, GameEvent, Point, World } from "./types.ts";
import { slide } from "./walls.ts";

export const bodyRadius = 0.5;
const speed = 6;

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
}

/** A verdict's target is 0 for a miss, and for a victim who is not in the shooter's set. */
export type Event =
  | { type: "verdict"; input: number; target: number; outcome: Outcome; rewindMs: number }
  | { type: "tracer"; shooter: number; aim: number; reach: number }
  | { type: "explosion"; x: number; y: number; radius: number };

export function isAlive(body: Body): boolean {
  return body.state.length === 0;
}

/** The fewest ticks from a shot with this weapon to the next shot with any. */
export function intervalTicks(weapon: Weapon, world: World): number {
  const ticks = (world.constants.get(`${weapon}.interval_s`) ?? 0) * world.tickRate;
  // The server's allowance, which keeps a rounding error from adding a tick.
  return Math.max(0, Math.ceil(ticks - 1e-4));
}

export const game: Game<Input> = {
  name: "arena",
  version: 1,

  encodeInput({ move, aim, fire }) {
    const weapon = fire ? weapons.indexOf(fire) + 1 : 0;
    return new Writer(16).f32(move.x).f32(move.y).f32(aim).u32(weapon).buffer;
  },

  predict(body, { move, aim }, world) {
    if (!isAlive(body)) {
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
    return outcome && { type: "verdict", input, target, outcome, rewindMs: reader.f32() };
  }
  if (type === 2 && data.length >= 4) {
    const aim = reader.u16() * fullTurn / 65_536;
    return { type: "tracer", shooter: entity, aim, reach: reader.u16() / 10 };
  }
  if (type === 3 && data.length >= 12) {
    return { type: "explosion", x: reader.f32(), y: reader.f32(), radius: reader.f32() };
  }
  return undefined;
}
