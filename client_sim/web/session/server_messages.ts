// Decoding what the server sends. Whatever is malformed throws a ProtocolError.

import { fromBinary, type DescMessage, type MessageShape } from "@bufbuild/protobuf";
import { concatBytes } from "@noble/ciphers/utils.js";
import * as wire from "../generated/messages_pb.ts";
import { readToken } from "../netcode/token.ts";
import type { Ending, EndReason } from "../types.ts";
import { ProtocolError } from "./protocol_error.ts";
import { maxMessageBytes } from "./reliable_stream.ts";

export type ServerMessage = Exclude<wire.ServerMessage["body"], { case: "part" | undefined }>;

export function decode<Schema extends DescMessage>(
  schema: Schema, bytes: Uint8Array,
): MessageShape<Schema> {
  try {
    return fromBinary(schema, bytes, { readUnknownFields: false });
  } catch (cause) {
    throw new ProtocolError(`a ${schema.name} does not decode`, { cause });
  }
}

export function endingOf({ reason, text }: wire.Goodbye): Ending {
  const name = (wire.Goodbye_Reason[reason] ?? "unknown").toLowerCase() as EndReason;
  const fallback = `the server said goodbye: ${name.replaceAll("_", " ")}`;
  return { reason: name, text: new TextDecoder().decode(text) || fallback };
}

export function checkedTicket(bytes: Uint8Array): Uint8Array {
  try {
    readToken(bytes);
    return bytes;
  } catch (cause) {
    throw new ProtocolError(`the ticket is not valid: ${(cause as Error).message}`, { cause });
  }
}

/** Decodes the stream's messages, and joins those that come in parts. */
export class MessageReader {
  #parts: Uint8Array = new Uint8Array();

  /** Undefined for a part other than the last, and for a message that this version lacks. */
  read(bytes: Uint8Array): ServerMessage | undefined {
    let { body } = decode(wire.ServerMessageSchema, bytes);
    if (body.case === "part") {
      this.#parts = concatBytes(this.#parts, body.value.data);
      if (this.#parts.length > maxMessageBytes) {
        throw new ProtocolError(`a message in parts is over ${maxMessageBytes} bytes long`);
      }
      if (!body.value.last) {
        return undefined;
      }
      body = decode(wire.ServerMessageSchema, this.#parts).body;
      this.#parts = new Uint8Array();
    }
    if (body.case === "part") {
      throw new ProtocolError("a message in parts is itself a part");
    }
    return body.case === undefined ? undefined : body;
  }
}
