// Keyframes as differences from earlier ones. docs/protocol.md gives both encodings.

import type * as wire from "../generated/messages_pb.ts";
import { ProtocolError } from "../session/protocol_error.ts";
import type { Lift } from "./lift.ts";

/** The furthest back that a row's baseline can be. */
export const maxBaselineTicks = 31;

export interface Row {
  handle: number;
  /** The packet's tick less the keyframe's. */
  age: number;
  /** From the baseline to the keyframe. The rest is added to what the baseline leads to. */
  ticks: number;
  x: number;
  y: number;
  vx: number;
  vy: number;
  heading: number;
  lift?: Lift;
  fineHeading?: number;
}

export interface Rows {
  rows: Row[];
  /** False if more followed, which could not be read. */
  areWhole: boolean;
}

function unzigzag(bits: number): number {
  return (bits >>> 1) ^ -(bits & 1);
}

/** The zigzag number in the even bits of a word. */
function evenBits(word: number): number {
  let zigzag = 0;
  for (let bit = 0; bit < 16; bit++) {
    zigzag |= ((word >>> (2 * bit)) & 1) << bit;
  }
  return unzigzag(zigzag);
}

export function flatRows(
  packet: Pick<wire.ServerPacket, "handleSteps" | "ages" | "offsets" | "turns">,
): Rows {
  const { handleSteps, ages, offsets, turns } = packet;
  const count = handleSteps.length;
  if (ages.length !== count || offsets.length !== count || turns.length !== 3 * count) {
    throw new ProtocolError("a snapshot's columns differ in length");
  }
  let handle = 0;
  const rows = handleSteps.map((step, i) => {
    const [age, offset] = [ages[i] ?? 0, offsets[i] ?? 0];
    return {
      handle: handle += step,
      age: age >>> 5,
      ticks: age & maxBaselineTicks,
      x: evenBits(offset),
      y: evenBits(offset >>> 1),
      vx: turns[3 * i] ?? 0,
      vy: turns[3 * i + 1] ?? 0,
      heading: turns[3 * i + 2] ?? 0,
    };
  });
  return { rows, areWhole: true };
}

class NumberReader {
  hasFailed = false;
  readonly #bytes: Uint8Array;
  #bitsRead = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  /** No row is as short as the padding of the last byte. */
  get hasMore(): boolean {
    return !this.hasFailed && this.#bitsRead + 8 <= 8 * this.#bytes.length;
  }

  code(order: number): number {
    let rest = order;
    while (!this.hasFailed && !this.bit()) {
      this.hasFailed ||= ++rest > 32;
    }
    let code = 1;
    for (; rest > 0; rest--) {
      code = 2 * code + this.bit();
    }
    return code - 2 ** order;
  }

  unsigned(order: number): number {
    return this.bit() ? this.code(order) + 1 : 0;
  }

  signed(order: number): number {
    return unzigzag(this.unsigned(order));
  }

  bit(): number {
    const at = this.#bitsRead++;
    const byte = this.#bytes[at >>> 3];
    this.hasFailed ||= byte === undefined;
    return ((byte ?? 0) >>> (7 - at % 8)) & 1;
  }
}

export function rowsWithHeight(bytes: Uint8Array): Rows {
  const read = new NumberReader(bytes);
  const rows: Row[] = [];
  for (let handle = -1; read.hasMore;) {
    // The fields are in the order of the wire.
    const { z, pitch, hasRare, ...flat } = {
      handle: handle += read.code(1) + 1,
      age: read.unsigned(0),
      ticks: read.code(3) + 1,
      x: read.signed(1),
      y: read.signed(1),
      vx: read.signed(3),
      vy: read.signed(3),
      heading: read.signed(6),
      z: read.signed(5),
      pitch: read.signed(4),
      hasRare: read.bit(),
    };
    const rare = (order: number) => hasRare ? read.signed(order) : 0;
    const row = {
      ...flat,
      lift: { z, pitch, velocityZ: rare(8), fall: rare(10), posture: rare(0), roll: rare(2) },
      fineHeading: rare(5),
    };
    if (read.hasFailed || row.ticks > maxBaselineTicks) {
      return { rows, areWhole: false };
    }
    rows.push(row);
  }
  return { rows, areWhole: true };
}
