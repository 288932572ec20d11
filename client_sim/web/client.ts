import { randomBytes } from "@noble/ciphers/utils.js";
import { Connector } from "./netcode/connector.ts";
import { saltBytes } from "./netcode/packet.ts";
import { ambitProtocolId, readToken, type Token } from "./netcode/token.ts";
import { Session } from "./session/session.ts";
import type {
  Body, Ending, Entity, Frame, Game, GameEvent, Link, Notice, Transport, World,
} from "./types.ts";

/** The update timer's period: much shorter than a tick, even at the highest tick rate. */
const timerMs = 4;

export interface ClientOptions<Input> {
  /** A connect token, which is valid for one connection. */
  token: Uint8Array;
  transport: Transport;
  game: Game<Input>;
  /** The player's name, in at most 64 bytes of UTF-8. */
  name?: string;
  /**
   * Returns the input for tick `number`; called once for each tick of play. The result is kept for
   * replay, so do not change it afterwards.
   */
  input(number: number): Input;
  /** Called after a whole packet has been applied, never during one. */
  onNotice?(notice: Notice): void;
}

/**
 * One connection to a server. It starts connecting at once, and runs on its own timer until it
 * ends. To reconnect, make a new `Client` with a fresh token.
 */
export class Client<Input> {
  /** Resolves with the reason when the connection ends. It is never rejected. */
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

  /** Undefined until the server's `Welcome` message arrives. */
  get world(): World | undefined {
    return this.#session.world;
  }

  /** The newest tick that has arrived; 0 until the client is in play. */
  get tick(): number {
    return this.#session.play?.tick ?? 0;
  }

  /** The interest set and the client's own entity, by id, as of the newest tick. */
  get entities(): ReadonlyMap<number, Entity> {
    return this.#session.play?.replica.entities ?? new Map();
  }

  /** The client's own entity as predicted after the latest input, with no smoothing. */
  get own(): Body | undefined {
    return this.#session.play?.prediction.body;
  }

  /**
   * How far the server's latest correction moved the predicted position, in metres. Near 0 if
   * `Game.predict` matches the server's movement rule.
   */
  get correctionM(): number {
    return this.#session.play?.prediction.correctionM ?? 0;
  }

  /** The round-trip time, as the server measures it. */
  get roundTripMs(): number | undefined {
    return this.#session.roundTripMs;
  }

  /**
   * Returns the frame to show now, or undefined before play starts. The next inputs ask the server
   * to judge their shots at this frame's moment.
   */
  draw(): Frame | undefined {
    this.#update();
    return this.#session.play?.draw(performance.now());
  }

  /**
   * Sends an event reliably and in order. Throws if the client is not in play, the data is over
   * 65,536 bytes, or a megabyte is already queued.
   */
  sendEvent(event: GameEvent): void {
    if (!this.#attempt) {
      throw new Error("the connection has ended, so the event cannot be sent");
    }
    this.#session.sendEvent(event);
  }

  /** Disconnects. Events that the server has not yet received are dropped. */
  close(): void {
    this.#end({ reason: "left", text: "you left" });
  }

  /** Opens the next untried link. False if there is none left. */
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
    // A browser throttles a hidden tab's timers but not its messages, so update on each one too.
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
    // The game's `input` may call `draw`, which must not then call `input` again.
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
    // After a lost link, send no disconnect: if it arrived, the server would despawn the entity
    // instead of waiting for the client to reconnect.
    if (ending.reason !== "link_lost") {
      this.#attempt?.connector.disconnect();
    }
    this.#attempt?.link.close();
    this.#attempt = undefined;
    this.#resolveEnded?.(ending);
  }
}
