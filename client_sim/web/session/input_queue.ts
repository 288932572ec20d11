const maxInputBytes = 64;
const maxInputs = 24;
/** The most that tags, lengths and `view_lag` add to an input. */
const inputOverhead = 10;
/** Leaves room in a payload for a whole segment of the stream. */
const maxTotalBytes = 700;

/** The inputs that the server may still lack. They go in every packet, numbered one by one. */
export class InputQueue {
  first = 0;
  inputs: { data: Uint8Array; viewLag: number }[] = [];

  /** Throws a RangeError if the game's input is too long. */
  push(number: number, data: Uint8Array, moment: number): void {
    if (data.length > maxInputBytes) {
      throw new RangeError(`an input is at most ${maxInputBytes} bytes, not ${data.length}`);
    }
    if (number !== this.first + this.inputs.length) {
      this.first = number;
      this.inputs = [];
    }
    this.inputs.push({ data, viewLag: Math.round((number - moment) * 64) });
    while (this.inputs.length > maxInputs || this.#totalBytes() > maxTotalBytes) {
      this.dropThrough(this.first);
    }
  }

  dropThrough(number: number): void {
    this.first += this.inputs.splice(0, number - this.first + 1).length;
  }

  #totalBytes(): number {
    return this.inputs.reduce((sum, { data }) => sum + data.length + inputOverhead, 0);
  }
}
