import type { Own } from "../generated/messages_pb.ts";
import { length, minus, onCarrier, origin, rotated, within } from "../geometry.ts";
import { above, length3, minus3 } from "../geometry3.ts";
import type { Replica } from "../replica/replica.ts";
import type { Spaces } from "../session/spaces.ts";
import type { Body, Game, Point3, Pose, Space, World } from "../types.ts";
import { Blend } from "./blend.ts";
import { Movement, type TimedInput } from "./movement.ts";
import { bodyOf, moverOf, type Mover } from "./mover.ts";
import { offsetBetween, shifted, type Offset } from "./offset.ts";
import { Scene, type Placement } from "./scene.ts";

/** Inputs kept for replay. The server passes over any that are older than this. */
const maxPending = 256;
/** A rider's centre keeps to the deck, but its body may overhang. */
const overhangM = 1;

/** What the client controls. */
export interface Control {
  /** What the inputs move: the own entity, or a vehicle. */
  readonly mover: Mover;
  /** While the mover is a vehicle: the own entity, as the server last reported it. */
  readonly driver: Mover | undefined;
}

/** The mover: the server's last word on it, and then the inputs that it has yet to apply. */
export class Prediction<Input> {
  control: Control | undefined;
  space: Space;
  /** How far the latest correction moved the mover. */
  correctionM = 0;
  /** The number of the last input that the server has applied or dropped. */
  applied = 0;
  readonly #world: World;
  readonly #spaces: Spaces;
  readonly #replica: Replica;
  readonly #movement: Movement<Input>;
  #pending: TimedInput<Input>[] = [];
  #ownTick = 0;
  #reported: Pose = origin;
  #ticksWithoutOwn = 0;
  /** The latest input's. */
  #moment = 0;
  /** What the latest input did, so that the mover can be drawn part of the way through it. */
  #step: Offset = origin;
  #error = Blend.none;

  constructor(game: Game<Input>, world: World, spaces: Spaces, replica: Replica) {
    this.space = spaces.get(0);
    this.#world = world;
    this.#spaces = spaces;
    this.#replica = replica;
    this.#movement = new Movement(game, world, spaces, replica);
  }

  /** The own entity after the latest input. */
  get body(): Body | undefined {
    const { control } = this;
    return control && this.#bodyOf(control.driver ?? control.mover, control, this.#moment);
  }

  get vehicle(): Body | undefined {
    const { control } = this;
    return control?.driver && this.#bodyOf(control.mover, control, this.#moment);
  }

  apply(timed: TimedInput<Input>): void {
    if (this.#pending.push(timed) > maxPending) {
      this.#pending.shift();
    }
    this.#moment = timed.moment;
    if (this.control) {
      const mover = this.#movement.apply(this.control.mover, timed);
      this.#step = offsetBetween(this.control.mover.pose, mover.pose);
      this.control = { ...this.control, mover };
    }
  }

  /** The own entity as it would be after one more input. */
  after(timed: TimedInput<Input>): Body | undefined {
    if (!this.control) {
      return undefined;
    }
    const { driver } = this.control;
    const mover = this.#movement.apply(this.control.mover, timed);
    return this.#bodyOf(driver ?? mover, { mover, driver }, timed.moment);
  }

  /** Where a point is after one more input: it moves if it was on the `shown` vehicle. */
  carriedOn(point: Point3, shown: Pose | undefined, timed: TimedInput<Input>): Point3 {
    const { control } = this;
    const deck = control?.driver && control.mover.kind.deck;
    if (!control || !deck || !shown) {
      return point;
    }
    const local = rotated(minus(point, shown), -shown.heading);
    if (length(minus(within(local, deck), local)) > overhangM) {
      return point;
    }
    const mover = this.#movement.apply(control.mover, timed);
    const next = this.#bodyOf(mover, { ...control, mover }, timed.moment);
    const { x, y } = onCarrier({ ...local, heading: 0 }, next);
    return { x, y, z: point.z + (next.z ?? 0) - (shown.z ?? 0) };
  }

  correct(own: Own, tick: number, nowMs: number): void {
    if (tick <= this.#ownTick) {
      return;
    }
    const read = (each: Own) => moverOf(each, own.space, this.#world, this.#replica);
    const restored = read(own.vehicle ?? own);
    const driver = own.vehicle && read(own);
    this.#ownTick = tick;
    this.#reported = restored.pose;
    this.#ticksWithoutOwn = 0;
    this.space = this.#spaces.get(own.space);
    this.applied = tick - Number(own.inputLag);
    this.#pending = this.#pending.filter(({ number }) => number > this.applied);
    const mover = this.#pending.reduce((at, timed) => this.#movement.apply(at, timed), restored);

    const old = this.control?.mover;
    if (old?.id === mover.id && old.jumps === mover.jumps && old.carrier === mover.carrier) {
      this.correctionM = length3(minus3(above(old.pose), above(mover.pose)));
      this.#error = new Blend(this.#error.apply(old.pose, nowMs), mover.pose, nowMs);
    } else {
      this.correctionM = 0;
      this.#error = Blend.none;
      this.#step = origin;
    }
    this.control = { mover, driver };
  }

  /** No packet says that control has ended: a second of ticks with no `own` does. */
  passTicks(count: number): void {
    this.#ticksWithoutOwn += count;
    if (this.#ticksWithoutOwn > this.#world.tickRate) {
      this.control = undefined;
    }
  }

  /** Where to draw what is controlled, by id, when `phase` of the latest input's tick is over. */
  placements(phase: number, nowMs: number): Map<number, Placement> {
    if (!this.control) {
      return new Map();
    }
    const { mover } = this.control;
    const pose = this.#error.apply(shifted(mover.pose, this.#step, phase - 1), nowMs);
    const solidKind = mover.passable || mover.kind.solidRadius === 0 ? undefined : mover.kind;
    const placement = { ...mover, pose, solidKind, reported: this.#reported };
    return placementsOf(this.control).set(mover.id, placement);
  }

  #bodyOf(which: Mover, control: Control, moment: number): Body {
    const scene = new Scene(this.#replica, moment, placementsOf(control));
    return bodyOf(which, scene.poseOf(which.id) ?? which.pose);
  }
}

function placementsOf({ mover, driver }: Control): Map<number, Placement> {
  return new Map((driver ? [driver, mover] : [mover]).map((each) => [each.id, each]));
}
