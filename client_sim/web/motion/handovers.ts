import type { Pose } from "../types.ts";
import { Blend } from "./blend.ts";
import type { Control } from "./prediction.ts";
import type { Scene } from "./scene.ts";

/** The own entity has one, and each vehicle that it lately took or left. */
const maxBlends = 16;

function hasJumped(old: Control, now: Control): boolean {
  const [oldOwn, own] = [old.driver ?? old.mover, now.driver ?? now.mover];
  return oldOwn.id !== own.id || oldOwn.jumps !== own.jumps
    || (old.mover.id === now.mover.id && old.mover.jumps !== now.mover.jumps);
}

/**
 * Smooths a change of mover or of carrier. What is predicted is drawn ahead of the moment, and what
 * is not is drawn at it, so an entity that passes from one to the other would jump.
 */
export class Handovers {
  readonly #blends = new Map<number, Blend>();

  adjust(id: number, pose: Pose, nowMs: number): Pose {
    return this.#blends.get(id)?.apply(pose, nowMs) ?? pose;
  }

  /** `before` is the scene under the old control, and `after` makes one under the new. */
  note(
    old: Control | undefined, now: Control | undefined, before: Scene, after: () => Scene,
    nowMs: number,
  ): void {
    if (!old || !now || hasJumped(old, now)) {
      this.#blends.clear();
      return;
    }
    const isSame = old.mover.id === now.mover.id && old.mover.carrier === now.mover.carrier
      && old.driver?.carrier === now.driver?.carrier;
    if (isSame) {
      return;
    }
    // Vehicles go first, since the own entity may be drawn on one.
    const own = (now.driver ?? now.mover).id;
    const ids = [...new Set([old.mover.id, now.mover.id])].filter((id) => id !== own).concat(own);
    const drawn = ids.map((id) => ({ id, was: before.poseOf(id) }));
    for (const [id, blend] of this.#blends) {
      if (ids.includes(id) || blend.isOver(nowMs) || this.#blends.size > maxBlends) {
        this.#blends.delete(id);
      }
    }
    for (const { id, was } of drawn) {
      const is = after().poseOf(id);
      if (was && is) {
        this.#blends.set(id, new Blend(was, is, nowMs));
      }
    }
  }
}
