import { create } from "@bufbuild/protobuf";
import { BinaryWriter } from "@bufbuild/protobuf/wire";
import { concatBytes } from "@noble/ciphers/utils.js";
import { Stream_SegmentSchema, StreamSchema, type Stream } from "../generated/messages_pb.ts";
import { ProtocolError } from "./protocol_error.ts";

const maxSegmentBytes = 400;
const maxInFlight = 64;
export const maxMessageBytes = 65_600;
/** Enough for the length of the longest message. */
const maxVarintBytes = 3;
const maxBacklogBytes = 1 << 20;
/** How many packets repeat an acknowledgement, in case some are lost. */
const acknowledgementCopies = 3;
/** The most that tags, lengths and numbers add to the `stream` field, and to each segment. */
const streamOverhead = 25;
const segmentOverhead = 17;
/** The room in a packet that any one segment fits in. */
export const oneSegmentBytes = streamOverhead + segmentOverhead + maxSegmentBytes;

interface Outgoing {
  index: number;
  data: Uint8Array;
  sentMs: number;
  acknowledged: boolean;
}

function isDue(segment: Outgoing, roundTripMs: number, nowMs: number): boolean {
  return !segment.acknowledged && nowMs - segment.sentMs >= 1.25 * roundTripMs + 80;
}

/** Messages in order and once each, both ways, over packets that may be lost or reordered. */
export class ReliableStream {
  #unsent: Uint8Array = new Uint8Array();
  readonly #inFlight: Outgoing[] = [];
  #nextIndex = 0;

  #received = 0;
  readonly #ahead = new Map<number, Uint8Array>();
  #unread: Uint8Array = new Uint8Array();
  #acknowledgementsOwed = 0;

  /** Whether the other side has acknowledged everything. */
  get isDelivered(): boolean {
    return this.#unsent.length === 0 && this.#inFlight.length === 0;
  }

  /** Whether a segment has arrived since the last `write`. */
  get hasNews(): boolean {
    return this.#acknowledgementsOwed === acknowledgementCopies;
  }

  /** Throws a RangeError if this many more bytes would leave over a megabyte waiting. */
  checkRoom(bytes: number): void {
    if (this.#unsent.length + bytes > maxBacklogBytes) {
      throw new RangeError("a megabyte of events is waiting to be sent: send fewer or smaller");
    }
  }

  send(message: Uint8Array): void {
    this.#unsent = concatBytes(this.#unsent, new BinaryWriter().bytes(message).finish());
  }

  hasDueSegments(roundTripMs: number, nowMs: number): boolean {
    return (this.#unsent.length > 0 && this.#inFlight.length < maxInFlight)
      || this.#inFlight.some((segment) => isDue(segment, roundTripMs, nowMs));
  }

  /**
   * The `stream` field for a packet with this much room, or undefined with nothing to say. With
   * `repeat`, spare room goes to segments that are not yet due, the longest unsent first.
   */
  write(roomBytes: number, roundTripMs: number, nowMs: number, repeat = false): Stream | undefined {
    this.#cutSegments();
    const stream = create(StreamSchema, { received: BigInt(this.#received) });
    let room = roomBytes - streamOverhead;
    const wanted = repeat
      ? this.#inFlight.filter(({ acknowledged }) => !acknowledged)
          .sort((a, b) => a.sentMs - b.sentMs || a.index - b.index)
      : this.#inFlight.filter((segment) => isDue(segment, roundTripMs, nowMs));
    for (const segment of wanted) {
      if (segment.data.length + segmentOverhead <= room) {
        room -= segment.data.length + segmentOverhead;
        segment.sentMs = nowMs;
        const { index, data } = segment;
        stream.segments.push(create(Stream_SegmentSchema, { index: BigInt(index), data }));
      }
    }
    if (stream.segments.length === 0 && this.#acknowledgementsOwed === 0) {
      return undefined;
    }
    this.#acknowledgementsOwed = Math.max(0, this.#acknowledgementsOwed - 1);
    for (const index of this.#ahead.keys()) {
      stream.receivedAhead |= 1n << BigInt(index - this.#received);
    }
    return stream;
  }

  /** Takes a packet's `stream` field, and gives the messages that it completes. */
  read(stream: Stream): Uint8Array[] {
    this.#takeAcknowledgements(stream);
    for (const segment of stream.segments) {
      const index = Number(segment.index);
      const { length } = segment.data;
      if (length < 1 || length > maxSegmentBytes || index >= this.#received + maxInFlight) {
        throw new ProtocolError(`stream segment ${index}, of ${length} bytes, is out of bounds`);
      }
      this.#acknowledgementsOwed = acknowledgementCopies;
      if (index >= this.#received) {
        this.#ahead.set(index, segment.data);
      }
      for (let data; (data = this.#ahead.get(this.#received));) {
        this.#ahead.delete(this.#received++);
        this.#unread = concatBytes(this.#unread, data);
      }
    }
    const messages = [];
    for (let message; (message = this.#takeMessage());) {
      messages.push(message);
    }
    return messages;
  }

  #cutSegments(): void {
    while (this.#unsent.length > 0 && this.#inFlight.length < maxInFlight) {
      const data = this.#unsent.slice(0, maxSegmentBytes);
      this.#unsent = this.#unsent.subarray(data.length);
      const index = this.#nextIndex++;
      this.#inFlight.push({ index, data, sentMs: -Infinity, acknowledged: false });
    }
  }

  #takeAcknowledgements({ received, receivedAhead }: Stream): void {
    if (received > this.#nextIndex) {
      throw new ProtocolError(`stream segment ${received - 1n} was acknowledged but never sent`);
    }
    for (const segment of this.#inFlight) {
      const bit = BigInt(segment.index) - received;
      segment.acknowledged ||= bit < 0n || ((receivedAhead >> bit) & 1n) === 1n;
    }
    while (this.#inFlight[0]?.acknowledged) {
      this.#inFlight.shift();
    }
  }

  #takeMessage(): Uint8Array | undefined {
    const head = this.#unread.subarray(0, maxVarintBytes);
    const start = head.findIndex((byte) => byte < 0x80) + 1;
    if (start === 0 && head.length < maxVarintBytes) {
      return undefined;
    }
    const length = head.subarray(0, start).reduceRight((high, byte) => high * 128 + byte % 128, 0);
    if (start === 0 || length > maxMessageBytes) {
      throw new ProtocolError(`a message is over ${maxMessageBytes} bytes long`);
    }
    if (this.#unread.length < start + length) {
      return undefined;
    }
    const message = this.#unread.slice(start, start + length);
    this.#unread = this.#unread.subarray(start + length);
    return message;
  }
}
