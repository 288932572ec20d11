import { create, toBinary, type MessageInitShape } from "@bufbuild/protobuf";
import { equalBytes, utf8ToBytes } from "@noble/ciphers/utils.js";
import * as wire from "../generated/messages_pb.ts";
import type { Nodes } from "../net/routes.ts";
import type { Payload } from "../netcode/connector.ts";
import type { News } from "../replica/replica.ts";
import type { Ending, Game, GameEvent } from "../types.ts";
import { handoffOf, nodesOf, type Handoff } from "./directions.ts";
import { eventsInRuns } from "./event_runs.ts";
import { Outbox } from "./outbox.ts";
import { PlayState } from "./play_state.ts";
import { ProtocolError } from "./protocol_error.ts";
import { Requests } from "./requests.ts";
import {
  checkedTicket, decode, endingOf, MessageReader, type ServerMessage,
} from "./server_messages.ts";
import { applyWallBatch, applyWallChanges, heldRuns, idsOf } from "./wall_messages.ts";
import { worldOf, type ChangingWorld } from "./world.ts";

const protocolVersion = 1;
const features = [
  "wall_batches", "tickets", "parts", "final_state", "snapshot_rate",
  "spaces", "riders", "references", "collections", "requests", "height", "terms", "handoff",
];
const maxNameBytes = 64;
const maxEventBytes = 65_536;
const maxRedirects = 8;
/** Centuries of play. Far above it, a double cannot hold a moment between two ticks. */
const maxTick = 2n ** 40n;
const defaultTickRate = 30;
/** Until the server has said what it measures. */
const guessedRoundTripMs = 100;

/** The game's side of one connection: payloads and a time in, payloads and notices out. */
export class Session<Input> {
  /** For the owner to take away. */
  readonly notices: News[] = [];
  readonly requests = new Requests();
  welcome: wire.Welcome | undefined;
  world: ChangingWorld | undefined;
  play: PlayState<Input> | undefined;
  ticket: Uint8Array | undefined;
  ending: Ending | undefined;
  roundTripMs: number | undefined;
  /** The latest of each, for the owner to take away. */
  handoff: Handoff | undefined;
  nodes: Nodes | undefined;
  readonly #game: Game<Input>;
  readonly #token: Uint8Array;
  readonly #outbox = new Outbox();
  readonly #reader = new MessageReader();
  /** The id runs that the hello listed. */
  readonly #wallsHeld: bigint[];
  /** Until then, `world` and `play` are the earlier session's, and are only for show. */
  #welcomed = false;
  /** The newest packet had no tick: the client is joining, or changing space. */
  #loading = true;
  #leaving = false;
  #sentEvent = false;
  /** Since the last welcome, with those of earlier sessions. */
  #redirects = 0;
  #highestSeen = -1;
  /** Ticks in packets up to this sequence belong to the world before the latest welcome. */
  #resetSequence = -1;

  /** `token` is the one that the client came with, and `earlier` the session that this resumes. */
  constructor(game: Game<Input>, playerName: string, token: Uint8Array, earlier?: Session<Input>) {
    const name = utf8ToBytes(playerName);
    if (name.length > maxNameBytes) {
      throw new RangeError(`a name is at most ${maxNameBytes} bytes of UTF-8, not ${name.length}`);
    }
    this.#game = game;
    this.#token = token;
    if (earlier) {
      const { welcome, world, play, ticket, roundTripMs } = earlier;
      Object.assign(this, { welcome, world, play, ticket, roundTripMs });
      this.#redirects = earlier.#redirects;
      this.#outbox.budget.setLimit(welcome?.uploadBytesPerSecond ?? 0);
    }
    this.#wallsHeld = this.world ? heldRuns(this.world.walls) : [];
    this.#send({ case: "hello", value: {
      protocol: protocolVersion,
      game: utf8ToBytes(game.name),
      gameVersion: game.version,
      name,
      features: features.map((feature) => utf8ToBytes(feature)),
      wallsHeld: this.#wallsHeld,
    } });
  }

  get isWelcomed(): boolean {
    return this.#welcomed;
  }

  get isInPlay(): boolean {
    return this.#welcomed && Boolean(this.play?.tick);
  }

  /** Whether an event, or the leave after one, is not yet acknowledged. */
  get isDelivering(): boolean {
    return this.#sentEvent && !this.#outbox.stream.isDelivered;
  }

  /** `request` is the number of the request that the event is, or 0. */
  sendEvent({ type, data, entity }: GameEvent, request = 0): void {
    if (!this.isInPlay) {
      throw new Error("the server takes events only from a client in play: wait for a tick");
    }
    if (data.length > maxEventBytes) {
      throw new RangeError(`an event is at most ${maxEventBytes} bytes, not ${data.length}`);
    }
    this.#outbox.stream.checkRoom(data.length);
    const value = { type, data, entity: BigInt(entity), request: BigInt(request) };
    this.#send({ case: "event", value });
    this.#sentEvent = true;
  }

  request(event: GameEvent, deadlineMs: number): Promise<GameEvent> {
    return this.requests.start(deadlineMs, (number) => {
      if (this.ending) {
        throw new Error(this.ending.text);
      }
      if (this.isInPlay && !this.#serverHas("requests")) {
        throw new Error("the server takes no requests");
      }
      this.sendEvent(event, number);
    });
  }

  /** Makes no more inputs, and hurries what is queued. */
  leave(): void {
    this.#leaving = true;
    this.#send({ case: "leave", value: {} });
  }

  /** Bytes that break the protocol set `ending`. */
  receive({ sequence, bytes }: Payload, nowMs: number): void {
    try {
      this.#highestSeen = Math.max(this.#highestSeen, sequence);
      this.#outbox.heardMs = nowMs;
      if (this.#apply(decode(wire.ServerPacketSchema, bytes), sequence, nowMs)) {
        this.#outbox.taken.note(sequence);
      }
    } catch (error) {
      if (!(error instanceof ProtocolError)) {
        throw error;
      }
      const text = `the server broke the protocol: ${error.message}`;
      this.ending = { reason: "bad_server", text };
    }
  }

  /**
   * Makes the inputs that are due, and gives a payload if one is. Call it until it gives none.
   * `handoff` is the number of the handoff whose link is open, if any.
   */
  update(readInput: (number: number) => Input, nowMs: number, handoff = 0): Uint8Array | undefined {
    const roundTripMs = this.roundTripMs ?? guessedRoundTripMs;
    const play = this.isInPlay && !this.#leaving ? this.play : undefined;
    play?.makeInputs(readInput, roundTripMs, nowMs);
    return this.#outbox.write(play?.queue, {
      // In play the inputs set the pace, and the period only covers a pause in them.
      periodMs: (play ? 1500 : 1000) / (this.world?.tickRate ?? defaultTickRate),
      roundTripMs,
      hurry: !play,
      prompt: this.#loading,
    }, handoff, nowMs);
  }

  #send(body: MessageInitShape<typeof wire.ClientMessageSchema>["body"]): void {
    const schema = wire.ClientMessageSchema;
    this.#outbox.stream.send(toBinary(schema, create(schema, { body })));
  }

  #serverHas(feature: string): boolean {
    return this.welcome?.features.some((name) => equalBytes(name, utf8ToBytes(feature))) ?? false;
  }

  #apply(packet: wire.ServerPacket, sequence: number, nowMs: number): boolean {
    for (const bytes of packet.stream ? this.#outbox.stream.read(packet.stream) : []) {
      const message = this.#reader.read(bytes);
      if (message) {
        this.#takeMessage(message);
      }
    }
    if (packet.goodbye) {
      this.ending = endingOf(packet.goodbye);
    }
    const isNewest = sequence === this.#highestSeen;
    if (isNewest) {
      this.#loading = packet.tick === 0n;
    }
    if (packet.tick === 0n || sequence <= this.#resetSequence) {
      return true;
    }
    if (!this.#welcomed || !this.play) {
      throw new ProtocolError("a tick came before the welcome");
    }
    if (packet.tick > maxTick) {
      throw new ProtocolError(`tick ${packet.tick} is too high to count from`);
    }
    // When the round trip shrinks, packets that tell the old one arrive last.
    if (Number(packet.tick) >= this.play.tick) {
      this.roundTripMs = packet.roundTripMs ?? this.roundTripMs;
    }
    const roundTripMs = this.roundTripMs ?? guessedRoundTripMs;
    const whole = this.play.receive(packet, sequence, roundTripMs, nowMs);
    for (const event of [...packet.events, ...eventsInRuns(packet.eventRuns)]) {
      this.#takeEvent(event);
    }
    return whole;
  }

  #takeMessage(message: ServerMessage): void {
    if (message.case === "welcome") {
      this.#takeWelcome(message.value);
    } else if (message.case === "event") {
      this.#takeEvent(message.value);
    } else if (message.case === "ticket") {
      this.ticket = checkedTicket(message.value);
    } else if (message.case === "handoff") {
      this.#takeHandoff(handoffOf(message.value));
    } else if (message.case === "nodes") {
      this.nodes = nodesOf(message.value);
    } else if (!this.#welcomed || !this.world || !this.play) {
      throw new ProtocolError(`"${message.case}" came before the welcome`);
    } else if (message.case === "walls") {
      applyWallChanges(this.world.walls, message.value);
    } else if (message.case === "wallBatch") {
      applyWallBatch(this.world.walls, message.value);
    } else if (message.case === "space") {
      this.play.spaces.add(message.value);
    } else if (message.case === "entries") {
      this.play.replica.applyEntries(message.value);
    } else if (message.case === "terms") {
      const { enterRadius, leaveRadius, maxVisible, graceS } = message.value;
      Object.assign(this.world, { enterRadius, leaveRadius, maxVisible, graceS });
    } else {
      // A server that has tickets withholds one only from a client that came with it.
      if (this.#serverHas("tickets")) {
        this.ticket ??= this.#token;
      }
      this.notices.push({ type: "ready", world: this.world });
    }
  }

  #takeHandoff(handoff: Handoff): void {
    if (handoff.number === 0 && ++this.#redirects > maxRedirects) {
      const text = `no node took the player in, after ${maxRedirects} redirects`;
      this.ending = { reason: "no_answer", text };
    } else {
      this.handoff = handoff;
    }
  }

  #takeWelcome(welcome: wire.Welcome): void {
    const world = worldOf(welcome);
    if (this.world) {
      this.notices.push({ type: "reset" });
      for (const id of welcome.keepsWalls ? idsOf(this.#wallsHeld, Infinity) : []) {
        const wall = this.world.walls.get(id);
        if (wall) {
          world.walls.set(id, wall);
        }
      }
    }
    this.#welcomed = true;
    this.#redirects = 0;
    this.#resetSequence = this.#highestSeen;
    this.#outbox.budget.setLimit(welcome.uploadBytesPerSecond);
    this.welcome = welcome;
    this.world = world;
    this.play = new PlayState(this.#game, world, welcome, (news) => this.notices.push(news));
  }

  #takeEvent({ type, data, entity, request, rejected }: wire.Event): void {
    const event = { type, data, entity: Number(entity) };
    if (request === 0n) {
      this.notices.push({ type: "event", event });
    } else {
      this.requests.answer(Number(request), event, rejected);
    }
  }
}
