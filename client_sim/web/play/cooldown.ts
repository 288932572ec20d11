/** The wait after a shot, in input numbers. As on the server, all weapons share it. */
export class Cooldown {
  #firedAt = -Infinity;
  #ticks = 1;
  #latest = 0;

  /** From 0, just after a shot, to 1, when the latest input may fire. */
  get loaded(): number {
    return Math.min(1, Math.max(0, this.#latest - this.#firedAt) / this.#ticks);
  }

  advance(input: number): void {
    this.#latest = input;
  }

  start(ticks: number): void {
    this.#firedAt = this.#latest;
    this.#ticks = Math.max(1, ticks);
  }
}
