// The stock game's properties, as the page shows them.

import type { Entity, World } from "../index.ts";

/** From 0, when dead, to 1, as at a spawn. */
export function healthShareOf(entity: Entity | undefined, world: World): number {
  return Math.min(1, healthOf(entity) / (world.constants.get("health") ?? 100));
}

export function healthOf(entity: Entity | undefined): number {
  return Number(entity?.properties.get("health") ?? 0);
}

export function teamOf(entity: Entity | undefined): number {
  return Number(entity?.properties.get("team") ?? 0);
}

/** Empty for one that has none. */
export function nameOf(entity: Entity | undefined): string {
  return String(entity?.properties.get("name") ?? "");
}
