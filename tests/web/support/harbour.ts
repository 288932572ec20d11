// A scripted game with solid players, a boat and arrows, played frame by frame.

import type { MessageInitShape } from "@bufbuild/protobuf";
import type * as wire from "../../../client_sim/web/generated/messages_pb.ts";
import { arena, type Frame, type Game } from "../../../client_sim/web/index.ts";
import { ScriptedServer, tickMs, welcomeWith, type Packet } from "./scripted_server.ts";

export type Own = MessageInitShape<typeof wire.OwnSchema>;
type Keyframe = MessageInitShape<typeof wire.KeyframeSchema>;

export const kinds = { player: 0, boat: 1, arrow: 2, flag: 3 };
const framesPerTick = 5;

export const harbourWelcome = welcomeWith({ map: Buffer.from("harbour"), kinds: [
  { name: "player", solidRadius: 0.5, hitboxes: [{ radius: 0.5 }] },
  { name: "boat", deck: [-3, -1, 3, 1], hitboxes: [{ halfLength: 4, halfWidth: 2 }] },
  { name: "arrow", flight: { speed: 20, range: 30, radius: 0.25 } },
  { name: "flag" },
] });

/** A player walks as in the stock game, at 0.3 m a tick. A boat goes 0.5 m, and turns to `aim`. */
export const harbourGame: Game<arena.Input> = {
  ...arena.game,
  predict(body, input, world) {
    const { move, aim } = input;
    return body.kind?.name === "boat"
      ? { ...body, x: body.x + move.x / 2, y: body.y + move.y / 2, heading: aim }
      : arena.game.predict!(body, input, world);
  },
};

/** The enter of an entity whose handle is its id. The position is in metres. */
export function enter(id: number, kind: number, x: number, y: number, rest: Keyframe = {}) {
  const keyframe = { x: 64 * x, y: 64 * y, ...rest } as Keyframe;
  return { handle: id, entity: BigInt(id), kind, keyframe };
}

/** The player is entity 7. The server's last applied input is always that of the tick. */
export class Harbour extends ScriptedServer {
  tick = 100;
  /** What the server says of the player in each tick. */
  own: (tick: number) => Own = () => ({ x: 10, y: 10 });
  readonly frames: Frame[] = [];

  constructor(welcome = harbourWelcome) {
    super(harbourGame, welcome);
  }

  get frame(): Frame {
    return this.frames.at(-1)!;
  }

  /** Sends this packet in the first tick, and gives the frames drawn in all of them. */
  run(ticks: number, packet: Packet = {}): Frame[] {
    const first = this.frames.length;
    for (let done = 0; done < ticks; done++) {
      const own = { entity: 7n, ...this.own(++this.tick) };
      const snapshot = { tick: BigInt(this.tick), roundTripMs: 3 * tickMs, own };
      this.send(this.tick, { ...snapshot, ...done === 0 && packet } as Packet);
      for (let frame = 0; frame < framesPerTick; frame++) {
        this.wait(tickMs / framesPerTick);
        this.frames.push(this.play.draw(this.nowMs)!);
      }
    }
    return this.frames.slice(first);
  }
}

export function drawn(frame: Frame, spriteId: number) {
  return frame.others.find(({ entity }) => entity.spriteId === spriteId);
}
