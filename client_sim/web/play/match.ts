import {
  arena, Client, webSocket, type Frame, type GuestPass, type Notice, type Point,
} from "../index.ts";
import type { Controls } from "./controls.ts";
import { Effects } from "./effects.ts";
import { teamOf } from "./fighters.ts";
import { Hud } from "./hud.ts";
import type { Painter } from "./painter.ts";
import { palette } from "./palette.ts";

/** One stay in the arena: a client, joined to the controls and the screen. */
export class Match {
  readonly client: Client<arena.Input>;
  readonly #controls: Controls;
  readonly #effects = new Effects();
  readonly #hud: Hud;
  #frame: Frame | undefined;

  constructor(pass: GuestPass, name: string, controls: Controls) {
    this.#controls = controls;
    this.client = new Client({
      token: pass.token,
      transport: webSocket(pass.webSocketUrl),
      game: arena.game,
      name,
      input: (number) => this.#input(number),
      onNotice: (notice) => this.#notice(notice),
    });
    this.#hud = new Hud(this.client);
  }

  /** False while there is nothing to show. */
  show(painter: Painter): boolean {
    this.#frame = this.client.draw();
    const { world, entities } = this.client;
    if (!world || !this.#frame?.own) {
      return false;
    }
    const { own, others } = this.#frame;
    painter.paint({
      world,
      own: { ...own, heading: this.#controls.aim },
      ownEntity: entities.get(own.id),
      others,
      effects: this.#effects,
      zoom: this.#controls.zoom,
    });
    this.#hud.update(world, this.#controls);
    return true;
  }

  #input(number: number): arena.Input {
    const { world, own } = this.client;
    if (!world || !own) {
      return { move: { x: 0, y: 0 }, aim: 0 };
    }
    const input = this.#controls.read(number, world, arena.isAlive(own));
    if (input.fire) {
      this.#hud.countShot();
    }
    if (input.fire === "melee") {
      const reach = world.constants.get("melee.range") ?? 0;
      this.#effects.add({ shape: "swing", at: own, colour: palette.text, aim: input.aim, reach });
    }
    return input;
  }

  #notice(notice: Notice): void {
    if (notice.type === "ready") {
      this.#controls.reset();
    }
    const event = notice.type === "event" ? arena.readEvent(notice.event) : undefined;
    if (event?.type === "verdict") {
      this.#hud.addVerdict(event);
      const at = this.#drawnAt(event.target);
      if (at && event.outcome === "hit") {
        this.#effects.add({ shape: "burst", at, colour: palette.good, radius: 1.6 });
      }
    } else if (event?.type === "tracer") {
      const at = this.#drawnAt(event.shooter);
      const colour = event.shooter === this.client.own?.id
        ? palette.text
        : palette.team(teamOf(this.client.entities.get(event.shooter)));
      if (at) {
        const reach = Math.min(event.reach, this.#distanceToBody(at, event.aim));
        this.#effects.add({ shape: "tracer", at, colour, aim: event.aim, reach });
      }
    } else if (event?.type === "explosion") {
      this.#effects.add({ shape: "burst", at: event, colour: palette.fire, radius: event.radius });
    }
  }

  /** The server does not say where a body stopped a shot: it may be one that we cannot see. */
  #distanceToBody(from: Point, aim: number): number {
    const { own, others = [] } = this.#frame ?? {};
    let nearest = Infinity;
    for (const body of own ? [own, ...others] : others) {
      const [x, y] = [body.x - from.x, body.y - from.y];
      const along = x * Math.cos(aim) + y * Math.sin(aim);
      if (along > 0 && Math.abs(y * Math.cos(aim) - x * Math.sin(aim)) <= arena.bodyRadius) {
        nearest = Math.min(nearest, along);
      }
    }
    return nearest;
  }

  #drawnAt(id: number): Point | undefined {
    const { own, others } = this.#frame ?? {};
    return own?.id === id ? own : others?.find(({ entity }) => entity.id === id);
  }
}
