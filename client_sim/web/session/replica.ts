import type * as wire from "../generated/messages_pb.ts";
import type { DrawnEntity, Notice } from "../types.ts";
import { ProtocolError } from "./protocol_error.ts";
import { RemoteEntity } from "./remote_entity.ts";

interface Slot {
  /** The sequence of the last enter or leave that was applied, or -1. */
  changed: number;
  entity: RemoteEntity | undefined;
}

/** The entities that the server has shown, kept right whatever the order of its packets. */
export class Replica {
  /** By id, with the client's own entity. */
  readonly entities = new Map<number, RemoteEntity>();
  readonly #kinds: readonly wire.Kind[];
  readonly #notify: (notice: Notice) => void;
  readonly #slots = new Map<number, Slot>();
  /** By id. One that comes back under a new handle can overtake the leave of its old one. */
  readonly #copies = new Map<number, RemoteEntity[]>();
  /** Those that have left, but at a tick that the screen has not reached. */
  #departed: RemoteEntity[] = [];

  constructor(kinds: readonly wire.Kind[], notify: (notice: Notice) => void) {
    this.#kinds = kinds;
    this.#notify = notify;
  }

  /** False if something in the packet could not be used, so that it must not be acknowledged. */
  apply(packet: wire.ServerPacket, sequence: number): boolean {
    const { handleSteps, ages, offsets, turns } = packet;
    const rows = handleSteps.length;
    if (ages.length !== rows || offsets.length !== rows || turns.length !== 3 * rows) {
      throw new ProtocolError("a snapshot's columns differ in length");
    }
    const tick = Number(packet.tick);
    packet.leaves.forEach((handle) => this.#leave(handle, false, sequence, tick));
    packet.destroyed.forEach((handle) => this.#leave(handle, true, sequence, tick));
    packet.enters.forEach((enter) => this.#enter(enter, sequence, tick));

    let whole = true;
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
    let handle = 0;
    handleSteps.forEach((step, i) => {
      handle += step;
      const row = {
        age: ages[i] ?? 0,
        offset: offsets[i] ?? 0,
        turns: turns.slice(3 * i, 3 * i + 3),
      };
      if (entityFor(handle)?.track.addRow(row, tick) === false) {
        whole = false;
      }
    });
    return whole;
  }

  /** Forgets those that left before a moment, which will not be drawn again. */
  passMoment(moment: number): void {
    this.#departed = this.#departed.filter(({ leftAtTick }) => leftAtTick > moment);
  }

  draw(moment: number, tickRate: number): DrawnEntity[] {
    // By id, since one that left and came back is in both lists for a while.
    const drawn = new Map<number, DrawnEntity>();
    for (const entity of [...this.#departed, ...this.entities.values()]) {
      const pose = moment < entity.leftAtTick && entity.track.poseAt(moment, tickRate);
      if (pose) {
        drawn.set(entity.id, { ...pose, entity });
      }
    }
    return [...drawn.values()];
  }

  #slot(handle: number): Slot {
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
    const kind = this.#kinds[enter.kind];
    if (!kind) {
      throw new ProtocolError(`entity ${id} is of kind ${enter.kind}, which the welcome lacks`);
    }
    const slot = this.#slot(enter.handle);
    if (sequence > slot.changed) {
      slot.changed = sequence;
      if (slot.entity?.id !== id) {
        this.#empty(slot, false, tick);
        slot.entity = new RemoteEntity(id, kind, sequence);
        this.#show(slot.entity, tick);
      }
    }
    if (slot.entity?.id === id) {
      slot.entity.take(enter, true, sequence, tick);
    }
  }

  #show(entity: RemoteEntity, tick: number): void {
    this.#copies.set(entity.id, [...this.#copies.get(entity.id) ?? [], entity]);
    const twin = this.entities.get(entity.id);
    if (!twin || twin.since < entity.since) {
      this.entities.set(entity.id, entity);
    }
    if (!twin) {
      this.#notify({ type: "enter", entity, tick });
    }
  }

  #empty(slot: Slot, destroyed: boolean, tick: number): void {
    const { entity } = slot;
    slot.entity = undefined;
    if (!entity) {
      return;
    }
    entity.leftAtTick = tick;
    this.#departed.push(entity);
    const twins = this.#copies.get(entity.id)?.filter((copy) => copy !== entity) ?? [];
    if (twins[0]) {
      this.#copies.set(entity.id, twins);
      this.entities.set(entity.id, twins[0]);
    } else {
      this.#copies.delete(entity.id);
      this.entities.delete(entity.id);
      this.#notify({ type: "leave", entity, tick, destroyed });
    }
  }
}
