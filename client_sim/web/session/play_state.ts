import type { Kind, ServerPacket } from "../generated/messages_pb.ts";
import type { Frame, Game, Notice, World } from "../types.ts";
import { InputClock } from "./input_clock.ts";
import { InputQueue } from "./input_queue.ts";
import { Prediction } from "./prediction.ts";
import { Replica } from "./replica.ts";
import { ViewClock } from "./view_clock.ts";

/** A frame older than this is taken to be off the screen, as in a hidden tab. */
const maxFrameAgeMs = 250;

/** Everything that goes with ticks, from one welcome to the next. */
export class PlayState<Input> {
  readonly replica: Replica;
  readonly prediction: Prediction<Input>;
  readonly queue = new InputQueue();
  readonly #game: Game<Input>;
  readonly #tickRate: number;
  /** From the first tick on. */
  #clocks: { view: ViewClock; input: InputClock } | undefined;
  #leadTick = 0;
  #shown = { moment: 0, atMs: -Infinity };

  constructor(game: Game<Input>, world: World, kinds: Kind[], notify: (notice: Notice) => void) {
    this.replica = new Replica(kinds, notify);
    this.prediction = new Prediction(game, world);
    this.#game = game;
    this.#tickRate = world.tickRate;
  }

  /** The newest that has arrived, or 0. */
  get tick(): number {
    return this.#clocks?.view.newestTick ?? 0;
  }

  /** Takes a packet that has a tick. False if it must not be acknowledged. */
  receive(packet: ServerPacket, sequence: number, roundTripMs: number, nowMs: number): boolean {
    const tick = Number(packet.tick);
    this.#clocks ??= {
      view: new ViewClock(this.#tickRate, tick, nowMs),
      input: new InputClock(this.#tickRate, tick, roundTripMs, nowMs),
    };
    this.#clocks.view.observe(tick, nowMs);
    if (packet.inputLead !== undefined && tick > this.#leadTick) {
      this.#leadTick = tick;
      this.#clocks.input.observe(tick, packet.inputLead);
      this.queue.dropThrough(tick + packet.inputLead);
    }
    if (packet.own) {
      this.prediction.correct(packet.own, tick, nowMs);
    }
    this.prediction.passTick(tick);
    return this.replica.apply(packet, sequence);
  }

  /** Asks for each input that is due, and says whether any was. */
  makeInputs(read: (number: number) => Input, roundTripMs: number, nowMs: number): boolean {
    if (!this.#clocks) {
      return false;
    }
    const moment = this.#clocks.view.advance(nowMs);
    this.replica.passMoment(moment);
    const due = this.#clocks.input.advance(nowMs, this.tick, roundTripMs);
    for (const number of due) {
      const input = read(number);
      const seen = nowMs - this.#shown.atMs <= maxFrameAgeMs ? this.#shown.moment : moment;
      this.queue.push(number, this.#game.encodeInput(input), seen);
      this.prediction.apply(number, input);
    }
    return due.length > 0;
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
