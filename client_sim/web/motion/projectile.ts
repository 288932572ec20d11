import { along, dot, minus, rotated } from "../geometry.ts";
import type { RemoteEntity } from "../replica/remote_entity.ts";
import type { Body, DrawnEntity, Flight, Point, Pose, World } from "../types.ts";
import { distanceToWall } from "../walls.ts";
import { Blend } from "./blend.ts";
import { touchHitbox } from "./hitboxes.ts";

/** A destroy may be this many ticks late before the copy is taken to have flown on. */
const destroyGraceTicks = 3;

/** One of the player's own projectiles, flown ahead of the server's copy. */
export class Projectile {
  /** The number of the input that launched it. */
  readonly input: number;
  /** A stand-in, and then the server's copy. */
  entity: RemoteEntity;
  /** The shooter where the flight starts, with the flight's heading. */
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
    return this.#blend.apply({ ...this.#position(), heading: this.start.heading }, nowMs);
  }

  /** `launch` is where the server started its copy. */
  match(copy: RemoteEntity, { x, y, heading }: Pose, nowMs: number): void {
    const was = this.pose(nowMs);
    copy.spriteId = this.entity.spriteId;
    this.entity = copy;
    this.start = { ...this.start, x, y, heading };
    this.#limitM = this.#distanceToEnd();
    this.#flownM = Math.min(this.#flownM, this.#limitM);
    this.#blend = new Blend(was, { ...this.#position(), heading }, nowMs);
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
    const [from, step] = [this.#position(), rotated({ x: stepM, y: 0 }, this.start.heading)];
    let share = 1;
    for (const body of bodies) {
      const { id, kind } = body.entity;
      const isTarget = targets.length === 0 || targets.includes(kind.name);
      for (const hitbox of isTarget && !this.#passed.has(id) ? kind.hitboxes : []) {
        const itsShare = touchHitbox(from, step, radius, hitbox, body);
        if (itsShare < share) {
          [share, this.#stoppedBy] = [itsShare, id];
        }
      }
    }
    this.#flownM = Math.min(this.#flownM + stepM * share, this.#limitM);
  }

  #distanceToEnd(): number {
    const { range, radius } = this.#flight;
    return distanceToWall(this.start, this.start.heading, range, this.#world, radius);
  }

  #direction(): Point {
    return rotated({ x: 1, y: 0 }, this.start.heading);
  }

  #position(): Point {
    return along(this.start, this.#direction(), this.#flownM);
  }

  /** How far along the flight the server's copy was at a tick; 0 if that is not known. */
  #copyFlownM(tick: number): number {
    const place = this.entity.track.placeAt(tick, this.#world.tickRate);
    return place ? dot(minus(place.pose, this.start), this.#direction()) : 0;
  }
}
