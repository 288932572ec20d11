// What a cluster tells a client of its nodes. docs/protocol.md gives the steps, under "Handoff".

import type * as wire from "../generated/messages_pb.ts";
import type { ClusterNode, Nodes } from "../net/routes.ts";
import { parseAddress } from "../netcode/address.ts";
import { ProtocolError } from "./protocol_error.ts";

const maxFallbacks = 2;

export interface Handoff {
  to: ClusterNode;
  /** 0 for a redirect. */
  number: number;
}

/** An address that cannot be read is passed over, since the client may need none, or another. */
function nodeOf({ number, addresses, url }: wire.Node): ClusterNode {
  return { number, addresses: addresses.flatMap((text) => parseAddress(text) ?? []), url };
}

export function handoffOf({ to, number }: wire.Handoff): Handoff {
  if (!to) {
    throw new ProtocolError("a handoff names no node");
  }
  return { to: nodeOf(to), number };
}

export function nodesOf({ own, fallbacks, paused }: wire.Nodes): Nodes {
  if (fallbacks.length > maxFallbacks) {
    throw new ProtocolError(`${fallbacks.length} fallbacks are more than ${maxFallbacks}`);
  }
  return { own, fallbacks: fallbacks.map(nodeOf), paused };
}
