import type { ServerPacket, Welcome } from "../generated/messages_pb.ts";
import type { Frame, Game, Notice, World } from "../types.ts";
import { InputClock } from "./input_clock.ts";
import { InputQueue } from "./input_queue.ts";
import { Prediction } from "./prediction.ts";
import { Replica } from "./replica.ts";
import { ViewClock } from "./view_clock.ts";

/** A frame older than this is taken to be off the screen, as in a hidden tab. */
const maxFrameAgeMs = 250;
/** Snapshots that are missing for longer than this are a break, as for a change of space. */
const maxGapS = 0.25;

/** Everything that goes with ticks, from one welcome to the next. */
export class PlayState<Input> {
  readonly replica: Replica;
  readonly prediction: Prediction<Input>;
  readonly queue = new InputQueue();
  readonly #game: Game<Input>;
  readonly #tickRate: number;
  /** The most ticks from one snapshot to the next. */
  readonly #snapshotTicks: number;
  /** From the first tick on. */
  #clocks: { view: ViewClock; input: InputClock } | undefined;
  #leadTick = 0;
  #shown = { moment: 0, atMs: -Infinity };
  /** The moment that the input being made asks to be judged at. */
  #claim: number | undefined;

  constructor(game: Game<Input>, world: World, welcome: Welcome, notify: (n: Notice) => void) {
    this.replica = new Replica(welcome.kinds, notify);
    this.prediction = new Prediction(game, world);
    this.#game = game;
    this.#tickRate = world.tickRate;
    this.#snapshotTicks = Math.ceil(world.tickRate / (welcome.snapshotRate || world.tickRate));
  }

  /** The newest that has arrived, or 0. */
  get tick(): number {
    return this.#clocks?.view.newestTick ?? 0;
  }

  /** Takes a packet that has a tick. False if it must not be acknowledged. */
  receive(packet: ServerPacket, sequence: number, roundTripMs: number, nowMs: number): boolean {
    const tick = Number(packet.tick);
    this.#clocks ??= {
      view: new ViewClock(this.#tickRate, this.#snapshotTicks, tick, nowMs),
      input: new InputClock(this.#tickRate, tick, roundTripMs, nowMs),
    };
    const gap = Math.max(0, tick - this.tick);
    if (gap > this.#snapshotTicks + maxGapS * this.#tickRate) {
      this.#clocks.input.forgetInputs();
    }
    // Ticks that never arrived say nothing about who controls the entity.
    this.prediction.passTicks(Math.min(gap, this.#snapshotTicks));
    this.#clocks.view.observe(tick, nowMs);
    if (packet.inputLead !== undefined && tick > this.#leadTick) {
      this.#leadTick = tick;
      this.#clocks.input.observe(tick, packet.inputLead, roundTripMs, nowMs);
      this.queue.dropThrough(tick + packet.inputLead);
    }
    if (packet.own) {
      this.prediction.correct(packet.own, tick, nowMs);
    }
    return this.replica.apply(packet, sequence);
  }

  /** Asks for each input that is due. */
  makeInputs(read: (number: number) => Input, roundTripMs: number, nowMs: number): void {
    if (!this.#clocks) {
      return;
    }
    const moment = this.#clocks.view.advance(nowMs);
    this.replica.passMoment(moment);
    for (const number of this.#clocks.input.advance(nowMs, this.tick, roundTripMs)) {
      this.#claim = undefined;
      const input = read(number);
      const seen = nowMs - this.#shown.atMs <= maxFrameAgeMs ? this.#shown.moment : moment;
      this.queue.push(number, this.#game.encodeInput(input), this.#claim ?? seen);
      this.prediction.apply(number, input);
    }
  }

  /** Has the input that is being made judged at this moment, not at the latest frame's. */
  claim(moment: number): void {
    this.#claim = moment;
  }

  draw(nowMs: number): Frame | undefined {
    if (!this.#clocks) {
      return undefined;
    }
    const moment = this.#clocks.view.advance(nowMs);
    this.#shown = { moment, atMs: nowMs };
    const own = this.prediction.draw(this.#clocks.input.phase, nowMs);
    const all = this.replica.draw(moment, this.#tickRate);
    return { moment, own, others: all.filter(({ entity }) => entity.id !== own?.id) };
  }
}
