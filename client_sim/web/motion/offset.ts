import { along, minus, turnBetween } from "../geometry.ts";
import { tumbleBetween, tumbled } from "../geometry3.ts";
import type { Pose, Quaternion } from "../types.ts";

/** The move and the turn that lead from one pose to another. */
export interface Offset extends Pose {
  /**
   * Used in place of the angles if the roll changes. At the top of a loop the heading and the roll
   * both jump by half a turn, although the body hardly turns.
   */
  readonly tumble?: Quaternion | undefined;
}

export function offsetBetween(from: Pose, to: Pose): Offset {
  const flat = { ...minus(to, from), heading: turnBetween(from.heading, to.heading) };
  if (to.z === undefined) {
    return flat;
  }
  return {
    ...flat,
    z: to.z - (from.z ?? 0),
    pitch: turnBetween(from.pitch ?? 0, to.pitch ?? 0),
    tumble: from.roll === to.roll ? undefined : tumbleBetween(from, to),
  };
}

/** `pose + offset * share` */
export function shifted(pose: Pose, offset: Offset, share = 1): Pose {
  const flat = { ...along(pose, offset, share), heading: pose.heading + offset.heading * share };
  if (pose.z === undefined) {
    return flat;
  }
  return {
    ...pose,
    ...flat,
    z: pose.z + (offset.z ?? 0) * share,
    pitch: (pose.pitch ?? 0) + (offset.pitch ?? 0) * share,
    ...offset.tumble && tumbled(pose, offset.tumble, share),
  };
}
