import {
  create, fromBinary, toBinary, type DescMessage, type MessageInitShape, type MessageShape,
} from "@bufbuild/protobuf";
import { utf8ToBytes } from "@noble/ciphers/utils.js";
import * as wire from "../generated/messages_pb.ts";
import type { Payload } from "../netcode/connector.ts";
import { SequenceWindow } from "../netcode/sequence_window.ts";
import type { Ending, EndReason, Game, GameEvent, Notice } from "../types.ts";
import { PlayState } from "./play_state.ts";
import { ProtocolError } from "./protocol_error.ts";
import { ReliableStream } from "./reliable_stream.ts";
import { changeWalls, worldOf, type ChangingWorld } from "./world.ts";

const protocolVersion = 1;
const maxPayloadBytes = 1175;
const maxNameBytes = 64;
const maxEventBytes = 65_536;
const ackBits = 28;
const defaultTickRate = 30;
/** Until the server has said what it measures. */
const guessedRoundTripMs = 100;

function decode<Schema extends DescMessage>(
  schema: Schema, bytes: Uint8Array,
): MessageShape<Schema> {
  try {
    return fromBinary(schema, bytes, { readUnknownFields: false });
  } catch (cause) {
    throw new ProtocolError(`a ${schema.name} does not decode`, { cause });
  }
}

function endingOf({ reason, text }: wire.Goodbye): Ending {
  const name = (wire.Goodbye_Reason[reason] ?? "unknown").toLowerCase() as EndReason;
  const fallback = `the server said goodbye: ${name.replaceAll("_", " ")}`;
  return { reason: name, text: new TextDecoder().decode(text) || fallback };
}

/** The game's side of one connection: payloads and a time in, payloads and notices out. */
export class Session<Input> {
  /** For the owner to take away. */
  readonly notices: Notice[] = [];
  world: ChangingWorld | undefined;
  play: PlayState<Input> | undefined;
  ending: Ending | undefined;
  roundTripMs: number | undefined;
  readonly #game: Game<Input>;
  readonly #stream = new ReliableStream();
  readonly #taken = new SequenceWindow();
  #highestSeen = -1;
  /** Ticks in packets up to this sequence belong to the world before the latest welcome. */
  #resetSequence = -1;
  #sentMs = -Infinity;

  constructor(game: Game<Input>, playerName: string) {
    const name = utf8ToBytes(playerName);
    if (name.length > maxNameBytes) {
      throw new RangeError(`a name is at most ${maxNameBytes} bytes of UTF-8, not ${name.length}`);
    }
    this.#game = game;
    const hello = { protocol: protocolVersion, game: utf8ToBytes(game.name), name };
    this.#send({ body: { case: "hello", value: { ...hello, gameVersion: game.version } } });
  }

  sendEvent({ type, data, entity }: GameEvent): void {
    if (!this.play?.tick) {
      throw new Error("the server takes events only from a client in play: wait for a tick");
    }
    if (data.length > maxEventBytes) {
      throw new RangeError(`an event is at most ${maxEventBytes} bytes, not ${data.length}`);
    }
    this.#send({ body: { case: "event", value: { type, data, entity: BigInt(entity) } } });
  }

  /** Bytes that break the protocol set `ending`. */
  receive({ sequence, bytes }: Payload, nowMs: number): void {
    try {
      this.#highestSeen = Math.max(this.#highestSeen, sequence);
      if (this.#apply(decode(wire.ServerPacketSchema, bytes), sequence, nowMs)) {
        this.#taken.note(sequence);
      }
    } catch (error) {
      if (!(error instanceof ProtocolError)) {
        throw error;
      }
      const text = `the server broke the protocol: ${error.message}`;
      this.ending = { reason: "bad_server", text };
    }
  }

  /** Makes the inputs that are due, and gives a payload about once a tick. */
  update(readInput: (number: number) => Input, nowMs: number): Uint8Array | undefined {
    const roundTripMs = this.roundTripMs ?? guessedRoundTripMs;
    const madeInput = this.play?.makeInputs(readInput, roundTripMs, nowMs);
    // In play the inputs set the pace, and the timer only covers a pause in them.
    const waitMs = (this.play?.tick ? 1500 : 1000) / (this.world?.tickRate ?? defaultTickRate);
    if (!madeInput && nowMs - this.#sentMs < waitMs) {
      return undefined;
    }
    this.#sentMs = nowMs;
    const { first = 0, inputs = [] } = this.play?.queue ?? {};
    const packet = create(wire.ClientPacketSchema, {
      ack: BigInt(this.#taken.highest + 1),
      ackMissing: this.#missingBits(),
      firstInput: BigInt(inputs.length > 0 ? first : 0),
      inputs,
    });
    const room = maxPayloadBytes - toBinary(wire.ClientPacketSchema, packet).length;
    packet.stream = this.#stream.write(room, roundTripMs, nowMs);
    const payload = toBinary(wire.ClientPacketSchema, packet);
    return payload.length > 0 ? payload : undefined;
  }

  #missingBits(): number {
    let bits = 0;
    for (let bit = 0; bit < Math.min(ackBits, this.#taken.highest); bit++) {
      bits |= this.#taken.has(this.#taken.highest - 1 - bit) ? 0 : 1 << bit;
    }
    return bits;
  }

  #send(message: MessageInitShape<typeof wire.ClientMessageSchema>): void {
    const schema = wire.ClientMessageSchema;
    this.#stream.send(toBinary(schema, create(schema, message)));
  }

  #apply(packet: wire.ServerPacket, sequence: number, nowMs: number): boolean {
    for (const message of packet.stream ? this.#stream.read(packet.stream) : []) {
      this.#takeMessage(decode(wire.ServerMessageSchema, message));
    }
    if (packet.goodbye) {
      this.ending = endingOf(packet.goodbye);
    }
    if (packet.tick === 0n || sequence <= this.#resetSequence) {
      return true;
    }
    if (!this.play) {
      throw new ProtocolError("a tick came before the welcome");
    }
    this.roundTripMs = packet.roundTripMs ?? this.roundTripMs;
    const roundTripMs = this.roundTripMs ?? guessedRoundTripMs;
    const whole = this.play.receive(packet, sequence, roundTripMs, nowMs);
    packet.events.forEach((event) => this.#takeEvent(event));
    return whole;
  }

  #takeMessage({ body }: wire.ServerMessage): void {
    if (body.case === "welcome") {
      if (this.world) {
        this.notices.push({ type: "reset" });
      }
      this.#resetSequence = this.#highestSeen;
      this.world = worldOf(body.value);
      const notify = (notice: Notice) => this.notices.push(notice);
      this.play = new PlayState(this.#game, this.world, body.value.kinds, notify);
    } else if (body.case === "event") {
      this.#takeEvent(body.value);
    } else if (body.case !== undefined) {
      if (!this.world) {
        throw new ProtocolError(`"${body.case}" came before the welcome`);
      }
      if (body.case === "walls") {
        changeWalls(this.world, body.value);
      } else {
        this.notices.push({ type: "ready", world: this.world });
      }
    }
  }

  #takeEvent({ type, data, entity }: wire.Event): void {
    this.notices.push({ type: "event", event: { type, data, entity: Number(entity) } });
  }
}
