// The own entity or its vehicle, as the server reports it and as prediction moves it.

import type * as wire from "../generated/messages_pb.ts";
import { isFinitePose, minus, rotated } from "../geometry.ts";
import type { Replica } from "../replica/replica.ts";
import { ProtocolError } from "../session/protocol_error.ts";
import type { Body, Box, Kind, Pose } from "../types.ts";
import type { Placement } from "./scene.ts";

export interface Mover extends Placement {
  readonly id: number;
  readonly kind: Kind;
  readonly space: number;
  readonly state: Uint8Array;
  readonly jumps: number;
  readonly passable: boolean;
  /** The carrier's. */
  readonly deck: Box | undefined;
}

function poseOf({ x, y, heading }: Pose): Pose {
  if (!isFinitePose({ x, y, heading })) {
    throw new ProtocolError("the own entity's pose is not finite");
  }
  return { x, y, heading };
}

/** Where a carrier is, given its rider's pose in both coordinates. */
function carrierUnder(inWorld: Pose, local: Pose): Pose {
  const heading = inWorld.heading - local.heading;
  return { ...minus(inWorld, rotated(local, heading)), heading };
}

export function moverOf(
  own: wire.Own, space: number, kinds: readonly Kind[], replica: Replica,
): Mover {
  const { state, jumps, passable, mount } = own;
  const id = Number(own.entity);
  // An older server leaves out `kind`.
  const kind = replica.entities.get(id)?.kind ?? kinds[own.kind];
  if (!kind) {
    throw new ProtocolError(`entity ${id} is of kind ${own.kind}, which the welcome lacks`);
  }
  return {
    id, kind, space, state, jumps, passable,
    pose: poseOf(mount ?? own),
    carrier: Number(mount?.carrier ?? 0),
    carrierPose: mount && carrierUnder(poseOf(own), mount),
    deck: mount && kinds[mount.kind]?.deck,
  };
}

export function bodyOf({ id, kind, space, state, carrier }: Mover, { x, y, heading }: Pose): Body {
  return { id, x, y, heading, space, state, kind, carrier: carrier || undefined };
}
