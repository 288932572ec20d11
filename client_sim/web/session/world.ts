import type { WallChanges, Welcome } from "../generated/messages_pb.ts";
import type { Box, Point, Wall, World } from "../types.ts";
import { ProtocolError } from "./protocol_error.ts";

export interface ChangingWorld extends World {
  readonly walls: Map<bigint, Wall>;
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
    walls: new Map(),
  };
}

function boxOf(points: readonly Point[]): Box {
  const xs = points.map(({ x }) => x);
  const ys = points.map(({ y }) => y);
  return {
    minX: Math.min(...xs), minY: Math.min(...ys), maxX: Math.max(...xs), maxY: Math.max(...ys),
  };
}

export function changeWalls(world: ChangingWorld, changes: WallChanges): void {
  for (const { id, points: numbers, solid, space } of changes.walls) {
    if (numbers.length % 2 !== 0) {
      throw new ProtocolError(`wall ${id} has an x with no y`);
    }
    const points = Array.from({ length: numbers.length / 2 }, (_, i) => (
      { x: numbers[2 * i] ?? 0, y: numbers[2 * i + 1] ?? 0 }
    ));
    if (points.length === 0) {
      world.walls.delete(id);
    } else {
      world.walls.set(id, { points, solid, space, box: boxOf(points) });
    }
  }
}
