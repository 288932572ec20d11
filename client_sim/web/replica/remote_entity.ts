import type * as wire from "../generated/messages_pb.ts";
import type { Entity, EntryKey, Kind, Property, PropertySpec, PropertyValue } from "../types.ts";
import { Track } from "./track.ts";
import type { Values } from "./values.ts";

/** An entity from one enter to its leave. */
export class RemoteEntity implements Entity {
  readonly id: number;
  readonly kind: Kind;
  readonly properties: ReadonlyMap<string, PropertyValue>;
  readonly values: Values;
  readonly track: Track;
  /** The sequence of the enter that brought it. */
  readonly since: number;
  spriteId: number;
  leftAtTick = Infinity;
  wasDestroyed = false;
  readonly #hasHeight: boolean;

  constructor(id: number, values: Values, since: number, hasHeight = false) {
    this.id = id;
    this.spriteId = id;
    this.kind = values.kind;
    this.properties = values.properties;
    this.values = values;
    this.track = new Track(values.kind.tumbles);
    this.since = since;
    this.#hasHeight = hasHeight;
  }

  get carrier(): number | undefined {
    return this.track.newest?.carrier || undefined;
  }

  get(name: string): PropertyValue;
  get<Value>(property: Property<Value>): Value;
  get(property: string | Property<unknown>): unknown {
    const value = this.properties.get(this.#specOf(property, "property").name) ?? 0;
    return typeof property === "string" ? value : property.read(value);
  }

  entries(name: string): ReadonlyMap<EntryKey, PropertyValue>;
  entries<Value>(collection: Property<Value>): ReadonlyMap<EntryKey, NonNullable<Value>>;
  entries(collection: string | Property<unknown>): ReadonlyMap<EntryKey, unknown> {
    const entries = this.values.entries(this.#specOf(collection, "collection"));
    if (typeof collection === "string") {
      return entries;
    }
    const read = [...entries].map(([key, value]) => [key, collection.read(value)] as const);
    return new Map(read.filter(([, value]) => value !== undefined));
  }

  /** Takes the keyframe and properties of an enter or a change. */
  take(update: wire.Entity, isEnter: boolean, sequence: number, packetTick: number): void {
    if (update.keyframe) {
      const { age, x, y, velocityX: vx, velocityY: vy, heading, jumps } = update.keyframe;
      const { carrier, fineHeading, spin, passable } = update.keyframe;
      const { z, velocityZ, fall, pitch, posture, roll } = update.keyframe;
      this.track.add({
        tick: packetTick - Number(age),
        carrier: Number(carrier),
        x, y, vx, vy, heading, jumps, fineHeading, spin, passable,
        lift: this.#hasHeight ? { z, velocityZ, fall, pitch, posture, roll } : undefined,
      });
    }
    this.values.takeProperties(update.properties, isEnter, sequence);
  }

  #specOf(wanted: string | Property<unknown>, sort: "property" | "collection"): PropertySpec {
    const { name, type } = typeof wanted === "string" ? { name: wanted, type: undefined } : wanted;
    const spec = this.kind.properties.find((each) => each.name === name);
    if (!spec || (spec.maxEntries > 0) !== (sort === "collection")) {
      throw new RangeError(`kind "${this.kind.name}" has no ${sort} named "${name}"`);
    }
    if (type && type !== spec.type) {
      throw new RangeError(`the ${sort} "${name}" is of type ${spec.type}, not ${type}`);
    }
    return spec;
  }
}
