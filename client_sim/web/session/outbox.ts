import { create, toBinary } from "@bufbuild/protobuf";
import { ClientPacketSchema } from "../generated/messages_pb.ts";
import { SequenceWindow } from "../netcode/sequence_window.ts";
import type { InputQueue } from "./input_queue.ts";
import { oneSegmentBytes, ReliableStream } from "./reliable_stream.ts";
import { UploadBudget } from "./upload_budget.ts";

const maxPayloadBytes = 1175;
const ackBits = 28;
/** The least wait for a prompt packet, in periods. A server may take only two packets a tick. */
const promptGap = 0.6;
/** After this much silence, repeated inputs would only pile up in a stalled link. */
const silenceMs = 1000;

export interface Pace {
  /** The longest wait between two packets. */
  periodMs: number;
  roundTripMs: number;
  /** While joining or leaving: send the stream at once, and repeat it in every packet. */
  hurry: boolean;
  /** While loading: acknowledge the server's segments without waiting for the period. */
  prompt: boolean;
}

/** Decides when the client sends a packet, and what goes in it. */
export class Outbox {
  readonly stream = new ReliableStream();
  readonly budget = new UploadBudget();
  /** The server's packets that are to be acknowledged. */
  readonly taken = new SequenceWindow();
  /** When the server's latest payload arrived. */
  heardMs = -Infinity;
  #sentMs = -Infinity;

  /** The next payload, if one is due and the budget allows it. */
  write(
    queue: InputQueue | undefined, pace: Pace, handoff: number, nowMs: number,
  ): Uint8Array | undefined {
    const waitedMs = nowMs - this.#sentMs;
    const hasSegments = this.stream.hasDueSegments(pace.roundTripMs, nowMs);
    const due = queue?.hasUnsent || waitedMs >= pace.periodMs || (pace.hurry && hasSegments)
      || (pace.prompt && this.stream.hasNews && waitedMs >= promptGap * pace.periodMs);
    const available = this.budget.available(nowMs);
    if (!due || available < 0) {
      return undefined;
    }
    this.#sentMs = nowMs;
    const spare = available - (hasSegments ? oneSegmentBytes : 0);
    const { first = 0, inputs = [] }
      = queue?.take(nowMs - this.heardMs > silenceMs ? 0 : spare) ?? {};
    const packet = create(ClientPacketSchema, {
      ack: BigInt(this.taken.highest + 1),
      ackMissing: this.#missingBits(),
      firstInput: BigInt(inputs.length > 0 ? first : 0),
      inputs,
      handoff,
    });
    const used = toBinary(ClientPacketSchema, packet).length;
    // One segment may always go, or inputs that take the whole budget would starve the stream.
    const room = Math.min(maxPayloadBytes - used, Math.max(available - used, oneSegmentBytes));
    packet.stream = this.stream.write(room, pace.roundTripMs, nowMs, pace.hurry);
    const payload = toBinary(ClientPacketSchema, packet);
    this.budget.spend(payload.length);
    return payload.length > 0 ? payload : undefined;
  }

  #missingBits(): number {
    let bits = 0;
    for (let bit = 0; bit < Math.min(ackBits, this.taken.highest); bit++) {
      bits |= this.taken.has(this.taken.highest - 1 - bit) ? 0 : 1 << bit;
    }
    return bits;
  }
}
