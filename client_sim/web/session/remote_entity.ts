import { PropertySpec_Type } from "../generated/messages_pb.ts";
import type * as wire from "../generated/messages_pb.ts";
import type { Entity, Kind, PropertyValue } from "../types.ts";
import { Track } from "./track.ts";

// A byte order mark is part of a player's text like any other character.
const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

function valueOf(spec: wire.PropertySpec, property?: wire.Property): PropertyValue | undefined {
  const number = Number(property?.number ?? 0);
  switch (spec.type) {
    case PropertySpec_Type.NUMBER:
      return number * spec.precision;
    case PropertySpec_Type.FLAG:
      return number !== 0;
    case PropertySpec_Type.TEXT:
      return utf8.decode(property?.data);
    case PropertySpec_Type.BYTES:
      return property?.data.slice() ?? new Uint8Array();
    default:
      return undefined;
  }
}

/** An entity from one enter to its leave. */
export class RemoteEntity implements Entity {
  readonly id: number;
  readonly kind: Kind;
  readonly properties = new Map<string, PropertyValue>();
  readonly track = new Track();
  /** The sequence of the enter that brought it. */
  readonly since: number;
  leftAtTick = Infinity;
  readonly #specs: readonly wire.PropertySpec[];
  #propertiesSequence = -1;

  constructor(id: number, kind: wire.Kind, since: number) {
    this.id = id;
    this.kind = kind;
    this.since = since;
    this.#specs = kind.properties;
  }

  /** Takes the keyframe and properties of an enter or a change. */
  take(update: wire.Entity, isEnter: boolean, sequence: number, packetTick: number): void {
    if (update.keyframe) {
      const { age, x, y, velocityX: vx, velocityY: vy, heading, jumps } = update.keyframe;
      this.track.add({ tick: packetTick - Number(age), x, y, vx, vy, heading, jumps });
    }
    if (sequence <= this.#propertiesSequence || (!isEnter && update.properties.length === 0)) {
      return;
    }
    this.#propertiesSequence = sequence;
    this.#specs.forEach((spec, index) => {
      const listed = update.properties.findLast((property) => property.index === index);
      const value = listed || isEnter ? valueOf(spec, listed) : undefined;
      if (value !== undefined) {
        this.properties.set(spec.name, value);
      }
    });
  }
}
