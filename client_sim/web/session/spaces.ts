import type * as wire from "../generated/messages_pb.ts";
import type { Space, World } from "../types.ts";
import { boxOf } from "./world.ts";

/** Snapshots of the spaces before the latest may still be on their way. */
const remembered = 4;

/** The latest spaces with a map of their own that the client has been sent to. */
export class Spaces {
  readonly #world: World;
  #latest: Space[] = [];

  constructor(world: World) {
    this.#world = world;
  }

  add({ id, map, bounds }: wire.Space): void {
    const box = boxOf(bounds, `the bounds of space ${id}`);
    const space = { id, map: new TextDecoder().decode(map), bounds: box };
    this.#latest = [space, ...this.#latest.filter((old) => old.id !== id)].slice(0, remembered);
  }

  /** Any other space has the welcome's map and bounds. */
  get(id: number): Space {
    const { map, bounds } = this.#world;
    return this.#latest.find((space) => space.id === id) ?? { id, map, bounds };
  }
}
