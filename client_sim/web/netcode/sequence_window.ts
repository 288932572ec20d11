const size = 256;

/** Which of the latest 256 sequences have been noted. It serves replay checks and acks alike. */
export class SequenceWindow {
  /** -1 until one is noted. */
  highest = -1;
  readonly #noted = new Float64Array(size).fill(-1);

  has(sequence: number): boolean {
    return this.#noted[sequence % size] === sequence;
  }

  /** Neither noted, nor too old to tell. */
  isFresh(sequence: number): boolean {
    return sequence > this.highest - size && !this.has(sequence);
  }

  note(sequence: number): void {
    if (this.isFresh(sequence)) {
      this.#noted[sequence % size] = sequence;
      this.highest = Math.max(this.highest, sequence);
    }
  }
}
