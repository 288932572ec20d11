import { above, along3, directionOf, dot3, minus3, scaled3 } from "../geometry3.ts";
import type { RemoteEntity } from "../replica/remote_entity.ts";
import type { Body, DrawnEntity, Flight, Point3, Pose, World } from "../types.ts";
import { Blend } from "./blend.ts";
import { touchBody } from "./hitboxes.ts";
import { poseOf } from "./mover.ts";
import { clearDistance } from "./shots.ts";

/** A destroy may be this many ticks late before the copy is taken to have flown on. */
const destroyGraceTicks = 3;

/** One of the player's own projectiles, flown ahead of the server's copy. */
export class Projectile {
  /** The number of the input that launched it. */
  readonly input: number;
  /** A stand-in, and then the server's copy. */
  entity: RemoteEntity;
  /** The shooter where the flight starts, with the flight's heading and pitch. */
  start: Body;
  /** When to give up, if it is still unmatched. */
  deadlineMs = Infinity;
  readonly #flight: Flight;
  readonly #world: World;
  #moment: number;
  #flownM = 0;
  /** To the first wall, or the range. */
  #limitM: number;
  #stoppedBy: number | undefined;
  /** The bodies that the server's copy went through. */
  readonly #passed = new Set<number>();
  #blend = Blend.none;

  constructor(
    standIn: RemoteEntity, flight: Flight, start: Body, made: { number: number; moment: number },
    world: World,
  ) {
    this.input = made.number;
    this.entity = standIn;
    this.start = start;
    this.#flight = flight;
    this.#world = world;
    this.#moment = made.moment;
    this.#limitM = this.#distanceToEnd();
  }

  get isMatched(): boolean {
    return this.entity.id !== this.entity.spriteId;
  }

  /** True once the copy has left, or is destroyed and the flight has got as far as it will. */
  get isOver(): boolean {
    const { leftAtTick, wasDestroyed } = this.entity;
    if (leftAtTick === Infinity) {
      return false;
    }
    return !wasDestroyed || this.#stoppedBy !== undefined
      || this.#flownM >= Math.min(this.#limitM, this.#copyFlownM(leftAtTick));
  }

  pose(nowMs: number): Pose {
    return this.#blend.apply(this.#truePose(), nowMs);
  }

  /** `launch` is where the server started its copy. */
  match(copy: RemoteEntity, launch: Pose, nowMs: number): void {
    const was = this.pose(nowMs);
    copy.spriteId = this.entity.spriteId;
    this.entity = copy;
    this.start = { ...this.start, ...poseOf(launch, this.#world) };
    this.#limitM = this.#distanceToEnd();
    this.#flownM = Math.min(this.#flownM, this.#limitM);
    this.#blend = new Blend(was, this.#truePose(), nowMs);
  }

  /** Flies on to a moment, among the bodies as they are drawn then. */
  advance(moment: number, newestTick: number, bodies: readonly DrawnEntity[]): void {
    const { speed, radius, targets } = this.#flight;
    const elapsedS = Math.max(0, moment - this.#moment) / this.#world.tickRate;
    this.#moment = Math.max(moment, this.#moment);
    if (this.#stoppedBy !== undefined) {
      if (this.#copyFlownM(newestTick - destroyGraceTicks) <= this.#flownM) {
        return;
      }
      this.#passed.add(this.#stoppedBy);
      this.#stoppedBy = undefined;
    }
    const stepM = Math.min(speed * elapsedS, this.#limitM - this.#flownM);
    const [from, step] = [this.#position(), scaled3(directionOf(this.start), stepM)];
    let share = 1;
    for (const body of bodies) {
      const { id, kind } = body.entity;
      const isTarget = targets.length === 0 || targets.includes(kind.name);
      if (isTarget && !this.#passed.has(id)) {
        const itsShare = touchBody(from, step, radius, kind, body);
        if (itsShare < share) {
          [share, this.#stoppedBy] = [itsShare, id];
        }
      }
    }
    this.#flownM = Math.min(this.#flownM + stepM * share, this.#limitM);
  }

  #distanceToEnd(): number {
    const { range, radius } = this.#flight;
    return clearDistance(this.start, range, this.#world, radius);
  }

  #position(): Point3 {
    return along3(above(this.start), directionOf(this.start), this.#flownM);
  }

  #truePose(): Pose {
    const { heading, pitch = 0 } = this.start;
    return poseOf({ ...this.#position(), heading, pitch }, this.#world);
  }

  /** How far along the flight the server's copy was at a tick; 0 if that is not known. */
  #copyFlownM(tick: number): number {
    const place = this.entity.track.placeAt(tick, this.#world.tickRate);
    return place ? dot3(minus3(above(place.pose), above(this.start)), directionOf(this.start)) : 0;
  }
}
