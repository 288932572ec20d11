import { clamp } from "../geometry.ts";
import { Samples } from "./samples.ts";

const wantedLead = 1;
const maxSpeedChange = 0.05;
/** Further out than this many ticks, the clock jumps or pauses instead of drifting. */
const maxError = 6;
/** After a stall, older numbers are skipped. */
const maxCatchUp = 8;
/** Half of what the server takes, so that a stalled server is never left out of reach. */
const maxLead = 24;
/** A few reports of one input show a loss. More show that the client itself had stalled. */
const maxReports = 3;
const remembered = 256;

/** Says when each numbered input is due, so that it reaches the server just before its tick. */
export class InputClock {
  readonly #ticksPerMs: number;
  /** The clock reads the time in ticks plus this. */
  #offset: number;
  #wantedOffset: number;
  #nowMs: number;
  #next: number;
  readonly #made = new Map<number, { offset: number; atMs: number; reports: number }>();
  /** The offsets that would have given the wanted lead. They hold whatever the clock did since. */
  readonly #needed = new Samples(60);
  /** The round trip that the server told when the samples began, or the highest since. */
  #toldMs: number;
  /** Milliseconds from making an input to hearing of it. They follow a slower link at once. */
  readonly #echoes = new Samples(3);

  constructor(tickRate: number, firstTick: number, roundTripMs: number, nowMs: number) {
    this.#ticksPerMs = tickRate / 1000;
    this.#nowMs = nowMs;
    this.#toldMs = roundTripMs;
    this.#next = firstTick + Math.ceil(roundTripMs * this.#ticksPerMs) + 2;
    this.#offset = this.#next - nowMs * this.#ticksPerMs;
    this.#wantedOffset = this.#offset;
  }

  /** How much of the latest input's tick has passed, from 0 to 1. */
  get phase(): number {
    return clamp(this.#nowMs * this.#ticksPerMs + this.#offset - (this.#next - 1), 0, 1);
  }

  /** Takes a tick's `input_lead`, once for each tick. */
  observe(tick: number, lead: number, roundTripMs: number, nowMs: number): void {
    // The clock follows its slowest samples, so those from a much slower link must go.
    if ((this.#toldMs - roundTripMs) * this.#ticksPerMs > maxError) {
      this.#needed.clear();
      this.forgetInputs();
      this.#toldMs = roundTripMs;
    }
    this.#toldMs = Math.max(this.#toldMs, roundTripMs);
    const made = this.#made.get(tick + lead);
    if (made?.reports === 0) {
      this.#echoes.add(nowMs - made.atMs);
    }
    if (made && made.reports++ < maxReports) {
      this.#needed.add(made.offset + wantedLead - lead);
      this.#wantedOffset = this.#needed.quantile(0.95);
    } else {
      // Inputs that are too early get no echo, so an old one must not keep the clock ahead.
      this.#echoes.clear();
    }
  }

  /** After a break in the ticks, the leads of earlier inputs would measure the break. */
  forgetInputs(): void {
    this.#made.clear();
  }

  /** The numbers that have fallen due, in order. None is ever given twice. */
  advance(nowMs: number, newestTick: number, roundTripMs: number): number[] {
    const drift = (nowMs - this.#nowMs) * this.#ticksPerMs * maxSpeedChange;
    const error = this.#wantedOffset - this.#offset;
    this.#offset += Math.abs(error) > maxError ? error : clamp(error, -drift, drift);
    this.#nowMs = nowMs;

    const time = nowMs * this.#ticksPerMs;
    const delayMs = Math.max(roundTripMs, this.#echoes.quantile(0));
    const reading = Math.min(
      time + this.#offset,
      newestTick + delayMs * this.#ticksPerMs + maxLead,
    );
    const due = [];
    this.#next = Math.max(this.#next, Math.floor(reading) - maxCatchUp + 1);
    for (; this.#next <= reading; this.#next++) {
      due.push(this.#next);
      this.#made.set(this.#next, { offset: reading - time, atMs: nowMs, reports: 0 });
    }
    for (const number of this.#made.keys()) {
      if (number >= this.#next - remembered) {
        break;
      }
      this.#made.delete(number);
    }
    return due;
  }
}
