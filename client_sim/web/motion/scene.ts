import { length, minus, onCarrier } from "../geometry.ts";
import type { Replica } from "../replica/replica.ts";
import type { Kind, Pose } from "../types.ts";
import { areLevel, pushedOut } from "./solids.ts";

const maxCarriers = 16;

/** Where prediction puts an entity, in place of its keyframes. */
export interface Placement {
  /** In the carrier's coordinates, or with no carrier in the world's. */
  readonly pose: Pose;
  /** An id, or 0. */
  readonly carrier: number;
  /** Where to take the carrier to be, if it cannot be drawn. */
  readonly carrierPose?: Pose | undefined;
  /** The entity's kind, if it is to be pushed out of the solid bodies that it overlaps. */
  readonly solidKind?: Kind | undefined;
  /** Where the server last had it. It is pushed no further from a body than that is. */
  readonly reported?: Pose;
}

/** Every entity's pose in the world at one moment, with riders on their carriers. */
export class Scene {
  readonly moment: number;
  readonly #replica: Replica;
  readonly #placements: ReadonlyMap<number, Placement>;
  readonly #adjust: (id: number, pose: Pose) => Pose;
  readonly #poses = new Map<number, Pose | undefined>();

  /** `adjust` may move an entity, and thereby its riders. */
  constructor(
    replica: Replica, moment: number, placements: ReadonlyMap<number, Placement> = new Map(),
    adjust = (_id: number, pose: Pose) => pose,
  ) {
    this.moment = moment;
    this.#replica = replica;
    this.#placements = placements;
    this.#adjust = adjust;
  }

  /** Undefined if the entity, or one that carries it, cannot be drawn. */
  poseOf(id: number): Pose | undefined {
    return this.#poseOf(id, 0);
  }

  /** Overrules where an entity is. Undefined hides it. */
  put(id: number, pose: Pose | undefined): void {
    this.#poses.set(id, pose);
  }

  /** What an entity rides on, what that rides on, and so on. */
  carriersOf(id: number): number[] {
    const carriers: number[] = [];
    for (let next = id; carriers.length < maxCarriers;) {
      next = this.#placementOf(next)?.carrier ?? 0;
      if (next === 0) {
        break;
      }
      carriers.push(next);
    }
    return carriers;
  }

  #placementOf(id: number): Placement | undefined {
    return this.#placements.get(id) ?? this.#replica.sight(id, this.moment);
  }

  #poseOf(id: number, depth: number): Pose | undefined {
    if (!this.#poses.has(id) && depth <= maxCarriers) {
      // If entities ride on each other in a ring, this ends the walk round it.
      this.#poses.set(id, undefined);
      this.#poses.set(id, this.#compute(id, depth));
    }
    return this.#poses.get(id);
  }

  #compute(id: number, depth: number): Pose | undefined {
    const placement = this.#placementOf(id);
    if (!placement) {
      return undefined;
    }
    const { carrier, solidKind } = placement;
    let { pose, reported = pose } = placement;
    if (carrier !== 0) {
      const base = this.#poseOf(carrier, depth + 1) ?? placement.carrierPose;
      if (!base) {
        return undefined;
      }
      [pose, reported] = [onCarrier(pose, base), onCarrier(reported, base)];
    }
    pose = this.#adjust(id, pose);
    if (!solidKind) {
      return pose;
    }
    const obstacles = this.#replica.obstacles(carrier, this.moment).flatMap(({ entity }) => {
      const isBeside = entity.id !== id && this.#placementOf(entity.id)?.carrier === carrier;
      const at = isBeside && this.#poseOf(entity.id, depth);
      const gap = solidKind.solidRadius + entity.kind.solidRadius;
      return at && areLevel(pose.z, solidKind, at.z, entity.kind)
        ? { x: at.x, y: at.y, gap: Math.min(gap, length(minus(reported, at))) }
        : [];
    });
    return { ...pose, ...pushedOut(pose, obstacles) };
  }
}
