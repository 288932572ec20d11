import { along, minus, onCarrier, rotated, within } from "../geometry.ts";
import type { Replica } from "../replica/replica.ts";
import type { Spaces } from "../session/spaces.ts";
import type { Body, Box, Game, Point, Pose, World } from "../types.ts";
import { slide } from "../walls.ts";
import { walk } from "../walls3.ts";
import { bodyOf, isFiniteBody, poseOf, type Mover } from "./mover.ts";
import { Scene } from "./scene.ts";
import { areLevel, block, type Obstacle } from "./solids.ts";

/** What solid bodies keep between them, so that rounding does not make them overlap. */
const clearanceM = 0.02;
const everywhere = { minX: -Infinity, minY: -Infinity, maxX: Infinity, maxY: Infinity };

/** A rider that the game has put outside the deck may walk onto it, but no further off. */
function joined({ minX, minY, maxX, maxY }: Box, { x, y }: Point): Box {
  const { min, max } = Math;
  return { minX: min(minX, x), minY: min(minY, y), maxX: max(maxX, x), maxY: max(maxY, y) };
}

export interface TimedInput<Input> {
  readonly number: number;
  /** The moment that was on the screen. */
  readonly moment: number;
  readonly input: Input;
}

/** Applies inputs as the server does: the game's rule, then the deck, then solid bodies. */
export class Movement<Input> {
  readonly #game: Game<Input>;
  readonly #world: World;
  /** What the rule is given for a rider. */
  readonly #openWorld: World;
  readonly #spaces: Spaces;
  readonly #replica: Replica;

  constructor(game: Game<Input>, world: World, spaces: Spaces, replica: Replica) {
    this.#game = game;
    this.#world = world;
    this.#openWorld = { ...world, walls: new Map(), bounds: everywhere };
    this.#spaces = spaces;
    this.#replica = replica;
  }

  apply(mover: Mover, timed: TimedInput<Input>): Mover {
    const { carrierPose } = mover;
    return carrierPose ? this.#onDeck(mover, carrierPose, timed) : this.#onGround(mover, timed);
  }

  #onGround(mover: Mover, timed: TimedInput<Input>): Mover {
    const { bounds } = this.#spaces.get(mover.space);
    const world = bounds === this.#world.bounds ? this.#world : { ...this.#world, bounds };
    const before = bodyOf(mover, mover.pose);
    const after = this.#runRule(before, timed.input, world);
    const { z } = before;
    if (z === undefined) {
      const { x, y } = this.#block(mover, after, timed, (at, step) => (
        slide({ ...before, ...at }, step, mover.kind.solidRadius, world)
      ));
      return this.#moved(mover, { ...after, x, y });
    }
    const shape = { radius: mover.kind.solidRadius, height: mover.kind.height ?? 0 };
    const level = { stepHeight: 0, ground: z };
    const { x, y } = this.#block(mover, after, timed, (at, step) => (
      walk({ ...before, ...at, z }, { ...step, z: 0 }, shape, world, level).feet
    ));
    if (x === after.x && y === after.y) {
      return this.#moved(mover, after);
    }
    // The rule's height was for a step that has not been taken, as onto a stair or off a roof.
    const { z: wanted = z, rise = 0 } = after;
    const climb = rise === 0 ? Math.min(wanted - z, 0) : wanted - z;
    const step = { ...minus({ x, y }, before), z: climb };
    const gait = { stepHeight: 0.5, ground: Math.min(z, wanted) >= 0 ? 0 : -Infinity };
    const { feet, isGrounded } = walk(before, step, shape, world, gait);
    return this.#moved(mover, { ...after, ...feet, rise: isGrounded ? 0 : rise });
  }

  #onDeck(mover: Mover, reported: Pose, timed: TimedInput<Input>): Mover {
    const { pose, deck } = mover;
    const carrier = new Scene(this.#replica, timed.moment).poseOf(mover.carrier) ?? reported;
    const before = bodyOf(mover, onCarrier(pose, { ...carrier, z: 0 }));
    const after = this.#runRule(before, timed.input, this.#openWorld);
    let at: Point = pose;
    if (deck) {
      const confine = (from: Point, step: Point) => within(along(from, step), joined(deck, from));
      const wanted = confine(pose, rotated(minus(after, before), -carrier.heading));
      at = this.#block(mover, wanted, timed, confine);
    }
    const hasTurned = after.heading !== before.heading;
    const heading = hasTurned ? after.heading - carrier.heading : pose.heading;
    const seated = !deck && { z: pose.z ?? 0, rise: 0 };
    return this.#moved(mover, { ...after, ...seated, x: at.x, y: at.y, heading });
  }

  #moved(mover: Mover, body: Body): Mover {
    return { ...mover, pose: poseOf(body, this.#world), state: body.state, rise: body.rise ?? 0 };
  }

  #runRule(body: Body, input: Input, world: World): Body {
    const next = this.#game.predict?.(body, input, world);
    const hasPosture = (next?.posture ?? 0) <= (body.kind?.postures?.length ?? 0);
    return next && isFiniteBody(next) && hasPosture ? next : body;
  }

  #block(
    mover: Mover, wanted: Point, { number, moment }: TimedInput<Input>,
    confine: (at: Point, step: Point) => Point,
  ): Point {
    const step = minus(wanted, mover.pose);
    if (mover.kind.solidRadius === 0 || mover.passable || (step.x === 0 && step.y === 0)) {
      return wanted;
    }
    const obstacles = [moment, number].flatMap((time) => this.#obstacles(mover, time));
    return block(mover.pose, wanted, obstacles, confine);
  }

  #obstacles(mover: Mover, moment: number): Obstacle[] {
    return this.#replica.obstacles(mover.carrier, moment)
      .filter(({ entity }) => entity.id !== mover.id)
      .filter(({ entity, pose }) => areLevel(mover.pose.z, mover.kind, pose.z, entity.kind))
      .map(({ entity, pose }) => ({
        x: Math.round(pose.x * 64) / 64,
        y: Math.round(pose.y * 64) / 64,
        gap: mover.kind.solidRadius + entity.kind.solidRadius + clearanceM,
      }));
  }
}
