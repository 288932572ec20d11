// A game's own Protobuf messages, as protoc-gen-es generates them.

import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import { utf8ToBytes } from "@noble/ciphers/utils.js";
import type { DescMessage, MessageInitShape, MessageShape } from "./protobuf.ts";
import type { GameEvent } from "./types.ts";

/** The event type of a message: the FNV-1a hash of its full name, with the top bit set. */
export function messageType({ typeName }: { readonly typeName: string }): number {
  const hash = utf8ToBytes(typeName)
    .reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
  return (hash | 0x80000000) >>> 0;
}

/** Undefined unless the bytes are a valid message of this schema. */
export function parseMessage<Schema extends DescMessage>(
  schema: Schema, bytes: Uint8Array,
): MessageShape<Schema> | undefined {
  try {
    return fromBinary(schema, bytes);
  } catch {
    return undefined;
  }
}

/** Undefined unless the event is a valid message of this schema. */
export function readMessage<Schema extends DescMessage>(
  schema: Schema, { type, data }: GameEvent,
): MessageShape<Schema> | undefined {
  return type === messageType(schema) ? parseMessage(schema, data) : undefined;
}

export function eventOf<Schema extends DescMessage>(
  schema: Schema, message: MessageInitShape<Schema>,
): GameEvent {
  return { type: messageType(schema), data: toBinary(schema, create(schema, message)), entity: 0 };
}
