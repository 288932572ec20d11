import { randomBytes } from "@noble/ciphers/utils.js";
import { Connector, type Payload } from "../netcode/connector.ts";
import { saltBytes } from "../netcode/packet.ts";
import type { Token } from "../netcode/token.ts";
import type { Ending, Link, LinkListener } from "../types.ts";

export type OpenLink = (listener: LinkListener) => Link;

/** One netcode connection, on a link of its own. */
export class Connection {
  readonly connector: Connector;
  readonly #link: Link;
  readonly #timeoutS: number;
  #wasConnected = false;
  #failure: string | undefined;
  #closed = false;

  /** `notify` is called for each datagram, with its payload if any, and when the link fails. */
  constructor(token: Token, open: OpenLink, notify: (payload?: Payload) => void) {
    const send = (datagram: Uint8Array) => this.#closed || this.#link.send(datagram);
    this.connector = new Connector(token, randomBytes(saltBytes), send, performance.now());
    this.#timeoutS = token.timeoutS;
    this.#link = open({
      receive: (datagram) => {
        if (!this.#closed) {
          const payload = this.connector.receive(datagram, performance.now());
          this.#wasConnected ||= this.connector.state === "connected";
          notify(payload);
        }
      },
      fail: (cause) => {
        if (!this.#closed) {
          this.#failure = cause;
          notify();
        }
      },
    });
  }

  get wasConnected(): boolean {
    return this.#wasConnected;
  }

  get isConnected(): boolean {
    return this.#wasConnected && !this.ending;
  }

  /** Undefined while the connection may still carry something. */
  get ending(): Ending | undefined {
    const reason = this.#wasConnected ? "link_lost" : "no_answer";
    if (this.#failure !== undefined) {
      return { reason, text: this.#failure };
    }
    switch (this.connector.state) {
      case "denied":
        return {
          reason: "denied",
          text: "the server is full, or this account has connected with a later token",
        };
      case "timed_out": {
        const hint = this.#wasConnected ? "" : ": it is down, or does not accept this token";
        return { reason, text: `the server was silent for ${this.#timeoutS} s${hint}` };
      }
      case "disconnected":
        return { reason: "unknown", text: "the server ended the connection" };
      default:
        return undefined;
    }
  }

  update(nowMs: number): void {
    if (!this.ending) {
      this.connector.update(nowMs);
    }
  }

  send(payload: Uint8Array, nowMs: number): void {
    if (this.isConnected) {
      this.connector.sendPayload(payload, nowMs);
    }
  }

  /** Closes the link with no word to the server, which therefore keeps the player's place. */
  abandon(): void {
    if (!this.#closed) {
      this.#closed = true;
      this.#failure ??= this.ending?.text ?? "the server fell silent";
      this.#link.close();
    }
  }

  /** Tells the server that the player has quit, and closes the link. */
  disconnect(): void {
    this.connector.disconnect();
    this.abandon();
  }
}
