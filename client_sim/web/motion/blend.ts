import { origin } from "../geometry.ts";
import type { Pose } from "../types.ts";
import { offsetBetween, shifted, type Offset } from "./offset.ts";

const halfLifeMs = 60;
/** By then, a gap of 100 m is under a tenth of a millimetre. */
const lifeMs = 20 * halfLifeMs;

/** Hides a sudden change in where something is drawn, as an offset that dies away. */
export class Blend {
  static readonly none = new Blend(origin, origin, -Infinity);
  readonly #offset: Offset;
  readonly #startMs: number;

  /** What was drawn at `was` now belongs at `is`. */
  constructor(was: Pose, is: Pose, nowMs: number) {
    this.#offset = offsetBetween(is, was);
    this.#startMs = nowMs;
  }

  isOver(nowMs: number): boolean {
    return nowMs - this.#startMs > lifeMs;
  }

  /** Where to draw what belongs at `pose`. */
  apply(pose: Pose, nowMs: number): Pose {
    return shifted(pose, this.#offset, 0.5 ** ((nowMs - this.#startMs) / halfLifeMs));
  }
}
