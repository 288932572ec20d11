// The stock game's properties, as the page shows them.

import { hitboxesOf, type Entity, type World } from "../index.ts";
import { palette } from "./palette.ts";

/** From 0, when dead, to 1, as at a spawn. */
export function healthShareOf(entity: Entity | undefined, world: World): number {
  return Math.min(1, healthOf(entity) / (world.constants.get("health") ?? 100));
}

export function healthOf(entity: Entity | undefined): number {
  return Number(entity?.properties.get("health") ?? 0);
}

function teamOf(entity: Entity | undefined): number {
  return Number(entity?.properties.get("team") ?? 0);
}

export function areTeammates(entity: Entity | undefined, own: Entity | undefined): boolean {
  return entity !== undefined && own !== undefined && teamOf(entity) === teamOf(own);
}

/** The player's team always has the same colour, whatever its number. */
export function colourOf(entity: Entity | undefined, own: Entity | undefined): string {
  const [team, ownTeam] = [teamOf(entity), teamOf(own)];
  return team === ownTeam ? palette.friend : palette.foe(team - Number(team > ownTeam));
}

/** Empty for one that has none. */
export function nameOf(entity: Entity | undefined): string {
  return String(entity?.properties.get("name") ?? "");
}

/** The name of the hitbox in a verdict. Every posture has the same parts, in the same order. */
export function partOf(entity: Entity | undefined, hitbox = -1): string | undefined {
  return entity && hitboxesOf(entity.kind)[hitbox]?.name;
}
