import type { Welcome } from "../generated/messages_pb.ts";
import type { World } from "../types.ts";
import { WallSet } from "../wall_set.ts";
import { ProtocolError } from "./protocol_error.ts";

export interface ChangingWorld extends World {
  readonly walls: WallSet;
}

export function worldOf(welcome: Welcome): ChangingWorld {
  const { clientId, tickRate, enterRadius, leaveRadius, maxVisible, lineOfSight, graceS } = welcome;
  if (tickRate === 0 || welcome.bounds.length !== 4) {
    throw new ProtocolError("the welcome lacks a tick rate or bounds");
  }
  const [minX = 0, minY = 0, maxX = 0, maxY = 0] = welcome.bounds;
  return {
    clientId, tickRate, enterRadius, leaveRadius, maxVisible, lineOfSight, graceS,
    teamVision: welcome.teamVision,
    observer: Number(welcome.observer),
    bounds: { minX, minY, maxX, maxY },
    constants: new Map(welcome.constants.map(({ name, value }) => [name, value])),
    walls: new WallSet(),
  };
}
