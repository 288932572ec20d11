import { ProtocolError } from "../session/protocol_error.ts";

/** Bounds what a server can make the client keep in properties and entries. */
const maxBytes = 256 * 2 ** 20;

/** What all entities' values share: which entities are held, and the memory that values take. */
export class Holdings {
  readonly #entities: ReadonlyMap<number, unknown>;
  readonly #watchers = new Map<number, Set<() => void>>();
  #bytes = 0;

  constructor(entities: ReadonlyMap<number, unknown>) {
    this.#entities = entities;
  }

  has(id: number): boolean {
    return this.#entities.has(id);
  }

  /** Calls `watcher` whenever the entity enters or leaves, until the result is called. */
  watch(id: number, watcher: () => void): () => void {
    const watchers = this.#watchers.get(id) ?? new Set();
    this.#watchers.set(id, watchers.add(watcher));
    return () => {
      watchers.delete(watcher);
      if (watchers.size === 0) {
        this.#watchers.delete(id);
      }
    };
  }

  /** The entity has just entered or left. */
  announce(id: number): void {
    this.#watchers.get(id)?.forEach((watcher) => watcher());
  }

  /** Counts bytes that are now kept, or if negative, freed. */
  charge(bytes: number): void {
    this.#bytes += bytes;
    if (this.#bytes > maxBytes) {
      throw new ProtocolError(`properties and entries take over ${maxBytes} bytes`);
    }
  }
}
