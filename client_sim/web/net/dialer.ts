import type { Payload } from "../netcode/connector.ts";
import { readToken, type Token } from "../netcode/token.ts";
import type { Ending, EndReason, Transport } from "../types.ts";
import { Connection } from "./connection.ts";
import { Resumer, type Resumption } from "./resumer.ts";
import { Routes, type ClusterNode, type Route } from "./routes.ts";

/** After this much silence the link counts as down. */
const silenceMs = 1000;
/** A WebSocket takes two round trips to open, and a handshake two more. */
const connectRoundTrips = 4;
/** After these, the server keeps the player's place, and coming back is likely to work. */
const resumableReasons: EndReason[] = ["link_lost", "timed_out", "unresponsive"];

/** "reconnected" is given once, when a new connection has taken the place of the old one. */
export type LinkState = "up" | "down" | "reconnected" | Ending;

/**
 * Keeps a client connected. It tries each of the token's addresses, moves from node to node of a
 * cluster, and resumes, as docs/protocol.md describes under "Resuming" and "Handoff".
 */
export class Dialer {
  readonly routes: Routes;
  handoffs = 0;
  readonly #token: Token;
  readonly #notify: (payload?: Payload) => void;
  readonly #resumer = new Resumer((token, route) => this.#dial(token, route));
  #connection: Connection;
  /** The link that a handoff has opened, until it takes the place of `#connection`. */
  #next: { connection: Connection; route: Route } | undefined;
  /** The latest handoff, until its link brings a payload. */
  #awaited: { connection: Connection; number: number } | undefined;
  /** Until then, a redirect is followed with no handshakes at the fallbacks. */
  #fallbacksFromMs = -Infinity;
  #updatedMs = -Infinity;

  /** `notify` is called whenever a link has news. Throws a RangeError if there is none to open. */
  constructor(token: Token, transport: Transport, notify: (payload?: Payload) => void) {
    this.routes = new Routes(transport, token.addresses);
    this.#token = token;
    this.#notify = notify;
    this.#connection = this.#dial(token, this.routes.own);
  }

  get isConnected(): boolean {
    return this.#connection.isConnected || this.#isNextConnected;
  }

  /** What to send as `ClientPacket.handoff`. */
  get handoffNumber(): number {
    return this.#awaited?.connection.isConnected ? this.#awaited.number : 0;
  }

  get #isNextConnected(): boolean {
    return this.#next?.connection.isConnected ?? false;
  }

  send(payload: Uint8Array, nowMs: number): void {
    this.#connection.send(payload, nowMs);
    this.#next?.connection.send(payload, nowMs);
  }

  /** Opens a link to a node beside the present one, which it is to replace. */
  handOff(to: ClusterNode, number: number, ticket: Uint8Array): void {
    this.#forgetNext();
    const route = this.routes.to(to);
    const connection = this.#dial(readToken(ticket), route);
    this.#next = { connection, route };
    this.#awaited = { connection, number };
  }

  /** Follows a redirect with a new connection, which needs a new session. */
  joinAt(to: ClusterNode, token: Uint8Array): void {
    this.#abandon();
    this.routes.moveTo(this.routes.to(to));
    this.#connection = this.#dial(readToken(token), this.routes.own);
  }

  /** Follows a redirect by resuming there, with the handshake that is under way if there is one. */
  resumeAt(to: ClusterNode, { roundTripMs }: Resumption, nowMs: number): void {
    this.#abandon();
    this.routes.moveTo(this.routes.to(to));
    // A nearer fallback would otherwise answer first each time, only to redirect again.
    this.#fallbacksFromMs = nowMs + silenceMs + connectRoundTrips * roundTripMs;
  }

  /** `goodbye` is the session's ending, if any. With no `resumption`, a lost link is the end. */
  update(
    goodbye: Ending | undefined, resumption: Resumption | undefined, nowMs: number,
  ): LinkState {
    if (!goodbye) {
      this.#updateLinks(nowMs);
    }
    const connection = this.#connection;
    // Measured to the previous update: after a stall of our own, datagrams may be waiting.
    const isSilent = this.#updatedMs - connection.connector.heardMs >= silenceMs;
    this.#updatedMs = nowMs;
    // A node that has handed the client over may close its link before the next node is heard.
    const ending = goodbye ?? (this.#isNextConnected ? undefined : connection.ending);
    if (!connection.wasConnected) {
      return ending && !this.#tryNextAddress() ? ending : "up";
    }
    if (ending && !(resumption && resumableReasons.includes(ending.reason))) {
      return ending;
    }
    if (ending) {
      this.#abandon();
    }
    const isDown = ending !== undefined || isSilent;
    if (resumption && (isDown || this.routes.isPaused)) {
      return this.#resume(isDown, resumption, nowMs);
    }
    // Until the welcome, the other handshakes lie idle, since a redirect may need one of them.
    if (!resumption || resumption.isWelcomed) {
      this.#resumer.keepOnly([]);
    }
    return isDown ? "down" : "up";
  }

  /** With `quit`, the server is told, and gives up the player's place. */
  close(quit: boolean): void {
    const connections = [this.#connection, this.#next?.connection, ...this.#resumer.handshakes];
    for (const connection of connections) {
      if (quit) {
        connection?.disconnect();
      } else {
        connection?.abandon();
      }
    }
  }

  #dial(token: Token, route: Route): Connection {
    const connection: Connection = new Connection(token, route.open, (payload) => {
      if (payload && connection === this.#awaited?.connection) {
        this.#awaited = undefined;
        this.#swap();
      }
      // An idle handshake's payloads are not of this session. Its node will send them again.
      this.#notify(connection === this.#connection ? payload : undefined);
    });
    return connection;
  }

  #updateLinks(nowMs: number): void {
    this.#connection.update(nowMs);
    this.#next?.connection.update(nowMs);
    if (this.#next?.connection.ending) {
      this.#forgetNext();
    } else if (this.#isNextConnected && this.#connection.connector.isOverdue(nowMs)) {
      this.#swap();
    }
  }

  #swap(): void {
    if (this.#next) {
      this.#connection.abandon();
      this.#connection = this.#next.connection;
      this.routes.moveTo(this.#next.route);
      this.#next = undefined;
      this.handoffs++;
    }
  }

  #forgetNext(): void {
    this.#next?.connection.abandon();
    this.#next = undefined;
  }

  #abandon(): void {
    this.#connection.abandon();
    this.#forgetNext();
  }

  #tryNextAddress(): boolean {
    const hasNext = this.routes.tryNext();
    if (hasNext) {
      this.#connection.abandon();
      this.#connection = this.#dial(this.#token, this.routes.own);
    }
    return hasNext;
  }

  #resume(isDown: boolean, resumption: Resumption, nowMs: number): LinkState {
    const { own, fallbacks } = this.routes;
    const others = nowMs < this.#fallbacksFromMs ? [] : fallbacks;
    this.#resumer.update(isDown ? own : undefined, others, resumption, nowMs);
    const connected = this.#resumer.takeConnected();
    if (connected) {
      this.#abandon();
      this.#connection = connected.handshake;
      this.#fallbacksFromMs = -Infinity;
      this.routes.moveTo(connected.route);
      return "reconnected";
    }
    if (this.#resumer.hasAny("denied")) {
      const text = "the server has given up the player's place, or the account plays elsewhere";
      return { reason: "denied", text };
    }
    const { keptMs } = resumption;
    if (nowMs - this.#connection.connector.heardMs > keptMs) {
      return { reason: "link_lost", text: `the server was out of reach for ${keptMs / 1000} s` };
    }
    // The response makes the server replace the old connection, whose goodbye must not be heard.
    if (this.#resumer.hasAny("responding")) {
      this.#abandon();
      return "down";
    }
    return isDown ? "down" : "up";
  }
}
