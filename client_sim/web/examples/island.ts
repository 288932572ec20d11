// What a TypeScript client of examples/island needs: a port of its rules.hpp, and its messages.

import { ItemSchema } from "../generated/island_pb.ts";
import { property, slide, type Game, type Point } from "../index.ts";

export * from "../generated/island_pb.ts";

export const bodyRadius = 0.5;
const walkSpeed = 6;
const boatRadius = 3.5;
export const boatSpeed = 10;
/** In radians a second. */
const boatTurnRate = 1.5;
const reloadS = 0.6;

export const inventory = property("inventory", ItemSchema);
export const health = property("health", "number");
export const target = property("target", "entity");
export const open = property("open", "flag");

export interface Controls {
  /** On foot, the way to walk. At the helm, x is the throttle and y the rudder, from -1 to 1. */
  readonly move: Point;
  readonly aim: number;
  readonly fire?: boolean;
}

export const game: Game<Controls> = {
  name: "island",
  version: 1,

  encodeInput({ move, aim, fire }) {
    const view = new DataView(new ArrayBuffer(16));
    [move.x, move.y, aim].forEach((value, i) => view.setFloat32(4 * i, value, true));
    view.setUint32(12, fire ? 1 : 0, true);
    return new Uint8Array(view.buffer);
  },

  predict(body, { move, aim }, world) {
    if (!(Math.abs(move.x) <= 1 && Math.abs(move.y) <= 1 && Math.abs(aim) <= 7)) {
      return body;
    }
    if (body.kind?.name === "boat") {
      const heading = body.heading + move.y * boatTurnRate / world.tickRate;
      const way = move.x * boatSpeed / world.tickRate;
      const step = { x: Math.cos(heading) * way, y: Math.sin(heading) * way };
      return { ...body, ...slide(body, step, boatRadius, world), heading };
    }
    const scale = walkSpeed / world.tickRate / (Math.hypot(move.x, move.y) || 1);
    const step = { x: move.x * scale, y: move.y * scale };
    return { ...body, ...slide(body, step, bodyRadius, world), heading: aim };
  },
};

/** Both ends count the reload in input numbers, so they agree on which inputs loose an arrow. */
export class Bow {
  #readyAt = 0;

  tryShoot(inputNumber: number, tickRate: number): boolean {
    if (inputNumber < this.#readyAt) {
      return false;
    }
    this.#readyAt = inputNumber + Math.round(reloadS * tickRate);
    return true;
  }
}
