// The unreliable events of a game with height. docs/protocol.md gives the layout, under "Height".

import { create } from "@bufbuild/protobuf";
import { BinaryReader } from "@bufbuild/protobuf/wire";
import * as wire from "../generated/messages_pb.ts";
import { ProtocolError } from "./protocol_error.ts";

export function eventsInRuns(runs: Uint8Array): wire.Event[] {
  const read = new BinaryReader(runs);
  const events = [];
  try {
    while (read.pos < read.len) {
      const [count, type, size] = [read.uint32(), read.uint32(), read.uint32()];
      for (let index = 0; index < count; index++) {
        const entity = BigInt(read.uint64());
        const data = runs.subarray(read.pos, read.pos += size);
        if (read.pos > read.len) {
          throw new RangeError("an event's data passes the end");
        }
        events.push(create(wire.EventSchema, { type, entity, data }));
      }
    }
  } catch {
    throw new ProtocolError("a run of events is cut short");
  }
  return events;
}
