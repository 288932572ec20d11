import type { Own, ServerPacket, Welcome } from "../generated/messages_pb.ts";
import { Handovers } from "../motion/handovers.ts";
import { Prediction } from "../motion/prediction.ts";
import { Projectiles, type Launch } from "../motion/projectiles.ts";
import { Scene } from "../motion/scene.ts";
import { atEye } from "../motion/shots.ts";
import { Replica, type News } from "../replica/replica.ts";
import type { Body, Frame, Game, World } from "../types.ts";
import { InputClock } from "./input_clock.ts";
import { InputQueue } from "./input_queue.ts";
import { Spaces } from "./spaces.ts";
import { ViewClock } from "./view_clock.ts";

/** A frame older than this is taken to be off the screen, as in a hidden tab. */
const maxFrameAgeMs = 250;
/** Snapshots that are missing for longer than this are a break, as for a change of space. */
const maxGapS = 0.25;
/** The server drops an input that is later than this. */
const maxLateS = 0.5;

interface Clocks {
  readonly view: ViewClock;
  readonly input: InputClock;
}

/** What the game has asked for while it makes an input. */
interface Making {
  /** The moment at which to judge the input. */
  claim: number | undefined;
  readonly launches: Launch[];
}

/** Everything that goes with ticks, from one welcome to the next. */
export class PlayState<Input> {
  readonly replica: Replica;
  readonly prediction: Prediction<Input>;
  readonly spaces: Spaces;
  readonly queue = new InputQueue();
  readonly #projectiles: Projectiles;
  readonly #handovers = new Handovers();
  readonly #game: Game<Input>;
  readonly #tickRate: number;
  /** The most ticks from one snapshot to the next. */
  readonly #snapshotTicks: number;
  /** From the first tick on. */
  #clocks: Clocks | undefined;
  #leadTick = 0;
  #shown = { moment: 0, atMs: -Infinity };
  /** Of the input that is being made, or else of the next. */
  #nextNumber = 0;
  #making: Making | undefined;

  constructor(game: Game<Input>, world: World, welcome: Welcome, notify: (news: News) => void) {
    this.replica = new Replica(world, notify);
    this.spaces = new Spaces(world);
    this.prediction = new Prediction(game, world, this.spaces, this.replica);
    this.#projectiles = new Projectiles(world, this.replica);
    this.#game = game;
    this.#tickRate = world.tickRate;
    this.#snapshotTicks = Math.ceil(world.tickRate / (welcome.snapshotRate || world.tickRate));
  }

  /** The newest that has arrived, or 0. */
  get tick(): number {
    return this.#clocks?.view.newestTick ?? 0;
  }

  /** Takes a packet that has a tick. False if it must not be acknowledged. */
  receive(packet: ServerPacket, sequence: number, roundTripMs: number, nowMs: number): boolean {
    const tick = Number(packet.tick);
    this.#clocks ??= {
      view: new ViewClock(this.#tickRate, this.#snapshotTicks, tick, nowMs),
      input: new InputClock(this.#tickRate, tick, roundTripMs, nowMs),
    };
    const gap = Math.max(0, tick - this.tick);
    if (gap > this.#snapshotTicks + maxGapS * this.#tickRate) {
      this.#clocks.input.forgetInputs();
    }
    // Ticks that never arrived say nothing about who controls the entity.
    this.prediction.passTicks(Math.min(gap, this.#snapshotTicks));
    this.#clocks.view.observe(tick, nowMs);
    if (packet.inputLead !== undefined && tick > this.#leadTick) {
      this.#leadTick = tick;
      this.#clocks.input.observe(tick, packet.inputLead, roundTripMs, nowMs);
      this.queue.dropThrough(tick + packet.inputLead);
    }
    const whole = this.replica.apply(packet, sequence);
    if (packet.own) {
      this.#correct(packet.own, tick, this.#clocks, nowMs);
    }
    for (const { entity, launch } of packet.enters) {
      const copy = launch && this.replica.find(Number(entity));
      if (copy) {
        this.#projectiles.match(copy, launch, nowMs);
      }
    }
    return whole;
  }

  /** Asks for each input that is due. */
  makeInputs(read: (number: number) => Input, roundTripMs: number, nowMs: number): void {
    if (!this.#clocks) {
      return;
    }
    const moment = this.#clocks.view.advance(nowMs);
    this.replica.passMoment(moment);
    // With no own entity the server names no input as applied, but it drops those that are late.
    const applied = Math.max(this.prediction.applied, this.tick - maxLateS * this.#tickRate);
    this.#projectiles.expire(applied, moment, roundTripMs, nowMs);
    for (const number of this.#clocks.input.advance(nowMs, this.tick, roundTripMs)) {
      this.#makeInput(number, read, nowMs);
    }
  }

  /** Has the input that is being made judged at this moment, not at the latest frame's. */
  claim(moment: number): void {
    if (this.#making) {
      this.#making.claim = moment;
    }
  }

  /** Has the input that is being made launch a projectile, and gives that an id. */
  launch(kind: string, heading: number, pitch = 0): number {
    if (!this.#making) {
      throw new Error("launch can be called only inside input");
    }
    const launch = this.#projectiles.prepare(kind, heading, pitch);
    this.#making.launches.push(launch);
    return launch.standIn.id;
  }

  /** The own entity as it would be if this were the next input. */
  bodyAfter(input: Input, nowMs: number): Body | undefined {
    const moment = this.#making?.claim ?? this.#seenMoment(nowMs);
    return this.prediction.after({ number: this.#nextNumber, moment, input });
  }

  draw(nowMs: number): Frame | undefined {
    if (!this.#clocks) {
      return undefined;
    }
    const moment = this.#clocks.view.advance(nowMs);
    this.#shown = { moment, atMs: nowMs };
    const scene = this.#scene(this.#clocks, nowMs);
    const projectiles = this.#projectiles.draw(scene, this.tick, nowMs);
    const { body } = this.prediction;
    const others = this.replica.all().flatMap((entity) => {
      const { id, spriteId } = entity;
      const pose = id !== body?.id && spriteId === id && scene.poseOf(id);
      return pose ? { entity, ...pose } : [];
    });
    const own = body && { ...body, ...scene.poseOf(body.id) };
    return { moment, own, others: [...others, ...projectiles] };
  }

  #makeInput(number: number, read: (number: number) => Input, nowMs: number): void {
    const making: Making = { claim: undefined, launches: [] };
    this.#making = making;
    this.#nextNumber = number;
    let input;
    try {
      input = read(number);
    } finally {
      this.#making = undefined;
      this.#nextNumber++;
    }
    const timed = { number, moment: making.claim ?? this.#seenMoment(nowMs), input };
    this.queue.push(number, this.#game.encodeInput(input), timed.moment);
    this.prediction.apply(timed);
    for (const launch of making.launches) {
      const { body } = this.prediction;
      if (body) {
        this.#projectiles.start(launch, atEye(body), timed);
      }
    }
  }

  #seenMoment(nowMs: number): number {
    const isOnScreen = nowMs - this.#shown.atMs <= maxFrameAgeMs;
    return isOnScreen ? this.#shown.moment : this.#clocks?.view.moment ?? 0;
  }

  #correct(own: Own, tick: number, clocks: Clocks, nowMs: number): void {
    const old = this.prediction.control;
    const scene = () => this.#scene(clocks, nowMs);
    const before = scene();
    this.prediction.correct(own, tick, nowMs);
    this.#handovers.note(old, this.prediction.control, before, scene, nowMs);
    this.#projectiles.keepIn(this.prediction.space.id);
  }

  #scene({ view, input }: Clocks, nowMs: number): Scene {
    const placements = this.prediction.placements(input.phase, nowMs);
    return new Scene(this.replica, view.moment, placements, (id, pose) => (
      this.#handovers.adjust(id, pose, nowMs)
    ));
  }
}
