import { clamp } from "../geometry.ts";

const maxInputBytes = 64;
const maxInputs = 24;
/** The most that tags, lengths and `view_lag` add to an input. */
const inputOverhead = 10;
/** Leaves room in a payload for a whole segment of the stream. */
const maxTotalBytes = 700;
/** What the field holds. Only a server whose ticks leap could lead past it. */
const maxViewLag = 2 ** 31 - 1;

interface QueuedInput {
  data: Uint8Array;
  viewLag: number;
}

function bytesOf(inputs: readonly QueuedInput[]): number {
  return inputs.reduce((sum, { data }) => sum + data.length + inputOverhead, 0);
}

/** The inputs that the server may still lack, numbered one by one. */
export class InputQueue {
  #first = 0;
  #inputs: QueuedInput[] = [];
  /** How many of the newest have never been sent. */
  #unsent = 0;

  get hasUnsent(): boolean {
    return this.#unsent > 0;
  }

  /** Throws a RangeError if the game's input is too long. */
  push(number: number, data: Uint8Array, moment: number): void {
    if (data.length > maxInputBytes) {
      throw new RangeError(`an input is at most ${maxInputBytes} bytes, not ${data.length}`);
    }
    if (number !== this.#first + this.#inputs.length) {
      this.dropThrough(Infinity);
      this.#first = number;
    }
    const viewLag = clamp(Math.round((number - moment) * 64), -maxViewLag, maxViewLag);
    this.#inputs.push({ data, viewLag });
    this.#unsent++;
    while (this.#inputs.length > maxInputs || bytesOf(this.#inputs) > maxTotalBytes) {
      this.dropThrough(this.#first);
    }
  }

  dropThrough(number: number): void {
    this.#first += this.#inputs.splice(0, number - this.#first + 1).length;
    this.#unsent = Math.min(this.#unsent, this.#inputs.length);
  }

  /** The inputs for a packet: every unsent one, and as many before those as the room allows. */
  take(roomBytes: number): { first: number; inputs: QueuedInput[] } {
    const inputs = [...this.#inputs];
    while (inputs.length > this.#unsent && bytesOf(inputs) > roomBytes) {
      inputs.shift();
    }
    this.#unsent = 0;
    return { first: this.#first + this.#inputs.length - inputs.length, inputs };
  }
}
