/** The latest few measurements. Their ranks ignore a stall, which would drag a mean along. */
export class Samples {
  readonly #limit: number;
  readonly #values: number[] = [];

  constructor(limit: number) {
    this.#limit = limit;
  }

  add(value: number): void {
    if (this.#values.push(value) > this.#limit) {
      this.#values.shift();
    }
  }

  clear(): void {
    this.#values.length = 0;
  }

  /** The value that this share of them are below; 0 with none. The share is less than 1. */
  quantile(share: number): number {
    return this.#values.toSorted((a, b) => a - b)[Math.floor(share * this.#values.length)] ?? 0;
  }
}
