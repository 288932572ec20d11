import type { ConnectorState } from "../netcode/connector.ts";
import { readToken, type Token } from "../netcode/token.ts";
import type { Connection } from "./connection.ts";
import type { Route } from "./routes.ts";

const patienceMs = 2000;
/**
 * A fallback does not answer until it knows that a node is dead, which takes about 3 s. Starting
 * again in that time could throw its answer away.
 */
const fallbackPatienceMs = 5000;
/** A WebSocket takes two round trips to open, before the one for the request. */
const patienceRoundTrips = 3;
/** The least time between two handshakes, so that a refused socket is not reopened in a loop. */
const retryMs = 400;

export interface Resumption {
  ticket: Uint8Array;
  roundTripMs: number;
  /** How long the server keeps a silent client's place. */
  keptMs: number;
  /** False while the present connection may yet be redirected. */
  isWelcomed: boolean;
}

export interface Attempt {
  route: Route;
  handshake: Connection;
  startedMs: number;
  isFallback: boolean;
}

/** Keeps one handshake going at each of some nodes, and starts it again whenever it stalls. */
export class Resumer {
  readonly #dial: (token: Token, route: Route) => Connection;
  /** By the node's number. */
  readonly #attempts = new Map<number, Attempt>();

  constructor(dial: (token: Token, route: Route) => Connection) {
    this.#dial = dial;
  }

  get handshakes(): Connection[] {
    return [...this.#attempts.values()].map(({ handshake }) => handshake);
  }

  hasAny(state: ConnectorState): boolean {
    return this.handshakes.some(({ connector }) => connector.state === state);
  }

  /** Gives away a handshake that has completed, if there is one. */
  takeConnected(): Attempt | undefined {
    const attempt = [...this.#attempts.values()].find(({ handshake }) => handshake.isConnected);
    if (attempt) {
      this.#attempts.delete(attempt.route.node);
    }
    return attempt;
  }

  /** Abandons the handshakes at all nodes but these. */
  keepOnly(routes: readonly Route[]): void {
    for (const [node, { handshake }] of this.#attempts) {
      if (!routes.some((route) => route.node === node)) {
        handshake.abandon();
        this.#attempts.delete(node);
      }
    }
  }

  update(
    own: Route | undefined, fallbacks: readonly Route[], resumption: Resumption, nowMs: number,
  ): void {
    const routes = own ? [own, ...fallbacks] : fallbacks;
    this.keepOnly(routes);
    for (const route of routes) {
      let attempt = this.#attempts.get(route.node);
      if (!attempt || hasStalled(attempt, resumption.roundTripMs, nowMs)) {
        attempt?.handshake.abandon();
        const handshake = this.#dial(readToken(resumption.ticket), route);
        attempt = { route, handshake, startedMs: nowMs, isFallback: route !== own };
        this.#attempts.set(route.node, attempt);
      }
      attempt.handshake.update(nowMs);
    }
  }
}

function hasStalled(attempt: Attempt, roundTripMs: number, nowMs: number): boolean {
  const { connector: { state, heardMs }, ending } = attempt.handshake;
  if (state === "denied") {
    return false;
  }
  const waitMs = attempt.isFallback && state === "requesting" ? fallbackPatienceMs : patienceMs;
  return nowMs - heardMs > waitMs + patienceRoundTrips * roundTripMs
    || (ending !== undefined && nowMs - attempt.startedMs >= retryMs);
}
