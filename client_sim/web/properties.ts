// Handles, with which a game reads properties and entries as the types that they are.

import { parseMessage } from "./messages.ts";
import type { DescMessage, MessageShape } from "./protobuf.ts";
import type { Change, Property, PropertyValue } from "./types.ts";

interface ValueTypes {
  number: number;
  flag: boolean;
  text: string;
  bytes: Uint8Array;
  /** The id of an entity that the client holds. */
  entity: number | undefined;
}

/**
 * A handle on the property or collection of this name, for any kind that has one of this type. It
 * needs no connection, so make it once. A schema stands for bytes that hold such a message, and
 * they read as undefined if they do not decode.
 */
export function property<Type extends keyof ValueTypes>(
  name: string, type: Type,
): Property<ValueTypes[Type]>;
export function property<Schema extends DescMessage>(
  name: string, schema: Schema,
): Property<MessageShape<Schema> | undefined>;
export function property(name: string, type: keyof ValueTypes | DescMessage): Property<unknown> {
  if (typeof type !== "string") {
    return { name, type: "bytes", read: (value) => parseMessage(type, value as Uint8Array) };
  }
  return { name, type, read: (value) => type === "entity" && value === 0 ? undefined : value };
}

/** The change with its values read by the handle, or undefined if it is to another property. */
export function readChange<Value>(
  handle: Property<Value>, change: Change,
): Change<Value> | undefined {
  const isIt = change.name === handle.name && change.entity.kind.properties
    .some(({ name, type }) => name === handle.name && type === handle.type);
  if (!isIt) {
    return undefined;
  }
  const read = (value?: PropertyValue) => value === undefined ? undefined : handle.read(value);
  return { ...change, oldValue: read(change.oldValue), value: read(change.value) };
}
