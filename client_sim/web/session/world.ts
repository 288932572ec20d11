// The welcome's contents, checked and in the library's own types.

import type * as wire from "../generated/messages_pb.ts";
import type { Box, Hitbox3, Kind, Posture, PropertyType, World } from "../types.ts";
import { WallSet } from "../wall_set.ts";
import { ProtocolError } from "./protocol_error.ts";

const maxTickRate = 1000;
const maxProperties = 64;
const maxEntries = 65_536;
/** In the order of their numbers on the wire. */
const propertyTypes: readonly PropertyType[] = ["number", "flag", "text", "bytes", "entity"];

export interface ChangingWorld extends World {
  readonly walls: WallSet;
}

/** `what` names the box in an error. */
export function boxOf(numbers: readonly number[], what: string): Box {
  const [minX = 0, minY = 0, maxX = 0, maxY = 0] = numbers;
  if (numbers.length !== 4 || !numbers.every(Number.isFinite) || minX > maxX || minY > maxY) {
    throw new ProtocolError(`${what} must be a box`);
  }
  return { minX, minY, maxX, maxY };
}

function hitbox3Of({ name, numbers }: wire.Hitbox3): Hitbox3 {
  const pointAt = (first: number) => {
    const [x = 0, y = 0, z = 0] = numbers.slice(first);
    return { x, y, z };
  };
  const sizes = numbers.slice(7, 11);
  if (sizes.length < 4 || !numbers.every(Number.isFinite) || sizes.some((size) => size < 0)) {
    throw new ProtocolError(`hitbox "${name}" needs 11 finite numbers, with no negative size`);
  }
  const rotation = { ...pointAt(3), w: numbers[6] ?? 1 };
  return { name, centre: pointAt(0), rotation, halfSize: pointAt(7), radius: numbers[10] ?? 0 };
}

function postureOf({ name, hitboxes3, eyeHeight }: wire.Kind | wire.Posture): Posture {
  if (!Number.isFinite(eyeHeight)) {
    throw new ProtocolError(`the eye height of "${name}" is not finite`);
  }
  return { name, hitboxes3: hitboxes3.map(hitbox3Of), eyeHeight };
}

function kindOf(kind: wire.Kind, hasHeight: boolean): Kind {
  const { name, hitboxes, properties, solidRadius, deck, flight, postures, height, tumbles } = kind;
  if (properties.length > maxProperties || properties.some((p) => p.maxEntries > maxEntries)) {
    throw new ProtocolError(`kind "${name}" has too many properties or entries`);
  }
  const sizes = [solidRadius, height, ...flight ? [flight.speed, flight.range, flight.radius] : []];
  if (!sizes.every((size) => Number.isFinite(size) && size >= 0)) {
    throw new ProtocolError(`kind "${name}" has a size or speed that is negative or not finite`);
  }
  return {
    name, hitboxes, solidRadius, flight,
    ...postures.length > 0 && { postures: postures.map(postureOf) },
    ...hasHeight && { ...postureOf(kind), height, tumbles },
    properties: properties.map((spec) => ({
      name: spec.name,
      type: propertyTypes[spec.type] ?? "unknown",
      precision: spec.precision,
      maxEntries: spec.maxEntries,
    })),
    deck: deck.length > 0 ? boxOf(deck, `the deck of kind "${name}"`) : undefined,
  };
}

export function worldOf(welcome: wire.Welcome): ChangingWorld {
  const { clientId, tickRate, enterRadius, leaveRadius, maxVisible, lineOfSight, graceS } = welcome;
  if (tickRate === 0 || tickRate > maxTickRate) {
    throw new ProtocolError(`the welcome lacks a tick rate from 1 to ${maxTickRate}`);
  }
  return {
    clientId, tickRate, enterRadius, leaveRadius, maxVisible, lineOfSight, graceS,
    teamVision: welcome.teamVision,
    hasHeight: welcome.hasHeight,
    observer: Number(welcome.observer),
    bounds: boxOf(welcome.bounds, "the welcome's bounds"),
    constants: new Map(welcome.constants.map(({ name, value }) => [name, value])),
    walls: new WallSet(),
    kinds: welcome.kinds.map((kind) => kindOf(kind, welcome.hasHeight)),
    map: new TextDecoder().decode(welcome.map),
  };
}
