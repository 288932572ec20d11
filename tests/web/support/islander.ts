import assert from "node:assert/strict";
import * as island from "../../../client_sim/web/examples/island.ts";
import {
  Client, joinAsGuest, readMessage, udp,
  type Change, type Entity, type Frame, type Point, type Transport,
} from "../../../client_sim/web/node.ts";
import { distance } from "./near.ts";
import { eventually } from "./programs.mjs";

const frameMs = 16;
const oneWayMs = 75;
export const still: Point = { x: 0, y: 0 };

const slowLink: Transport = (addresses) => udp()(addresses).map((open) => (listener) => {
  const later = (act: () => void) => void setTimeout(act, oneWayMs);
  const link = open({ ...listener, receive: (bytes) => later(() => listener.receive(bytes)) });
  return { send: (bytes) => later(() => link.send(bytes)), close: () => later(() => link.close()) };
});

/** Waits until `find` gives something, and gives that. */
export function until<Found>(what: string, find: () => Found): Promise<NonNullable<Found>> {
  return eventually(() => {
    const found = find();
    assert.ok(found, `waited in vain until ${what}`);
    return found;
  }, 20_000);
}

/** A player of the island, 150 ms from its server, who keeps every frame that is drawn. */
export class Islander {
  readonly client: Client<island.Controls>;
  readonly frames: Frame[] = [];
  readonly changes: Change[] = [];
  readonly chat: island.Chat[] = [];
  /** How far the prediction had last been corrected, at each frame. */
  readonly corrections: number[] = [];
  /** The way to walk or steer, or a place to walk to. */
  move: Point | { to: Point } = still;
  #shoot: ((number: number) => island.Controls | undefined) | undefined;
  readonly #bow = new island.Bow();

  private constructor(token: Uint8Array) {
    this.client = new Client({
      token,
      transport: slowLink,
      game: island.game,
      input: (number) => this.#shoot?.(number) ?? { move: this.#way(), aim: 0 },
      onChange: (change) => this.changes.push(change),
      onNotice: (notice) => {
        const chat = notice.type === "event" && readMessage(island.ChatSchema, notice.event);
        this.chat.push(...chat ? [chat] : []);
      },
    });
    const timer = setInterval(() => this.#draw(), frameMs);
    this.client.ended.then(() => clearInterval(timer));
  }

  static async join(server: string): Promise<Islander> {
    const islander = new Islander((await joinAsGuest(server)).token);
    await islander.nearest("boat");
    return islander;
  }

  get id(): number {
    return this.client.own!.id;
  }

  /** Waits for one of a kind to be drawn, and gives the nearest. */
  nearest(kind: string): Promise<Entity> {
    return until(`a ${kind} is drawn`, () => {
      const { own, others = [] } = this.frames.at(-1) ?? {};
      const all = others.filter(({ entity }) => entity.kind.name === kind)
        .sort((a, b) => distance(a, own) - distance(b, own));
      return own && all[0]?.entity;
    });
  }

  async use(kind: string): Promise<void> {
    const { id } = await this.nearest(kind);
    await this.client.request(island.UseSchema, { entity: BigInt(id) });
  }

  /** Gives the frames that are drawn in so many seconds of the server's time. */
  async watch(seconds: number): Promise<Frame[]> {
    const [first, { tick, world }] = [this.frames.length, this.client];
    await until("time passes", () => this.client.tick >= tick + seconds * world!.tickRate);
    return this.frames.slice(first);
  }

  async walkTo(place: Point): Promise<void> {
    this.move = { to: place };
    await until("the walk ends", () => distance(this.client.own, place) < 0.2);
    this.move = still;
    await this.watch(0.3);
  }

  /** Gives the arrow's sprite id, and the index of the first frame after its input. */
  shoot(aim: number): Promise<{ id: number; frame: number }> {
    return new Promise((resolve) => this.#shoot = (number) => {
      if (!this.#bow.tryShoot(number, this.client.world!.tickRate)) {
        return undefined;
      }
      this.#shoot = undefined;
      resolve({ id: this.client.launch("arrow", aim), frame: this.frames.length });
      return { move: this.#way(), aim, fire: true };
    });
  }

  #way(): Point {
    if (!("to" in this.move)) {
      return this.move;
    }
    const [{ to }, from] = [this.move, this.client.own!];
    const gap = distance(to, from);
    return gap < 0.2 ? still : { x: (to.x - from.x) / gap, y: (to.y - from.y) / gap };
  }

  #draw(): void {
    const frame = this.client.draw();
    if (frame) {
      this.frames.push(frame);
      this.corrections.push(this.client.correctionM);
    }
  }
}
