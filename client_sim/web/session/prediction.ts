import type { Own } from "../generated/messages_pb.ts";
import { along, length, minus, scaled, turned } from "../geometry.ts";
import type { Body, Game, Point, World } from "../types.ts";

/** Inputs kept for replay. The server passes over any that are older than this. */
const maxPending = 256;
const smoothingHalfLifeMs = 60;
const origin: Point = { x: 0, y: 0 };

/** The own entity: the server's last word on it, and then the inputs that it has yet to apply. */
export class Prediction<Input> {
  body: Body | undefined;
  /** How far the latest correction moved the body. */
  correctionM = 0;
  readonly #game: Game<Input>;
  readonly #world: World;
  #pending: { number: number; input: Input }[] = [];
  #ownTick = 0;
  #ticksWithoutOwn = 0;
  #jumps = 0;
  /** What the latest input did, so that the body can be drawn part of the way through it. */
  #step = origin;
  #headingBefore = 0;
  #error = origin;
  #errorMs = 0;

  constructor(game: Game<Input>, world: World) {
    this.#game = game;
    this.#world = world;
  }

  apply(number: number, input: Input): void {
    if (this.#pending.push({ number, input }) > maxPending) {
      this.#pending.shift();
    }
    const before = this.body;
    if (before) {
      this.body = this.#predict(before, input);
      this.#step = minus(this.body, before);
      this.#headingBefore = before.heading;
    }
  }

  correct(own: Own, tick: number, nowMs: number): void {
    if (tick <= this.#ownTick) {
      return;
    }
    this.#ownTick = tick;
    this.#ticksWithoutOwn = 0;
    const { x, y, heading, space, state } = own;
    const restored: Body = { id: Number(own.entity), x, y, heading, space, state };
    const applied = tick - Number(own.inputLag);
    this.#pending = this.#pending.filter(({ number }) => number > applied);
    const body = this.#pending.reduce((next, { input }) => this.#predict(next, input), restored);

    if (this.body?.id === body.id && this.#jumps === own.jumps) {
      const difference = minus(this.body, body);
      this.correctionM = length(difference);
      this.#error = along(this.#errorAt(nowMs), difference);
    } else {
      this.correctionM = 0;
      this.#error = origin;
      this.#step = origin;
      this.#headingBefore = body.heading;
    }
    this.#errorMs = nowMs;
    this.#jumps = own.jumps;
    this.body = body;
  }

  /** No packet says that control has ended: a second of ticks with no `own` does. */
  passTicks(count: number): void {
    this.#ticksWithoutOwn += count;
    if (this.#ticksWithoutOwn > this.#world.tickRate) {
      this.body = undefined;
    }
  }

  /** The body as it would be after one more input. */
  after(input: Input): Body | undefined {
    return this.body && this.#predict(this.body, input);
  }

  draw(phase: number, nowMs: number): Body | undefined {
    return this.body && {
      ...this.body,
      ...along(along(this.body, this.#step, phase - 1), this.#errorAt(nowMs)),
      heading: turned(this.#headingBefore, this.body.heading, phase),
    };
  }

  #predict(body: Body, input: Input): Body {
    return this.#game.predict?.(body, input, this.#world) ?? body;
  }

  #errorAt(nowMs: number): Point {
    return scaled(this.#error, 0.5 ** ((nowMs - this.#errorMs) / smoothingHalfLifeMs));
  }
}
