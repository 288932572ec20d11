// The stock game's properties, as the page shows them.

import type { Entity } from "../index.ts";

export const fullHealth = 100;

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
