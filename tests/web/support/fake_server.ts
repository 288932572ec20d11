import type { TestContext } from "node:test";
import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import * as wire from "../../../client_sim/web/generated/messages_pb.ts";
import {
  deriveKey, openPacket, packetType, parseServerPacket, sealPacket,
} from "../../../client_sim/web/netcode/packet.ts";
import { readToken } from "../../../client_sim/web/netcode/token.ts";
import {
  arena, Client, mintToken, type ClientOptions, type LinkListener, type Transport,
} from "../../../client_sim/web/node.ts";
import { ReliableStream } from "../../../client_sim/web/session/reliable_stream.ts";
import { encode, tickMs, welcomeWith, type Message, type Packet } from "./scripted_server.ts";

const nonce = new Uint8Array(8);
const mint = () => mintToken({ key: new Uint8Array(32), clientId: 1n, addresses: ["127.0.0.1:1"] });
const walls = [5n, 6n, 7n, 10n].map((id) => ({ id, points: [90, 0, 90, Number(id)] }));

/** The server's end of one link. */
export class FakeLink {
  stream = new ReliableStream();
  messages: wire.ClientMessage["body"][] = [];
  readonly packets: wire.ClientPacket[] = [];
  /** While set, it loses everything. */
  isCut = false;
  isClosed = false;
  isConnected = false;
  hasQuit = false;
  hasTicket = false;
  heardMs = -Infinity;
  keys: { send: Uint8Array; receive: Uint8Array } | undefined;
  sequence = 0n;
  readonly listener: LinkListener;
  /** The port that was dialled, which in a cluster is the node's number. */
  readonly node: number;

  constructor(listener: LinkListener, node: number) {
    this.listener = listener;
    this.node = node;
  }
}

/** Enough of a server, handshake included, to run a whole `Client` on mocked timers. */
export class FakeServer {
  readonly token = mint();
  readonly ticket = mint();
  readonly links: FakeLink[] = [];
  /** The client's notices and changes of link, in order. */
  readonly told: string[] = [];
  nowMs = 0;
  delayMs = 20;
  hasTickets = true;
  deniesTickets = false;
  /** Whether the next datagram, either way, is lost. */
  loses = () => false;
  readonly #context: TestContext;
  readonly #welcomed = new Set<ReliableStream>();
  readonly #playing = new Set<ReliableStream>();

  constructor(context: TestContext) {
    this.#context = context;
    context.mock.timers.enable({ apis: ["setTimeout", "setInterval"] });
    performance.now = () => this.nowMs;
    context.after(() => Reflect.deleteProperty(performance, "now"));
    setInterval(() => this.links.forEach((link) => this.tick(link)), tickMs);
  }

  connect(options: Partial<ClientOptions<arena.Input>> = {}): Client<arena.Input> {
    return new Client({
      token: this.token,
      transport: this.transport,
      game: arena.game,
      input: () => ({ move: { x: 0, y: 0 }, aim: 0 }),
      onNotice: ({ type }) => this.told.push(type),
      onLink: (change) => this.told.push(change),
      ...options,
    });
  }

  wait(ms: number): void {
    for (const endMs = this.nowMs + ms; this.nowMs < endMs;) {
      this.nowMs += 2;
      this.#context.mock.timers.tick(2);
    }
  }

  sayGoodbye(link: FakeLink, reason: wire.Goodbye_Reason): void {
    this.#sendPayload(link, { goodbye: { reason } });
    link.isConnected = false;
  }

  say(link: FakeLink, ...messages: Message[]): void {
    messages.forEach((message) => link.stream.send(encode(message)));
  }

  readonly transport: Transport = (addresses) => addresses.map(({ port }) => (listener) => {
    const link = new FakeLink(listener, port);
    this.links.push(link);
    return {
      send: (datagram) => this.#carry(link, () => this.#receive(link, datagram)),
      close: () => link.isClosed = true,
    };
  });

  #carry(link: FakeLink, deliver: () => void): void {
    if (!link.isCut && !this.loses()) {
      setTimeout(deliver, this.delayMs);
    }
  }

  #send(link: FakeLink, type: number, body: Uint8Array): void {
    const serverNonce = type <= packetType.challenge ? nonce : new Uint8Array();
    const header = { type, sequence: link.sequence++, serverNonce };
    const datagram = sealPacket(header, body, link.keys!.send, readToken(this.token).protocolId);
    this.#carry(link, () => link.listener.receive(datagram));
  }

  #sendPayload(link: FakeLink, packet: Packet): void {
    const schema = wire.ServerPacketSchema;
    this.#send(link, packetType.payload, toBinary(schema, create(schema, packet)));
  }

  #answerRequest(link: FakeLink, request: Uint8Array): void {
    const isTicket = Buffer.from(request).includes(Buffer.from(readToken(this.ticket).nonce));
    const { serverKey, clientKey } = readToken(isTicket ? this.ticket : this.token);
    const derive = (key: Uint8Array) => deriveKey(key, request.slice(-8), nonce);
    link.keys = { send: derive(serverKey), receive: derive(clientKey) };
    link.hasTicket = isTicket;
    if (isTicket && this.deniesTickets) {
      this.#send(link, packetType.denied, new Uint8Array());
    } else if (this.answers(link)) {
      this.#send(link, packetType.challenge, new Uint8Array(308).fill(Number(isTicket)));
    }
  }

  /** The other links to the same node that are connected. */
  #rivalsOf(link: FakeLink): FakeLink[] {
    return this.links.filter((old) => old !== link && old.node === link.node && old.isConnected);
  }

  protected answers(link: FakeLink): boolean {
    return this.#rivalsOf(link).every((old) => this.nowMs - old.heardMs >= 250);
  }

  protected keepAlive(link: FakeLink): void {
    this.#send(link, packetType.keepAlive, new Uint8Array(8));
  }

  #receive(link: FakeLink, datagram: Uint8Array): void {
    const type = datagram[0]! & 0xf;
    if (type === 0) {
      this.#answerRequest(link, datagram);
      return;
    }
    link.heardMs = this.nowMs;
    link.hasQuit ||= type === packetType.disconnect;
    if (type === packetType.response) {
      this.#rivalsOf(link).forEach((old) => this.sayGoodbye(old, wire.Goodbye_Reason.REPLACED));
      link.isConnected = true;
      this.keepAlive(link);
    } else if (type === packetType.payload && !link.hasQuit) {
      const { protocolId } = readToken(this.token);
      const payload = openPacket(parseServerPacket(datagram)!, link.keys!.receive, protocolId)!;
      const packet = fromBinary(wire.ClientPacketSchema, payload);
      link.packets.push(packet);
      this.take(link, packet);
    }
  }

  protected take(link: FakeLink, packet: wire.ClientPacket): void {
    for (const bytes of packet.stream ? link.stream.read(packet.stream) : []) {
      const { body } = fromBinary(wire.ClientMessageSchema, bytes);
      link.messages.push(body);
      if (body.case === "hello") {
        this.welcome(link, body.value);
      }
    }
  }

  protected welcome(link: FakeLink, hello: wire.Hello): void {
    const keepsWalls = hello.wallsHeld.length > 0;
    const features = this.hasTickets ? hello.features : [];
    const messages: Message[] = [welcomeWith({ features, keepsWalls, timeoutS: 5, graceS: 10 })];
    if (!keepsWalls) {
      messages.push({ case: "walls", value: { walls } });
    }
    if (this.hasTickets && !link.hasTicket) {
      messages.push({ case: "ticket", value: this.ticket });
    }
    this.say(link, ...messages, { case: "ready", value: {} });
    this.#welcomed.add(link.stream);
  }

  protected tick(link: FakeLink): void {
    if (!link.isConnected || link.hasQuit) {
      return;
    }
    if (this.#welcomed.has(link.stream) && link.stream.isDelivered) {
      this.#playing.add(link.stream);
    }
    const isPlaying = this.#playing.has(link.stream);
    const snapshot = {
      tick: BigInt(Math.round(this.nowMs / tickMs)),
      roundTripMs: 2 * this.delayMs,
      own: { entity: 7n, x: 10, y: 10, inputLag: 1n },
    };
    for (let isFirst = true; isFirst || link.stream.hasDueSegments(2 * this.delayMs, this.nowMs);) {
      const stream = link.stream.write(1100, 2 * this.delayMs, this.nowMs) ?? {};
      this.#sendPayload(link, { stream, ...isPlaying && snapshot });
      isFirst = false;
    }
  }
}
