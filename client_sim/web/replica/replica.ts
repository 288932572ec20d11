import type * as wire from "../generated/messages_pb.ts";
import { ProtocolError } from "../session/protocol_error.ts";
import type { Change, Kind, Notice, World } from "../types.ts";
import { Holdings } from "./holdings.ts";
import { RemoteEntity } from "./remote_entity.ts";
import { flatRows, rowsWithHeight } from "./rows.ts";
import type { Place } from "./track.ts";
import { Values } from "./values.ts";

const maxHandles = 1 << 20;
/** An entity has another handle only while a leave is lost, so this is far more than it needs. */
const maxCopies = 256;
/** Beyond this many, one that leaves vanishes at once, a few ticks early. */
const maxDeparted = 1 << 14;

/** What the game is to be told, in one queue so that it keeps its order. */
export type News = Notice | { readonly type: "change"; readonly change: Change };

export interface Sighting extends Place {
  readonly entity: RemoteEntity;
}

interface Slot {
  /** The sequence of the last enter or leave that was applied, or -1. */
  changed: number;
  entity: RemoteEntity | undefined;
}

/** The entities that the server has shown, kept right whatever the order of its packets. */
export class Replica {
  /** By id, with the client's own entity. */
  readonly entities = new Map<number, RemoteEntity>();
  readonly #world: World;
  readonly #notify: (news: News) => void;
  readonly #holdings = new Holdings(this.entities);
  readonly #slots = new Map<number, Slot>();
  /** By id. One that comes back under a new handle can overtake the leave of its old one. */
  readonly #copies = new Map<number, RemoteEntity[]>();
  /** Those that have left, but at a tick that the screen has not reached. */
  readonly #departed = new Map<number, RemoteEntity>();

  constructor(world: World, notify: (news: News) => void) {
    this.#world = world;
    this.#notify = notify;
  }

  /** False if something in the packet could not be used, so that it must not be acknowledged. */
  apply(packet: wire.ServerPacket, sequence: number): boolean {
    const { rows, areWhole } = this.#world.hasHeight
      ? rowsWithHeight(packet.rows3)
      : flatRows(packet);
    const tick = Number(packet.tick);
    packet.leaves.forEach((handle) => this.#leave(handle, false, sequence, tick));
    packet.destroyed.forEach((handle) => this.#leave(handle, true, sequence, tick));
    packet.enters.forEach((enter) => this.#enter(enter, sequence, tick));

    let whole = areWhole;
    const entityFor = (handle: number) => {
      const slot = this.#slots.get(handle);
      if (slot?.entity && sequence >= slot.entity.since) {
        return slot.entity;
      }
      whole &&= slot !== undefined && sequence < slot.changed;
      return undefined;
    };
    for (const change of packet.changes) {
      if (change.destroyed) {
        this.#destroy(change, sequence, tick);
      } else {
        entityFor(change.handle)?.take(change, false, sequence, tick);
      }
    }
    for (const row of rows) {
      if (entityFor(row.handle)?.track.addRow(row, tick) === false) {
        whole = false;
      }
    }
    return whole;
  }

  applyEntries(changes: wire.EntryChanges): void {
    this.entities.get(Number(changes.entity))?.values.takeEntries(changes);
  }

  /** Forgets those that left before a moment, which will not be drawn again. */
  passMoment(moment: number): void {
    for (const { id, leftAtTick } of this.#departed.values()) {
      if (leftAtTick <= moment) {
        this.#departed.delete(id);
      }
    }
  }

  /** Those that have left but may still be drawn, and those that are held. Each id comes once. */
  all(): RemoteEntity[] {
    const gone = [...this.#departed.values()].filter(({ id }) => !this.entities.has(id));
    return [...gone, ...this.entities.values()];
  }

  /** One of those that `all` lists. */
  find(id: number): RemoteEntity | undefined {
    return this.entities.get(id) ?? this.#departed.get(id);
  }

  /** Undefined for a moment before the entity came into view, or after it left. */
  sight(id: number, moment: number): Sighting | undefined {
    // One that left and came back is in both maps for a while.
    return this.#sight(this.entities.get(id), moment)
      ?? this.#sight(this.#departed.get(id), moment);
  }

  /** The bodies of solid kinds that are on a carrier (0 for none) and not passable. */
  obstacles(carrier: number, moment: number): Sighting[] {
    const bodies = [];
    for (const { id, kind } of this.all()) {
      const body = kind.solidRadius > 0 ? this.sight(id, moment) : undefined;
      if (body?.carrier === carrier && !body.passable) {
        bodies.push(body);
      }
    }
    return bodies;
  }

  #sight(entity: RemoteEntity | undefined, moment: number): Sighting | undefined {
    const place = entity && moment < entity.leftAtTick
      && entity.track.placeAt(moment, this.#world.tickRate);
    return place
      ? { entity, pose: place.pose, carrier: place.carrier, passable: place.passable }
      : undefined;
  }

  #slot(handle: number): Slot {
    if (handle >= maxHandles) {
      throw new ProtocolError(`handle ${handle} is not below ${maxHandles}`);
    }
    const slot = this.#slots.get(handle) ?? { changed: -1, entity: undefined };
    this.#slots.set(handle, slot);
    return slot;
  }

  #leave(handle: number, destroyed: boolean, sequence: number, tick: number): void {
    const slot = this.#slot(handle);
    if (sequence > slot.changed) {
      slot.changed = sequence;
      this.#empty(slot, destroyed, tick);
    }
  }

  #destroy(last: wire.Entity, sequence: number, tick: number): void {
    const { entity } = this.#slot(last.handle);
    if (entity && sequence >= entity.since) {
      entity.take(last, false, sequence, tick);
    }
    this.#leave(last.handle, true, sequence, tick - Number(last.keyframe?.age ?? 0));
  }

  #enter(enter: wire.Entity, sequence: number, tick: number): void {
    const id = Number(enter.entity);
    const kind = this.#world.kinds[enter.kind];
    if (!kind) {
      throw new ProtocolError(`entity ${id} is of kind ${enter.kind}, which the welcome lacks`);
    }
    const slot = this.#slot(enter.handle);
    if (sequence > slot.changed) {
      slot.changed = sequence;
      if (slot.entity?.id !== id) {
        this.#empty(slot, false, tick);
        const values = this.#valuesFor(id, kind);
        slot.entity = new RemoteEntity(id, values, sequence, this.#world.hasHeight);
        this.#show(slot.entity, tick);
      }
    }
    if (slot.entity?.id === id) {
      slot.entity.take(enter, true, sequence, tick);
    }
  }

  /** The copies of an entity share their values, since the game is told of only one. */
  #valuesFor(id: number, kind: Kind): Values {
    return this.entities.get(id)?.values ?? new Values(kind, this.#holdings, (change) => {
      const entity = this.entities.get(id);
      if (entity) {
        this.#notify({ type: "change", change: { ...change, entity } });
      }
    });
  }

  #show(entity: RemoteEntity, tick: number): void {
    const copies = this.#copies.get(entity.id) ?? [];
    if (copies.length === maxCopies) {
      throw new ProtocolError(`entity ${entity.id} has over ${maxCopies} handles`);
    }
    this.#copies.set(entity.id, [...copies, entity]);
    const twin = this.entities.get(entity.id);
    if (!twin) {
      this.entities.set(entity.id, entity);
      this.#notify({ type: "enter", entity, tick });
      this.#holdings.announce(entity.id);
    } else if (twin.since < entity.since) {
      this.entities.set(entity.id, entity);
      // To the server this is a new stay in view, so it sends every entry again.
      entity.values.eraseEntries();
    }
  }

  #empty(slot: Slot, destroyed: boolean, tick: number): void {
    const { entity } = slot;
    slot.entity = undefined;
    if (!entity) {
      return;
    }
    entity.leftAtTick = tick;
    entity.wasDestroyed = destroyed;
    if (this.#departed.size < maxDeparted) {
      this.#departed.set(entity.id, entity);
    }
    const twins = this.#copies.get(entity.id)?.filter((copy) => copy !== entity) ?? [];
    if (twins[0]) {
      this.#copies.set(entity.id, twins);
      this.entities.set(entity.id, twins[0]);
    } else {
      this.#copies.delete(entity.id);
      this.entities.delete(entity.id);
      this.#notify({ type: "leave", entity, tick, destroyed });
      entity.values.release();
      this.#holdings.announce(entity.id);
    }
  }
}
