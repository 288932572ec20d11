import type { Payload } from "../netcode/connector.ts";
import { readToken, type Token } from "../netcode/token.ts";
import type { Ending, EndReason, Transport } from "../types.ts";
import { Connection, type OpenLink } from "./connection.ts";
import { Resumer } from "./resumer.ts";

/** After this much silence the link counts as down. */
const silenceMs = 1000;
/** After these, the server keeps the player's place, and coming back is likely to work. */
const resumableReasons: EndReason[] = ["link_lost", "timed_out", "unresponsive"];

export interface Resumption {
  ticket: Uint8Array;
  roundTripMs: number;
  /** How long the server keeps a silent client's place. */
  keptMs: number;
}

/** "reconnected" is given once, when a new connection has taken the place of the old one. */
export type LinkState = "up" | "down" | "reconnected" | Ending;

/**
 * Keeps a client connected: it tries each of the token's addresses, and later resumes at the one
 * that worked, as docs/web-client.md describes under "Resuming".
 */
export class Dialer {
  readonly #token: Token;
  readonly #notify: (payload?: Payload) => void;
  readonly #untried: OpenLink[];
  #open: OpenLink;
  #connection: Connection;
  #resumer: Resumer | undefined;
  #updatedMs = -Infinity;

  /** `notify` is called whenever a link has news. Throws a RangeError if there is none to open. */
  constructor(token: Token, transport: Transport, notify: (payload?: Payload) => void) {
    const [open, ...untried] = transport(token.addresses);
    if (!open) {
      throw new RangeError("the transport offers no way to reach the server");
    }
    this.#token = token;
    this.#notify = notify;
    this.#untried = untried;
    this.#open = open;
    this.#connection = this.#dial(token);
  }

  get isConnected(): boolean {
    return this.#connection.wasConnected && !this.#connection.ending;
  }

  send(payload: Uint8Array, nowMs: number): void {
    this.#connection.connector.sendPayload(payload, nowMs);
  }

  /** `goodbye` is the session's ending, if any. With no `resumption`, a lost link is the end. */
  update(
    goodbye: Ending | undefined, resumption: Resumption | undefined, nowMs: number,
  ): LinkState {
    const connection = this.#connection;
    // Measured to the previous update: after a stall of our own, datagrams may be waiting.
    const isSilent = this.#updatedMs - connection.connector.heardMs >= silenceMs;
    this.#updatedMs = nowMs;
    if (!goodbye && !connection.ending) {
      connection.connector.update(nowMs);
    }
    const ending = goodbye ?? connection.ending;
    if (!connection.wasConnected) {
      return ending && !this.#tryNextAddress() ? ending : "up";
    }
    if (ending && !(resumption && resumableReasons.includes(ending.reason))) {
      return ending;
    }
    if (!ending && !isSilent) {
      this.#resumer?.handshake.abandon();
      this.#resumer = undefined;
      return "up";
    }
    if (ending) {
      connection.abandon();
    }
    return resumption ? this.#resume(resumption, nowMs) : "down";
  }

  /** With `quit`, the server is told, and gives up the player's place. */
  close(quit: boolean): void {
    for (const connection of [this.#connection, this.#resumer?.handshake]) {
      if (quit) {
        connection?.disconnect();
      } else {
        connection?.abandon();
      }
    }
  }

  #dial(token: Token): Connection {
    return new Connection(token, this.#open, this.#notify);
  }

  #tryNextAddress(): boolean {
    const open = this.#untried.shift();
    if (open) {
      this.#connection.abandon();
      this.#open = open;
      this.#connection = this.#dial(this.#token);
    }
    return open !== undefined;
  }

  #resume({ ticket, roundTripMs, keptMs }: Resumption, nowMs: number): LinkState {
    // The game is told that the link is down before any handshake can end.
    if (!this.#resumer) {
      this.#resumer = new Resumer(() => this.#dial(readToken(ticket)), nowMs);
      return "down";
    }
    const { handshake } = this.#resumer;
    if (handshake.wasConnected) {
      this.#connection = handshake;
      this.#resumer = undefined;
      return "reconnected";
    }
    if (handshake.connector.state === "denied") {
      const text = "the server has given up the player's place, or the account plays elsewhere";
      return { reason: "denied", text };
    }
    if (nowMs - this.#connection.connector.heardMs > keptMs) {
      return { reason: "link_lost", text: `the server was out of reach for ${keptMs / 1000} s` };
    }
    // The response makes the server replace the old connection, whose goodbye must not be heard.
    if (handshake.connector.state === "responding") {
      this.#connection.abandon();
    }
    this.#resumer.update(roundTripMs, nowMs);
    return "down";
  }
}
