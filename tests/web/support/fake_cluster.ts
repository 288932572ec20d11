import type * as wire from "../../../client_sim/web/generated/messages_pb.ts";
import { FakeServer, type FakeLink } from "./fake_server.ts";
import type { Message } from "./scripted_server.ts";

export function nodeAt(number: number) {
  return { number, addresses: [`127.0.0.1:${number}`], url: `http://127.0.0.1:${number}` };
}

export function handoffTo(node: number, number: number): Message {
  return { case: "handoff", value: { to: nodeAt(node), number } };
}

/** Nodes 1, 2 and 3, with one player between them. A token leads to node 1. */
export class FakeCluster extends FakeServer {
  /** The player's node. The others redirect to it. */
  owner = 1;
  /** The nodes that answer handshakes, beside one that awaits a handoff. */
  answering = [1];
  hasFallbacks = true;
  /** From the old node's last packet to the new node's first. */
  transferMs = 60;
  /** The link on which the player is served. */
  serving: FakeLink | undefined;
  #handoff: { to: number; number: number } | undefined;
  #handoffs = 0;

  linksTo(node: number): FakeLink[] {
    return this.links.filter((link) => link.node === node);
  }

  get openNodes(): number[] {
    return this.links.filter(({ isClosed }) => !isClosed).map(({ node }) => node);
  }

  handOff(to: number): void {
    this.#handoff = { to, number: ++this.#handoffs };
    this.say(this.serving!, handoffTo(to, this.#handoffs));
  }

  tellNodes(paused = false): void {
    const own = this.serving!.node;
    const others = this.hasFallbacks ? [1, 2, 3].filter((node) => node !== own) : [];
    const value = { own, fallbacks: others.map(nodeAt), paused };
    this.say(this.serving!, { case: "nodes", value });
  }

  /** The owner falls silent for good, and no node answers until `restoreAt`. */
  kill(): void {
    this.linksTo(this.owner).forEach((link) => link.isCut = true);
    this.answering = [];
    this.#handoff = undefined;
  }

  restoreAt(owner: number, answering = [owner]): void {
    this.owner = owner;
    this.answering = answering;
  }

  protected override answers(link: FakeLink): boolean {
    const isAwaited = link.hasTicket && link.node === this.#handoff?.to;
    return isAwaited || (this.answering.includes(link.node) && super.answers(link));
  }

  protected override take(link: FakeLink, packet: wire.ClientPacket): void {
    if (link === this.serving && packet.handoff === this.#handoff?.number) {
      this.#transfer(link, this.linksTo(this.#handoff.to).at(-1)!);
    } else if (link === this.serving || (packet.handoff === 0 && packet.ack === 0n)) {
      super.take(link, packet);
    }
  }

  protected override welcome(link: FakeLink, hello: wire.Hello): void {
    if (link.node === this.owner) {
      this.serving = link;
      super.welcome(link, hello);
      this.tellNodes();
    } else {
      this.say(link, handoffTo(this.owner, 0));
    }
  }

  protected override tick(link: FakeLink): void {
    if (link.messages.length > 0) {
      super.tick(link);
    } else if (link.isConnected) {
      this.keepAlive(link);
    }
  }

  #transfer(from: FakeLink, to: FakeLink): void {
    from.isConnected = false;
    this.serving = this.#handoff = undefined;
    setTimeout(() => {
      const { stream, messages, sequence } = from;
      this.serving = Object.assign(to, { stream, messages, sequence: sequence + 2n ** 33n });
      this.restoreAt(to.node);
      this.tellNodes();
    }, this.transferMs);
  }
}
