// The own entity or its vehicle, as the server reports it and as prediction moves it.

import type * as wire from "../generated/messages_pb.ts";
import { isFinitePose, minus, rotated } from "../geometry.ts";
import type { Replica } from "../replica/replica.ts";
import { ProtocolError } from "../session/protocol_error.ts";
import type { Body, Box, Kind, Pose, World } from "../types.ts";
import type { Placement } from "./scene.ts";

export interface Mover extends Placement {
  readonly id: number;
  readonly kind: Kind;
  readonly space: number;
  readonly state: Uint8Array;
  readonly rise: number;
  readonly jumps: number;
  readonly passable: boolean;
  /** The carrier's. */
  readonly deck: Box | undefined;
}

/** Only the pose of something that has more members, as a world with or without height has it. */
export function poseOf(source: Pose, { hasHeight }: World): Pose {
  const { x, y, heading, z = 0, pitch = 0, roll = 0, posture = 0 } = source;
  if (hasHeight) {
    return { x, y, heading, z, pitch, roll, posture };
  }
  return posture === 0 ? { x, y, heading } : { x, y, heading, posture };
}

export function isFiniteBody(body: Pose & Pick<Body, "rise">): boolean {
  return isFinitePose(body) && Number.isFinite(body.rise ?? 0);
}

/** Where a carrier is, given its rider's pose in both coordinates. */
function carrierUnder(inWorld: Pose, local: Pose): Pose {
  const heading = inWorld.heading - local.heading;
  const z = (inWorld.z ?? 0) - (local.z ?? 0);
  return { ...minus(inWorld, rotated(local, heading)), heading, z };
}

export function moverOf(own: wire.Own, space: number, world: World, replica: Replica): Mover {
  const { state, rise, jumps, passable, mount } = own;
  const { kinds } = world;
  const id = Number(own.entity);
  // An older server leaves out `kind`.
  const kind = replica.entities.get(id)?.kind ?? kinds[own.kind];
  if (!kind) {
    throw new ProtocolError(`entity ${id} is of kind ${own.kind}, which the welcome lacks`);
  }
  if (!isFiniteBody(own) || (mount && !isFinitePose(mount))) {
    throw new ProtocolError("the own entity's pose is not finite");
  }
  return {
    id, kind, space, state, rise, jumps, passable,
    pose: poseOf(mount ? { ...own, ...mount } : own, world),
    carrier: Number(mount?.carrier ?? 0),
    carrierPose: mount && carrierUnder(own, mount),
    deck: mount && kinds[mount.kind]?.deck,
  };
}

export function bodyOf(mover: Mover, pose: Pose): Body {
  const { id, kind, space, state, rise, carrier, pose: { posture } } = mover;
  const { x, y, heading } = pose;
  const flat = { id, x, y, heading, space, state, kind, carrier: carrier || undefined };
  if (pose.z !== undefined) {
    return { ...flat, ...pose, rise };
  }
  return posture ? { ...flat, posture } : flat;
}
