import { clamp } from "../geometry.ts";
import { Samples } from "./samples.ts";

/** A link counts as lossy for this long after a snapshot goes missing. */
const lossMemoryMs = 5000;
const maxOverrunMs = 200;
/** Further behind than this, the moment jumps instead of hurrying. */
const maxLagMs = 250;
const maxSpeedChange = 0.2;

/** The moment to draw: a fractional tick that runs steadily behind the ticks as they arrive. */
export class ViewClock {
  newestTick: number;
  readonly #ticksPerMs: number;
  readonly #snapshotTicks: number;
  /** Each tick less its time of arrival, in ticks. */
  readonly #offsets = new Samples(31);
  #offset = 0;
  #jitter = 0;
  #lossMs = -Infinity;
  #moment: number;
  #nowMs: number;

  /** `snapshotTicks` is the most ticks from one snapshot to the next. */
  constructor(tickRate: number, snapshotTicks: number, firstTick: number, nowMs: number) {
    this.#snapshotTicks = snapshotTicks;
    this.#ticksPerMs = tickRate / 1000;
    this.#nowMs = nowMs;
    this.newestTick = firstTick - 1;
    this.observe(firstTick, nowMs);
    this.#moment = firstTick - this.#delay();
  }

  /** What `advance` last gave. */
  get moment(): number {
    return this.#moment;
  }

  observe(tick: number, nowMs: number): void {
    if (tick <= this.newestTick) {
      return;
    }
    if (tick > this.newestTick + this.#snapshotTicks) {
      this.#lossMs = nowMs;
    }
    this.newestTick = tick;
    const offset = tick - nowMs * this.#ticksPerMs;
    this.#offsets.add(offset);
    this.#offset = this.#offsets.quantile(0.5);
    this.#jitter += (Math.abs(offset - this.#offset) - this.#jitter) / 16;
  }

  /** Never less than it gave before. */
  advance(nowMs: number): number {
    const elapsed = (nowMs - this.#nowMs) * this.#ticksPerMs;
    this.#nowMs = nowMs;
    const steady = this.#moment + elapsed;
    const error = nowMs * this.#ticksPerMs + this.#offset - this.#delay() - steady;
    const nudge = clamp(error / 10, -maxSpeedChange, maxSpeedChange) * Math.min(elapsed, 10);
    const next = steady + (error > maxLagMs * this.#ticksPerMs ? error : nudge);
    this.#moment = clamp(next, this.#moment, this.newestTick + maxOverrunMs * this.#ticksPerMs);
    return this.#moment;
  }

  #delay(): number {
    const ticks = this.#snapshotTicks;
    const loss = this.#nowMs - this.#lossMs < lossMemoryMs ? ticks : 0;
    return Math.min(ticks + 1 + 2 * this.#jitter + loss, 2 * ticks + 1 + 100 * this.#ticksPerMs);
  }
}
