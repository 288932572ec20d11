import type { Edge } from "./sweep.ts";
import type { Box, Point, Wall } from "./types.ts";

/** How far a body can go before the walls near it are gathered again. */
const marginM = 8;

function isNear(box: Box, { x, y }: Point, reach: number): boolean {
  return Math.max(box.minX - x, x - box.maxX, box.minY - y, y - box.maxY) <= reach;
}

/** As on the server, only these count in the plane. */
export function isAtHeightZero({ base = 0, top = Infinity }: Wall): boolean {
  return base <= 0 && top > 0;
}

export function edgesOf({ points, solid }: Wall): Edge[] {
  const edges: Edge[] = [];
  for (const [index, from] of points.entries()) {
    const to = points[index + 1] ?? (solid ? points[0] : undefined);
    if (to) {
      edges.push([from, to]);
    }
  }
  return edges;
}

/**
 * The walls by id. It remembers those near the last place asked about, because prediction asks
 * about nearly the same place for every input that it replays, and a map has thousands of walls.
 */
export class WallSet extends Map<bigint, Wall> {
  #gathered: { at: Point; reach: number; walls: Wall[] } | undefined;
  #points = 0;

  /** How many points all the walls have. */
  get points(): number {
    return this.#points;
  }

  override set(id: bigint, wall: Wall): this {
    this.#gathered = undefined;
    this.#points += wall.points.length - (this.get(id)?.points.length ?? 0);
    return super.set(id, wall);
  }

  override delete(id: bigint): boolean {
    this.#gathered = undefined;
    this.#points -= this.get(id)?.points.length ?? 0;
    return super.delete(id);
  }

  /** At least the walls within `reach` of a point, in the map's order. */
  around(at: Point, reach: number): Wall[] {
    const last = this.#gathered;
    if (last && Math.hypot(at.x - last.at.x, at.y - last.at.y) + reach <= last.reach) {
      return last.walls;
    }
    const walls = [...this.values()].filter(({ box }) => isNear(box, at, reach + marginM));
    this.#gathered = { at: { x: at.x, y: at.y }, reach: reach + marginM, walls };
    return walls;
  }
}

/** The walls of a space whose boxes come within `reach` of a point on both axes. */
export function wallsNear(
  walls: ReadonlyMap<bigint, Wall>, space: number, at: Point, reach: number,
): Wall[] {
  const candidates = walls instanceof WallSet ? walls.around(at, reach) : [...walls.values()];
  return candidates.filter((wall) => wall.space === space && isNear(wall.box, at, reach));
}
