import { above, aimAlong } from "./geometry3.ts";
import { eventOf, readMessage } from "./messages.ts";
import { Dialer } from "./net/dialer.ts";
import type { Resumption } from "./net/resumer.ts";
import type { Payload } from "./netcode/connector.ts";
import { ambitProtocolId, readToken } from "./netcode/token.ts";
import type { ClientOptions, RequestOptions } from "./options.ts";
import type { DescMessage, MessageInitShape, MessageShape } from "./protobuf.ts";
import { RequestError } from "./request_error.ts";
import { Session } from "./session/session.ts";
import type {
  Aim, Body, Ending, Entity, Frame, GameEvent, Point, Point3, Space, World,
} from "./types.ts";

/** The update timer's period: much shorter than a tick, even at the highest tick rate. */
const timerMs = 4;
/** How long `close` waits for events to be acknowledged. */
const maxLeavingMs = 1000;
const defaultTimeoutMs = 10_000;
const left: Ending = { reason: "left", text: "you left" };

/**
 * One player's stay on a server or a cluster. It starts connecting at once, and runs on its own
 * timer until it ends. After that, make a new `Client` with a fresh token.
 */
export class Client<Input> {
  /** Resolves with the reason when the connection ends. It is never rejected. */
  readonly ended: Promise<Ending>;
  readonly #options: ClientOptions<Input>;
  readonly #dialer: Dialer;
  readonly #timer: ReturnType<typeof setInterval>;
  #session: Session<Input>;
  /** From "down" until "up" or "resumed": the session whose link went down. */
  #interrupted: Session<Input> | undefined;
  /** Set by `close`, and by any other end. The game is called no more. */
  #closedMs: number | undefined;
  #hasEnded = false;
  #updating = false;
  #resolveEnded: ((ending: Ending) => void) | undefined;

  /** Throws a RangeError for a malformed token or a name that is too long. */
  constructor(options: ClientOptions<Input>) {
    this.#options = options;
    const token = readToken(options.token);
    if (token.protocolId !== ambitProtocolId) {
      throw new RangeError("the token's protocol id is not Ambit's");
    }
    this.#session = new Session(options.game, options.name ?? "", options.token);
    this.ended = new Promise((resolve) => this.#resolveEnded = resolve);
    this.#dialer = new Dialer(token, options.transport, (payload) => this.#receive(payload));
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

  /** What the inputs move in place of the own entity, as predicted after the latest input. */
  get vehicle(): Body | undefined {
    return this.#session.play?.prediction.vehicle;
  }

  /** The space that the own entity is in, or was last in. Undefined until `world` is there. */
  get space(): Space | undefined {
    return this.#session.play?.prediction.space;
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
   * A token with which a new `Client` takes over this one's entity, as after a page's reload, if
   * this one is not closed. Keep it as secret as any token. Undefined before "ready", and if the
   * server gives no tickets.
   */
  get ticket(): Uint8Array | undefined {
    return this.#session.ticket?.slice();
  }

  /** True from "down" until "up" or "resumed". */
  get isLinkDown(): boolean {
    return this.#interrupted !== undefined;
  }

  /** The number of the cluster's node that the client plays on. Undefined on a lone server. */
  get node(): number | undefined {
    return this.#dialer.routes.own.node || undefined;
  }

  /** How many times a node has handed the client over to another. Nothing else shows a handoff. */
  get handoffs(): number {
    return this.#dialer.handoffs;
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
   * The heading at which a shot made with `input` passes through `point`. A shot starts where the
   * input's move ends, which is ahead of where the body is drawn. It is 0 with no own entity.
   */
  aimAt(point: Point, input: Input): number {
    return this.aimAt3(above(point), input).heading;
  }

  /** `aimAt` for a world with height, where a shot starts at the player's eye. */
  aimAt3(point: Point3, input: Input): Aim {
    const line = this.#session.play?.lineTo(point, input, performance.now());
    return line ? aimAlong(line) : { heading: 0, pitch: 0 };
  }

  /**
   * Called inside `input`, has that input judged against `frame` instead of the latest one. Pass
   * the frame that was on the screen at a click, since others have moved on by the next input.
   */
  judgeAgainst(frame: Frame): void {
    this.#session.play?.claim(frame.moment);
  }

  /**
   * Shows a projectile at once, where the server's `World::launch` will start it. Call it inside
   * the `input` that fires. Returns the `spriteId` under which it is drawn, which is negative. If
   * the server launches none, it vanishes. Throws at any other time, or for a kind with no flight.
   * In a world with height it starts at the eye, and flies along `pitch` too.
   */
  launch(kind: string, heading: number, pitch = 0): number {
    if (!this.#session.play) {
      throw new Error("launch can be called only inside input");
    }
    return this.#session.play.launch(kind, heading, pitch);
  }

  /**
   * Sends an event reliably and in order. Throws if the client is not in play (as it may not be
   * while the link is down), the data is over 65,536 bytes, or a megabyte is already queued.
   */
  sendEvent(event: GameEvent): void {
    if (this.#closedMs !== undefined) {
      throw new Error("the connection has ended, so the event cannot be sent");
    }
    this.#session.sendEvent(event);
  }

  /** Sends one of the game's own Protobuf messages as an event. Throws as `sendEvent` does. */
  send<Schema extends DescMessage>(schema: Schema, message: MessageInitShape<Schema>): void {
    this.sendEvent(eventOf(schema, message));
  }

  /**
   * Sends a request to the server's `Game::on_request`, in order with the events. Resolves with the
   * answer, after the notices and changes that came before it, or rejects with a `RequestError`.
   */
  sendRequest(event: GameEvent, options: RequestOptions = {}): Promise<GameEvent> {
    if (this.#closedMs !== undefined) {
      return Promise.reject(new RequestError("not_sent", "the connection has ended"));
    }
    const { timeoutMs = defaultTimeoutMs } = options;
    return this.#session.request(event, performance.now() + timeoutMs);
  }

  /** `sendRequest` for the game's own Protobuf messages. `reply` is the answer's schema. */
  request<Schema extends DescMessage, Reply extends DescMessage>(
    schema: Schema, message: MessageInitShape<Schema>, options: RequestOptions & { reply: Reply },
  ): Promise<MessageShape<Reply>>;
  request<Schema extends DescMessage>(
    schema: Schema, message: MessageInitShape<Schema>, options?: RequestOptions,
  ): Promise<GameEvent>;
  async request(
    schema: DescMessage, message: MessageInitShape<DescMessage>,
    options: RequestOptions & { reply?: DescMessage } = {},
  ): Promise<unknown> {
    const answer = await this.sendRequest(eventOf(schema, message), options);
    const reply = options.reply ? readMessage(options.reply, answer) : answer;
    if (!reply) {
      throw new RequestError("bad_reply", `the answer is not a valid ${options.reply?.typeName}`);
    }
    return reply;
  }

  /**
   * Disconnects. If events are still under way, `ended` resolves once they are delivered or a
   * second has passed. No callback is called after this.
   */
  close(): void {
    if (this.#closedMs !== undefined) {
      return;
    }
    this.#closedMs = performance.now();
    if (this.#session.isDelivering) {
      this.#session.leave();
      this.#update();
    } else {
      this.#end(left);
    }
  }

  #receive(payload: Payload | undefined): void {
    if (payload) {
      this.#session.receive(payload, performance.now());
    }
    this.#tell();
    // A browser throttles a hidden tab's timers but not its messages, so update on each one too.
    this.#update();
  }

  #tell(): void {
    const { notices } = this.#session;
    let told = 0;
    try {
      for (let news; this.#closedMs === undefined && (news = notices[told++]);) {
        if (news.type === "change") {
          this.#options.onChange?.(news.change);
        } else {
          this.#options.onNotice?.(news);
        }
      }
    } finally {
      // If a callback throws, the rest are told after the next packet.
      notices.splice(0, this.#closedMs === undefined ? told : Infinity);
    }
  }

  #update(): void {
    if (this.#hasEnded || this.#updating) {
      return;
    }
    // The game's callbacks may call `draw`, which must not then call them again.
    this.#updating = true;
    try {
      const nowMs = performance.now();
      this.#session.requests.expire(nowMs);
      this.#send(nowMs);
      if (!this.#hasEnded) {
        this.#followDirections(nowMs);
        this.#watchLink(nowMs);
      }
    } finally {
      this.#updating = false;
    }
  }

  #send(nowMs: number): void {
    const input = (number: number) => this.#options.input(number);
    while (this.#dialer.isConnected && !this.#session.ending) {
      const payload = this.#session.update(input, nowMs, this.#dialer.handoffNumber);
      if (!payload) {
        return;
      }
      this.#dialer.send(payload, nowMs);
    }
  }

  /** Undefined if a lost link would be the end. */
  #resumption(): Resumption | undefined {
    const { resume = this.#dialer.routes.fallbacks.length > 0 } = this.#options;
    const { ticket, welcome, world, isWelcomed, roundTripMs = 0 } = this.#session;
    return resume && ticket && welcome && world && this.#closedMs === undefined
      ? { ticket, roundTripMs, keptMs: 1000 * (welcome.timeoutS + world.graceS), isWelcomed }
      : undefined;
  }

  #followDirections(nowMs: number): void {
    const session = this.#session;
    const { nodes, handoff, ticket = this.#options.token } = session;
    session.nodes = session.handoff = undefined;
    if (nodes) {
      this.#dialer.routes.learn(nodes);
    }
    if (!handoff || session.ending) {
      return;
    }
    const resumption = this.#resumption();
    if (handoff.number !== 0) {
      this.#dialer.handOff(handoff.to, handoff.number, ticket);
    } else if (resumption) {
      this.#dialer.resumeAt(handoff.to, resumption, nowMs);
    } else {
      this.#dialer.joinAt(handoff.to, ticket);
      this.#renewSession();
    }
  }

  #renewSession(): void {
    const { game, name = "", token } = this.#options;
    this.#session.requests.abandon("the link was lost");
    this.#session = new Session(game, name, token, this.#session);
  }

  #watchLink(nowMs: number): void {
    const session = this.#session;
    const state = this.#dialer.update(session.ending, this.#resumption(), nowMs);
    if (session.ending) {
      session.requests.abandon(session.ending.text);
    }
    if (this.#closedMs !== undefined) {
      const isOver = typeof state === "object" || nowMs - this.#closedMs >= maxLeavingMs;
      if (isOver || !session.isDelivering) {
        this.#end(left);
      }
    } else if (typeof state === "object") {
      this.#end(state);
    } else if (state === "reconnected") {
      this.#renewSession();
      this.#send(nowMs);
    } else if (state === "down" && !this.#interrupted) {
      this.#interrupted = session;
      this.#options.onLink?.("down");
    } else if (state === "up" && this.#interrupted) {
      const isSame = this.#interrupted === session;
      if (isSame || session.isInPlay) {
        this.#interrupted = undefined;
        this.#options.onLink?.(isSame ? "up" : "resumed");
      }
    }
  }

  #end(ending: Ending): void {
    this.#closedMs ??= performance.now();
    this.#hasEnded = true;
    this.#interrupted = undefined;
    clearInterval(this.#timer);
    this.#session.requests.abandon(ending.text);
    // After a lost link, send no disconnect: if it arrived, the server would despawn the entity
    // instead of waiting for the client to reconnect.
    this.#dialer.close(ending.reason !== "link_lost");
    this.#resolveEnded?.(ending);
  }
}
