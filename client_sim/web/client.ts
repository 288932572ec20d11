import { randomBytes } from "@noble/ciphers/utils.js";
import { Connector } from "./netcode/connector.ts";
import { saltBytes } from "./netcode/packet.ts";
import { ambitProtocolId, readToken, type Token } from "./netcode/token.ts";
import { Session } from "./session/session.ts";
import type {
  Body, Ending, Entity, Frame, Game, GameEvent, Link, Notice, Transport, World,
} from "./types.ts";

/** Well within a tick at the highest tick rate. */
const timerMs = 4;

export interface ClientOptions<Input> {
  /** Good for one connection. */
  token: Uint8Array;
  transport: Transport;
  game: Game<Input>;
  /** The player's, in at most 64 bytes of UTF-8. */
  name?: string;
  /** Called once for each tick of play. What it gives is kept, so do not change it afterwards. */
  input(number: number): Input;
  /** Called after a whole packet has been applied, never during one. */
  onNotice?(notice: Notice): void;
}

/**
 * One connection to a server. It starts at once, and runs on a timer of its own until it ends.
 * To come back after an ending, make another with a fresh token.
 */
export class Client<Input> {
  /** Why the connection ended. It is never rejected. */
  readonly ended: Promise<Ending>;
  readonly #options: ClientOptions<Input>;
  readonly #token: Token;
  readonly #session: Session<Input>;
  readonly #untried: ReturnType<Transport>;
  readonly #timer: ReturnType<typeof setInterval>;
  #attempt: { link: Link; connector: Connector } | undefined;
  #wasConnected = false;
  #updating = false;
  #resolveEnded: ((ending: Ending) => void) | undefined;

  /** Throws a RangeError for a malformed token or a name that is too long. */
  constructor(options: ClientOptions<Input>) {
    this.#options = options;
    this.#token = readToken(options.token);
    if (this.#token.protocolId !== ambitProtocolId) {
      throw new RangeError("the token's protocol id is not Ambit's");
    }
    this.#session = new Session(options.game, options.name ?? "");
    this.ended = new Promise((resolve) => this.#resolveEnded = resolve);
    this.#untried = options.transport(this.#token.addresses);
    if (!this.#dial()) {
      throw new RangeError("the transport offers no way to reach the server");
    }
    this.#timer = setInterval(() => this.#update(), timerMs);
  }

  /** From the welcome on. */
  get world(): World | undefined {
    return this.#session.world;
  }

  /** The newest tick that has arrived; 0 until the client is in play. */
  get tick(): number {
    return this.#session.play?.tick ?? 0;
  }

  /** The interest set and the own entity, by id, as of the newest tick. */
  get entities(): ReadonlyMap<number, Entity> {
    return this.#session.play?.replica.entities ?? new Map();
  }

  /** The own entity after the latest input, with no smoothing. */
  get own(): Body | undefined {
    return this.#session.play?.prediction.body;
  }

  /** How far the server's latest word moved the prediction: near 0 if the game's rule is right. */
  get correctionM(): number {
    return this.#session.play?.prediction.correctionM ?? 0;
  }

  /** As the server measures it. */
  get roundTripMs(): number | undefined {
    return this.#session.roundTripMs;
  }

  /** What to show now, once in play. The next inputs' shots are judged against this frame. */
  draw(): Frame | undefined {
    this.#update();
    return this.#session.play?.draw(performance.now());
  }

  /** Reliable and in order. Throws outside play, over 65,536 bytes, or with a megabyte waiting. */
  sendEvent(event: GameEvent): void {
    if (!this.#attempt) {
      throw new Error("the connection has ended, so the event cannot be sent");
    }
    this.#session.sendEvent(event);
  }

  /** Says goodbye. Events that the server has not yet received are abandoned. */
  close(): void {
    this.#end({ reason: "left", text: "you left" });
  }

  /** False if there is nowhere left to try. */
  #dial(): boolean {
    const open = this.#untried.shift();
    if (!open) {
      return false;
    }
    this.#attempt?.link.close();
    const send = (datagram: Uint8Array) => link.send(datagram);
    const connector = new Connector(this.#token, randomBytes(saltBytes), send, performance.now());
    const isCurrent = () => this.#attempt?.connector === connector;
    const link = open({
      receive: (datagram) => isCurrent() && this.#receive(connector, datagram),
      fail: (cause) => isCurrent() && this.#lose(cause),
    });
    this.#attempt = { link, connector };
    return true;
  }

  #receive(connector: Connector, datagram: Uint8Array): void {
    const nowMs = performance.now();
    const payload = connector.receive(datagram, nowMs);
    this.#wasConnected ||= connector.state === "connected";
    if (payload) {
      this.#session.receive(payload, nowMs);
    }
    for (let notice; this.#attempt && (notice = this.#session.notices.shift());) {
      this.#options.onNotice?.(notice);
    }
    // A browser slows a hidden tab's timers but not its messages, so these keep the pace too.
    this.#update();
  }

  #update(): void {
    if (!this.#attempt || this.#updating) {
      return;
    }
    const { connector } = this.#attempt;
    const nowMs = performance.now();
    if (this.#session.ending) {
      this.#end(this.#session.ending);
      return;
    }
    if (connector.state === "connected") {
      this.#sendTick(connector, nowMs);
    }
    connector.update(nowMs);
    if (connector.state === "denied") {
      const text = "the server is full, or this account has connected with a later token";
      this.#tryNext({ reason: "denied", text });
    } else if (connector.state === "timed_out") {
      const hint = this.#wasConnected ? "" : ": it is down, or does not accept this token";
      this.#lose(`the server was silent for ${this.#token.timeoutS} s${hint}`);
    } else if (connector.state === "disconnected") {
      this.#end({ reason: "unknown", text: "the server ended the connection" });
    }
  }

  #sendTick(connector: Connector, nowMs: number): void {
    // The game's input function may draw, which must not ask it for another input.
    this.#updating = true;
    try {
      const payload = this.#session.update((number) => this.#options.input(number), nowMs);
      if (payload) {
        connector.sendPayload(payload, nowMs);
      }
    } finally {
      this.#updating = false;
    }
  }

  #lose(text: string): void {
    if (this.#wasConnected) {
      this.#end({ reason: "link_lost", text });
    } else {
      this.#tryNext({ reason: "no_answer", text });
    }
  }

  #tryNext(otherwise: Ending): void {
    if (!this.#dial()) {
      this.#end(otherwise);
    }
  }

  #end(ending: Ending): void {
    clearInterval(this.#timer);
    // After a lost link, a disconnect that did get through would cost the entity its grace.
    if (ending.reason !== "link_lost") {
      this.#attempt?.connector.disconnect();
    }
    this.#attempt?.link.close();
    this.#attempt = undefined;
    this.#resolveEnded?.(ending);
  }
}
