import type { Address, Link, Transport } from "../types.ts";
import type { OpenLink } from "./connection.ts";

/** One of the servers that share a world. */
export interface ClusterNode {
  number: number;
  addresses: Address[];
  url: string;
}

/** What a node has said of itself, and of where to resume if it dies. */
export interface Nodes {
  own: number;
  fallbacks: ClusterNode[];
  paused: boolean;
}

/** A way to one server. */
export interface Route {
  /** 0 for a lone server, and until a node has said. */
  node: number;
  isIpv6: boolean;
  open: OpenLink;
}

const isIpv6 = (address: Address | undefined) => address?.host.includes(":") ?? false;
const deadLink: Link = { send() {}, close() {} };

/** The way to the client's own server, and the ways to others. */
export class Routes {
  own: Route;
  fallbacks: Route[] = [];
  /** The own node has lost its lease, so a fallback may take its place although it is heard. */
  isPaused = false;
  readonly #transport: Transport;
  readonly #untried: Route[];

  /** Throws a RangeError if the transport has no way to any of a token's addresses. */
  constructor(transport: Transport, addresses: readonly Address[]) {
    const [own, ...untried] = transport(addresses)
      .map((open, index) => ({ node: 0, isIpv6: isIpv6(addresses[index]), open }));
    if (!own) {
      throw new RangeError("the transport offers no way to reach the server");
    }
    this.#transport = transport;
    this.#untried = untried;
    this.own = own;
  }

  /** Moves on to the token's next address. False if there is none. */
  tryNext(): boolean {
    const route = this.#untried.shift();
    this.own = route ?? this.own;
    return route !== undefined;
  }

  moveTo(route: Route): void {
    this.own = route;
    this.isPaused = false;
  }

  learn({ own, fallbacks, paused }: Nodes): void {
    this.own = { ...this.own, node: own };
    this.fallbacks = fallbacks.map((node) => this.to(node));
    this.isPaused = paused;
  }

  /** A server wrote the node's addresses, so whatever is wrong with them only fails the link. */
  to({ number, addresses, url }: ClusterNode): Route {
    const address = addresses.find((one) => isIpv6(one) === this.own.isIpv6) ?? addresses[0];
    const open: OpenLink = (listener) => {
      let cause = "the transport can use none of its addresses";
      try {
        const link = this.#transport(address ? [address] : [], url)[0]?.(listener);
        if (link) {
          return link;
        }
      } catch (error) {
        cause = error instanceof Error ? error.message : String(error);
      }
      queueMicrotask(() => listener.fail(`node ${number} cannot be dialled: ${cause}`));
      return deadLink;
    };
    return { node: number, isIpv6: isIpv6(address), open };
  }
}
