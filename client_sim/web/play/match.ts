import {
  arena, Client, eyeOf, webSocket,
  type Body, type DrawnEntity, type Frame, type GuestPass, type Notice, type Point, type Pose,
  type World,
} from "../index.ts";
import { atEye, clearDistance } from "../motion/shots.ts";
import { distanceToBody, targetUnder } from "./aiming.ts";
import type { Controls } from "./controls.ts";
import { Cooldown } from "./cooldown.ts";
import { Effects } from "./effects.ts";
import { colourOf, healthOf, partOf } from "./fighters.ts";
import { wallLabel } from "./heights.ts";
import { Hud } from "./hud.ts";
import type { Painter } from "./painter.ts";
import { palette } from "./palette.ts";

/** Where the pointer was in the world, and the frame that was on the screen. */
interface Sighting {
  point: Point;
  frame: Frame;
}

/** One stay in the arena: a client, joined to the controls and the screen. */
export class Match {
  readonly client: Client<arena.Input>;
  readonly #controls: Controls;
  readonly #cooldown = new Cooldown();
  readonly #effects = new Effects();
  readonly #hud: Hud;
  #frame: Frame | undefined;
  /** A click since the last input. */
  #click: Sighting | undefined;

  constructor(pass: GuestPass, name: string, controls: Controls) {
    this.#controls = controls;
    this.client = new Client({
      token: pass.token,
      transport: webSocket(pass.webSocketUrl),
      game: arena.game,
      name,
      resume: true,
      input: (number) => this.#input(number),
      onNotice: (notice) => this.#notice(notice),
      onLink: (change) => this.#hud.showLink(change),
    });
    this.#hud = new Hud(this.client);
    controls.release();
    controls.onPress = () => this.#click = this.client.isLinkDown ? undefined : this.#sight();
  }

  /** False while there is nothing to show. */
  show(painter: Painter): boolean {
    this.#frame = this.client.draw();
    const { world, entities } = this.client;
    if (!world || !this.#frame?.own) {
      return false;
    }
    const { own, others } = this.#frame;
    const { camera, weapon } = this.#controls;
    camera.fit(world);
    const point = this.#sight()?.point;
    const heading = point ? Math.atan2(point.y - own.y, point.x - own.x) : own.heading;
    const text = point && world.hasHeight
      && (targetUnder(point, others)?.part ?? wallLabel(point, own.space, world));
    painter.paint({
      world,
      own: { ...own, heading },
      ownEntity: entities.get(own.id),
      others,
      effects: this.#effects,
      camera,
      hint: point && text ? { at: point, text } : undefined,
    });
    this.#hud.update(world, weapon, this.#cooldown.loaded);
    return true;
  }

  #sight(): Sighting | undefined {
    const { pointer, camera } = this.#controls;
    const frame = this.#frame;
    return pointer && frame?.own && { point: camera.toWorld(pointer, frame.own), frame };
  }

  #input(number: number): arena.Input {
    const { world, own, isLinkDown } = this.client;
    const { move, weapon, pressed } = this.#controls;
    const buttons = this.#controls.takeButtons();
    const click = this.#click;
    this.#click = undefined;
    this.#cooldown.advance(number);
    const sighting = click ?? this.#sight();
    const walking = { move, aim: own?.heading ?? 0, ...world?.hasHeight && buttons };
    if (!world || !own || !sighting) {
      return walking;
    }
    const input = this.#aimed(walking, sighting);
    const canFire = arena.isAlive(own) && this.#cooldown.loaded >= 1 && !isLinkDown;
    if (!canFire || !(click || pressed)) {
      return input;
    }
    if (click) {
      this.client.judgeAgainst(click.frame);
    }
    this.#cooldown.start(arena.intervalTicks(weapon, world));
    this.#hud.countShot();
    this.#showOwnShot(weapon, arena.game.predict?.(own, input, world) ?? own, world);
    return { ...input, fire: weapon };
  }

  /** With no body under the pointer, a shot is level. */
  #aimed(input: arena.Input, { point, frame }: Sighting): arena.Input {
    const target = targetUnder(point, frame.others);
    if (!target) {
      return { ...input, aim: this.client.aimAt(point, input) };
    }
    const { heading, pitch } = this.client.aimAt3(target.centre, input);
    return { ...input, aim: heading, pitch };
  }

  /** Shown at once, since the server's tracer takes a round trip. `from` is heading at the aim. */
  #showOwnShot(weapon: arena.Weapon, from: Body, world: World): void {
    const range = world.constants.get(`${weapon}.range`) ?? 0;
    const mark = { at: from, colour: palette.text, aim: from.heading };
    if (weapon === "rifle") {
      const eye = atEye(from);
      const reach = this.#tracerReach(from.id, eye, clearDistance(eye, range, world));
      this.#effects.add({ ...mark, shape: "tracer", reach });
    } else if (weapon === "melee") {
      this.#effects.add({ ...mark, shape: "swing", reach: range });
    } else {
      this.#effects.add({ ...mark, shape: "tracer", colour: palette.fire, reach: 3 });
    }
  }

  #notice(notice: Notice): void {
    const { entities, own } = this.client;
    const event = notice.type === "event" ? arena.readEvent(notice.event) : undefined;
    if (event?.type === "verdict") {
      const at = this.#drawnAt(event.target);
      if (this.#hud.addVerdict(event) && at) {
        this.#effects.add({ shape: "burst", at, colour: palette.good, radius: 1.6 });
        if (partOf(at.entity, event.hitbox) === "head") {
          this.#effects.add({ shape: "caption", at, colour: palette.fire, text: "Head shot" });
        }
      }
    } else if (event?.type === "tracer" && event.shooter !== own?.id) {
      const { shooter, aim, pitch = 0 } = event;
      const at = this.#drawnAt(shooter);
      if (at) {
        const colour = colourOf(entities.get(shooter), own && entities.get(own.id));
        const eye = { ...eyeOf(at.entity.kind, at), heading: aim, pitch };
        const reach = this.#tracerReach(shooter, eye, event.reach);
        this.#effects.add({ shape: "tracer", at, colour, aim, reach });
      }
    } else if (event?.type === "explosion") {
      this.#effects.add({ shape: "burst", at: event, colour: palette.fire, radius: event.radius });
    }
  }

  /**
   * A shot's length as seen from above. The server does not say where a body stopped it, since that
   * may be one that we cannot see.
   */
  #tracerReach(shooter: number, shot: Pose, range: number): number {
    // Rockets and the dead have no health, and stop nothing.
    const bodies = this.#drawn().filter(({ entity }) => entity.id !== shooter && healthOf(entity));
    return distanceToBody(shot, range, bodies) * Math.cos(shot.pitch ?? 0);
  }

  /** Everything in the latest frame, the player included. */
  #drawn(): readonly DrawnEntity[] {
    const { own, others = [] } = this.#frame ?? {};
    const entity = own && this.client.entities.get(own.id);
    return entity ? [...others, { ...own, entity }] : others;
  }

  #drawnAt(id: number): DrawnEntity | undefined {
    return this.#drawn().find(({ entity }) => entity.id === id);
  }
}
