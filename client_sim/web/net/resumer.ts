import type { Connection } from "./connection.ts";

const patienceMs = 2000;
/** A WebSocket takes two round trips to open, before the one for the request. */
const patienceRoundTrips = 3;
/** The least time between two handshakes, so that a refused socket is not reopened in a loop. */
const retryMs = 400;

/** Starts handshakes, one after another, until one connects or is denied. */
export class Resumer {
  handshake: Connection;
  readonly #dial: () => Connection;
  #startedMs: number;

  constructor(dial: () => Connection, nowMs: number) {
    this.#dial = dial;
    this.handshake = dial();
    this.#startedMs = nowMs;
  }

  update(roundTripMs: number, nowMs: number): void {
    const { connector, ending } = this.handshake;
    if (connector.state === "denied") {
      return;
    }
    const unanswered = nowMs - connector.heardMs > patienceMs + patienceRoundTrips * roundTripMs;
    if (unanswered || (ending && nowMs - this.#startedMs >= retryMs)) {
      this.handshake.abandon();
      this.handshake = this.#dial();
      this.#startedMs = nowMs;
    }
    if (!this.handshake.ending) {
      this.handshake.connector.update(nowMs);
    }
  }
}
