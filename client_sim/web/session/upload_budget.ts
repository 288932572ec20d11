/** The server's default, and its limit when the welcome gives none. */
const defaultLimit = 128_000;
/** What netcode adds to a payload: a prefix, a sequence of up to four bytes, and a tag. */
const datagramOverhead = 21;
/** The rest of the limit is for keep-alives, and for packets that the link bunches together. */
const usedShare = 0.85;
/** The server allows a burst of a whole second. */
const burstS = 0.25;

/** Keeps the client under the server's limit on bytes. One packet may overdraw it. */
export class UploadBudget {
  #bytesPerSecond = 0;
  #balance = Infinity;
  #nowMs = 0;

  constructor() {
    this.setLimit(0);
  }

  /** Takes `Welcome.upload_bytes_per_second`. */
  setLimit(bytesPerSecond: number): void {
    this.#bytesPerSecond = usedShare * (bytesPerSecond || defaultLimit);
  }

  /** The bytes of payload that can be sent now; negative while overdrawn. */
  available(nowMs: number): number {
    const earned = (nowMs - this.#nowMs) / 1000 * this.#bytesPerSecond;
    this.#balance = Math.min(this.#balance + earned, burstS * this.#bytesPerSecond);
    this.#nowMs = nowMs;
    return this.#balance - datagramOverhead;
  }

  spend(payloadBytes: number): void {
    this.#balance -= payloadBytes + datagramOverhead;
  }
}
