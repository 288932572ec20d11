// Worlds whose walls have heights.

import type { Body, Point, Point3, Wall, World } from "../../../client_sim/web/index.ts";

export const person = { radius: 0.5, height: 1.8 };

export function prism(corners: Point[], base: number, top: number, solid = true): Wall {
  const points = corners.map(({ x, y }) => ({ x: Math.fround(x), y: Math.fround(y) }));
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const box = {
    minX: Math.min(...xs), minY: Math.min(...ys), maxX: Math.max(...xs), maxY: Math.max(...ys),
  };
  return { points, solid, space: 0, box, base: Math.fround(base), top: Math.fround(top) };
}

/** A wall across the x axis. */
export function span(from: number, to: number, base: number, top: number): Wall {
  const corners = [{ x: from, y: -5 }, { x: to, y: -5 }, { x: to, y: 5 }, { x: from, y: 5 }];
  return prism(corners, base, top);
}

/** Triangles and fences within 20 m of the origin, some on the ground and some in the air. */
export function scatteredPrisms(roll: () => number, count: number): Wall[] {
  return Array.from({ length: count }, () => {
    const [x, y] = [32 * roll() - 16, 32 * roll() - 16];
    const corners = [1, 2, 3].map(() => ({ x: x + 8 * roll() - 4, y: y + 8 * roll() - 4 }));
    const base = roll() < 0.5 ? -Infinity : 4 * roll();
    return prism(corners, base, Math.max(0, base) + 0.1 + 2 * roll() ** 2, roll() < 0.8);
  });
}

/** How far a point is from a wall as seen from above. It shares no code with the library. */
export function flatGap({ points, solid }: Wall, { x, y }: Point): number {
  let [gap, winding] = [Infinity, 0];
  points.slice(0, solid ? undefined : -1).forEach((from, i) => {
    const to = points[(i + 1) % points.length]!;
    const [ax, ay, bx, by] = [from.x - x, from.y - y, to.x - x, to.y - y];
    const [dx, dy] = [bx - ax, by - ay];
    const share = Math.min(1, Math.max(0, -(ax * dx + ay * dy) / (dx * dx + dy * dy)));
    gap = Math.min(gap, Math.hypot(ax + share * dx, ay + share * dy));
    winding += Math.atan2(ax * by - ay * bx, ax * bx + ay * by);
  });
  return solid && Math.abs(winding) > Math.PI ? 0 : gap;
}

/** Only what movement rules read. */
export function worldWith(...walls: Wall[]): World {
  const bounds = { minX: -50, minY: -50, maxX: 50, maxY: 50 };
  const byId = new Map(walls.map((wall, id) => [BigInt(id), wall]));
  return { bounds, walls: byId, tickRate: 30, hasHeight: true } as Partial<World> as World;
}

export function bodyAt(feet: Partial<Point3>): Body {
  return { id: 1, space: 0, heading: 0, state: new Uint8Array(), x: 0, y: 0, z: 0, ...feet };
}
