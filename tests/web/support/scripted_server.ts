import { create, fromBinary, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import * as wire from "../../../client_sim/web/generated/messages_pb.ts";
import { arena, type Game } from "../../../client_sim/web/index.ts";
import { ReliableStream } from "../../../client_sim/web/session/reliable_stream.ts";
import { Session } from "../../../client_sim/web/session/session.ts";

export type Packet = MessageInitShape<typeof wire.ServerPacketSchema>;
type Message = MessageInitShape<typeof wire.ServerMessageSchema>["body"];

/** A tick rate at which a tick is a whole number of milliseconds. */
export const tickMs = 50;

export const welcome: Message = {
  case: "welcome",
  value: {
    tickRate: 1000 / tickMs,
    bounds: [0, 0, 100, 100],
    kinds: [{
      name: "player",
      properties: [
        { name: "health", precision: 0.5 },
        { name: "name", type: wire.PropertySpec_Type.TEXT },
      ],
    }],
  },
};

/** A session, welcomed in packet 0, to which a test hands packets on a virtual clock. */
export class ScriptedServer {
  readonly session: Session<arena.Input>;
  nowMs = 0;
  input: arena.Input = { move: { x: 0, y: 0 }, aim: 0 };
  readonly #stream = new ReliableStream();

  constructor(game: Game<arena.Input> = arena.game) {
    this.session = new Session(game, "");
    this.say(0, welcome, { case: "ready", value: {} });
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
    const schema = wire.ServerMessageSchema;
    messages.forEach((body) => this.#stream.send(toBinary(schema, create(schema, { body }))));
    this.send(sequence, { tick: 0n, stream: this.#stream.write(1175, 1e9, this.nowMs) });
  }

  /** Lets time pass, and gives what the client then sends. */
  wait(ms: number): wire.ClientPacket | undefined {
    this.nowMs += ms;
    const payload = this.session.update(() => this.input, this.nowMs);
    return payload && fromBinary(wire.ClientPacketSchema, payload);
  }

  /** Whether the client's next packet acknowledges a sequence. */
  acknowledged(sequence: number): boolean {
    const { ack, ackMissing } = this.wait(2 * tickMs)!;
    const bit = Number(ack) - 2 - sequence;
    return bit === -1 || (bit >= 0 && ((ackMissing >> bit) & 1) === 0);
  }

  /** The notices since the last call, such as "enter 7". */
  heard(): string[] {
    return this.session.notices.splice(0)
      .map((notice) => "entity" in notice ? `${notice.type} ${notice.entity.id}` : notice.type);
  }
}
