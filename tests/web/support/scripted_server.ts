import { create, fromBinary, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import * as wire from "../../../client_sim/web/generated/messages_pb.ts";
import { arena, type Game } from "../../../client_sim/web/index.ts";
import { ReliableStream } from "../../../client_sim/web/session/reliable_stream.ts";
import { Session } from "../../../client_sim/web/session/session.ts";

export type Packet = MessageInitShape<typeof wire.ServerPacketSchema>;
export type Message = MessageInitShape<typeof wire.ServerMessageSchema>["body"];

/** A tick rate at which a tick is a whole number of milliseconds. */
export const tickMs = 50;

export function welcomeWith(terms: MessageInitShape<typeof wire.WelcomeSchema> = {}): Message {
  const properties = [
    { name: "health", precision: 0.5 },
    { name: "name", type: wire.PropertySpec_Type.TEXT },
  ];
  const kinds = [{ name: "player", properties }];
  const value = { tickRate: 1000 / tickMs, bounds: [0, 0, 100, 100], kinds, ...terms };
  return { case: "welcome", value } as Message;
}

export const welcome = welcomeWith();

export function encode(body: Message): Uint8Array {
  return toBinary(wire.ServerMessageSchema, create(wire.ServerMessageSchema, { body }));
}

/** A session, welcomed in packet 0, to which a test hands packets on a virtual clock. */
export class ScriptedServer {
  readonly session: Session<arena.Input>;
  /** What the client has sent in its stream. */
  readonly messages: wire.ClientMessage[] = [];
  nowMs = 0;
  input: arena.Input = { move: { x: 0, y: 0 }, aim: 0 };
  onInput: ((number: number) => void) | undefined;
  readonly #stream = new ReliableStream();

  constructor(game: Game<arena.Input> = arena.game, greeting = welcome) {
    this.session = new Session(game, "", new Uint8Array());
    this.say(0, greeting, { case: "ready", value: {} });
    this.session.notices.length = 0;
  }

  get play() {
    return this.session.play!;
  }

  /** Unless the packet says otherwise, its tick is 100 more than its sequence. */
  send(sequence: number, packet: Packet): void {
    const schema = wire.ServerPacketSchema;
    const init = { tick: BigInt(100 + sequence), ...packet } as Packet;
    this.session.receive({ sequence, bytes: toBinary(schema, create(schema, init)) }, this.nowMs);
  }

  say(sequence: number, ...messages: Message[]): void {
    messages.forEach((body) => this.#stream.send(encode(body)));
    this.send(sequence, { tick: 0n, stream: this.#stream.write(Infinity, 1e9, this.nowMs) });
  }

  /** The `stream` field that acknowledges the client's segments, if any is owed. */
  acknowledgement(): wire.Stream | undefined {
    return this.#stream.write(0, 0, this.nowMs);
  }

  /** Lets time pass, and gives what the client then sends. */
  wait(ms: number): wire.ClientPacket | undefined {
    this.nowMs += ms;
    const payload = this.session.update((number) => {
      this.onInput?.(number);
      return this.input;
    }, this.nowMs);
    const packet = payload && fromBinary(wire.ClientPacketSchema, payload);
    const messages = packet?.stream ? this.#stream.read(packet.stream) : [];
    this.messages.push(...messages.map((bytes) => fromBinary(wire.ClientMessageSchema, bytes)));
    return packet;
  }

  /** Whether the client's next packet acknowledges a sequence. */
  acknowledged(sequence: number): boolean {
    const { ack, ackMissing } = this.wait(2 * tickMs)!;
    const bit = Number(ack) - 2 - sequence;
    return bit === -1 || (bit >= 0 && ((ackMissing >> bit) & 1) === 0);
  }

  /** The notices since the last call, such as "enter 7". It passes over changes. */
  heard(): string[] {
    return this.session.notices.splice(0).filter(({ type }) => type !== "change")
      .map((notice) => "entity" in notice ? `${notice.type} ${notice.entity.id}` : notice.type);
  }
}
