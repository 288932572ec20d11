import type * as wire from "../generated/messages_pb.ts";
import { isFinitePose } from "../geometry.ts";
import { directionOf, dot3 } from "../geometry3.ts";
import { Holdings } from "../replica/holdings.ts";
import { RemoteEntity } from "../replica/remote_entity.ts";
import type { Replica } from "../replica/replica.ts";
import { Values } from "../replica/values.ts";
import { ProtocolError } from "../session/protocol_error.ts";
import type { Aim, Body, DrawnEntity, Flight, Kind, World } from "../types.ts";
import { Projectile } from "./projectile.ts";
import type { Scene } from "./scene.ts";

/** Beyond this many, a launch is not shown early, and the server's copy is drawn as any entity. */
const maxFlying = 256;
/** How long after a round trip an applied input's projectile may still be matched. */
const patienceMs = 250;

export interface Launch extends Aim {
  readonly standIn: RemoteEntity;
  readonly flight: Flight;
}

/** An entity of this kind that the server does not know of, with every property 0 or empty. */
function standInFor(id: number, kind: Kind): RemoteEntity {
  const values = new Values(kind, new Holdings(new Map()), () => {});
  values.takeProperties([], true, 0);
  return new RemoteEntity(id, values, 0);
}

/** The projectiles that the client shows early, and their matching with the server's. */
export class Projectiles {
  readonly #world: World;
  readonly #replica: Replica;
  #flying: Projectile[] = [];
  #lastId = 0;

  constructor(world: World, replica: Replica) {
    this.#world = world;
    this.#replica = replica;
  }

  /** Throws a RangeError for a kind with no flight, or an angle that is not finite. */
  prepare(kindName: string, heading: number, pitch: number): Launch {
    const kind = this.#world.kinds.find(({ name }) => name === kindName);
    if (!kind?.flight) {
      throw new RangeError(`the game has no kind "${kindName}" with a flight`);
    }
    if (!Number.isFinite(heading)) {
      throw new RangeError(`a projectile's heading cannot be ${heading}`);
    }
    if (!Number.isFinite(pitch)) {
      throw new RangeError(`a projectile's pitch cannot be ${pitch}`);
    }
    return { standIn: standInFor(--this.#lastId, kind), flight: kind.flight, heading, pitch };
  }

  /** `shooter` is the own entity just after the input that was `made`, raised to its eye. */
  start(launch: Launch, shooter: Body, made: { number: number; moment: number }): void {
    const { standIn, flight, heading, pitch } = launch;
    if (this.#flying.length < maxFlying) {
      const start = { ...shooter, heading, pitch: this.#world.hasHeight ? pitch : 0 };
      this.#flying.push(new Projectile(standIn, flight, start, made, this.#world));
    }
  }

  /** Takes the `launch` in the enter of a server's copy. */
  match(copy: RemoteEntity, launch: wire.Launch, nowMs: number): void {
    if (!isFinitePose(launch)) {
      throw new ProtocolError(`the launch of entity ${copy.id} is not finite`);
    }
    const miss = ({ start }: Projectile) => -dot3(directionOf(start), directionOf(launch));
    const waiting = this.#flying.filter(({ isMatched, input, entity }) => (
      !isMatched && input === Number(launch.input) && entity.kind === copy.kind
    ));
    if (copy.spriteId === copy.id) {
      waiting.sort((a, b) => miss(a) - miss(b))[0]?.match(copy, launch, nowMs);
    }
  }

  /** Drops those that have ended, and those that the server did not launch. */
  expire(appliedInput: number, moment: number, roundTripMs: number, nowMs: number): void {
    for (const each of this.#flying.filter(({ input }) => input <= appliedInput)) {
      each.deadlineMs = Math.min(each.deadlineMs, nowMs + roundTripMs + patienceMs);
    }
    this.#flying = this.#flying.filter((each) => (
      each.isMatched ? !each.isOver && moment < each.entity.leftAtTick : nowMs < each.deadlineMs
    ));
  }

  /** Drops those that were launched in any other space. */
  keepIn(space: number): void {
    this.#flying = this.#flying.filter(({ start }) => start.space === space);
  }

  /** Flies them on to the scene's moment, and puts them in it. */
  draw(scene: Scene, newestTick: number, nowMs: number): DrawnEntity[] {
    const targets = new Map<number, DrawnEntity[]>();
    for (const each of this.#flying) {
      const shooter = each.start.id;
      const bodies = targets.get(shooter) ?? this.#targetsFor(shooter, scene);
      targets.set(shooter, bodies);
      each.advance(scene.moment, newestTick, bodies);
    }
    return this.#flying.filter(({ isOver }) => !isOver).map((each) => {
      const pose = each.pose(nowMs);
      scene.put(each.entity.id, pose);
      return { ...pose, entity: each.entity };
    });
  }

  #targetsFor(shooter: number, scene: Scene): DrawnEntity[] {
    const spared = [shooter, ...scene.carriersOf(shooter)];
    return this.#replica.all().flatMap((entity) => {
      const { id, spriteId, kind } = entity;
      const canBeHit = (kind.hitboxes3 ?? kind.hitboxes).length > 0 || kind.postures !== undefined;
      const isTarget = canBeHit && spriteId === id
        && !spared.includes(id) && !scene.carriersOf(id).includes(shooter);
      const pose = isTarget && scene.poseOf(id);
      return pose ? { entity, ...pose } : [];
    });
  }
}
