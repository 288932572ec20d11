// The protocol's features, one packet at a time.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { arena, slide, type Wall } from "../../../client_sim/web/index.ts";
import { heldRuns } from "../../../client_sim/web/session/wall_messages.ts";
import { wallsNear, WallSet } from "../../../client_sim/web/wall_set.ts";
import { distanceToWall } from "../../../client_sim/web/walls.ts";
import { dice } from "../support/dice.ts";
import {
  encode, ScriptedServer, tickMs, welcomeWith, type Message, type Packet,
} from "../support/scripted_server.ts";

function assertBroken(message: Message, cause: RegExp): void {
  const server = new ScriptedServer();
  server.say(1, message);
  assert.equal(server.session.ending?.reason, "bad_server");
  assert.match(server.session.ending.text, cause);
}

test("the hello lists every feature", () => {
  const server = new ScriptedServer();
  server.wait(0);
  const { body } = server.messages[0]!;
  const names = body.case === "hello" ? body.value.features.map((n) => Buffer.from(n)) : [];
  assert.equal(names.join(" "), "wall_batches tickets parts final_state snapshot_rate "
  + "spaces riders references collections requests height terms handoff");
});

describe("walls", () => {
  /** The second differences of the coordinates' bits. */
  function table(coordinates: number[]): number[] {
    const differences = (values: number[]) => values.map((v, i) => (v - (values[i - 1] ?? 0)) | 0);
    return differences(differences([...new Int32Array(Float32Array.from(coordinates).buffer)]));
  }
  const batch = {
    added: [5n, 2n, 3n, 1n],
    space: 2,
    xs: table([-3.5, 0, 1, 1e6]),
    ys: table([-1, 2, 7]),
    shapes: [{ solid: true, steps: [1, 0, 0, 1, -1, 0] }, { steps: [-3, -2] }],
    places: [4, -4, 11],
    shapeIndices: [0, 0, 1],
  };
  const wallBatch = (value: object): Message => ({ case: "wallBatch", value });

  test("a batch adds and removes", () => {
    const server = new ScriptedServer();
    server.say(1, wallBatch(batch));
    const { walls } = server.session.world!;
    const listed = () => [...walls].map(([id, { points, solid, space }]) => (
      [id, solid, space, points.map(({ x, y }) => `${x},${y}`).join(" ")]
    ));
    assert.deepEqual(listed(), [
      [5n, true, 2, "0,2 1,2 1,7 0,7"],
      [6n, true, 2, "-3.5,-1 0,-1 0,2 -3.5,2"],
      [10n, false, 2, "1000000,7 -3.5,-1"],
    ]);
    server.say(2, wallBatch({ removed: [5n, 1n, 4n, 1n] }));
    assert.deepEqual([...walls.keys()], [6n]);
  });

  test("a malformed batch is an error", () => {
    assertBroken(wallBatch({ ...batch, added: [0n, 2n ** 60n] }), /run of wall ids/);
    assertBroken(wallBatch({ removed: [0n, 2n ** 60n] }), /run of wall ids/);
    assertBroken(wallBatch({ ...batch, added: [5n] }), /run of wall ids/);
    assertBroken(wallBatch({ ...batch, places: [0] }), /differ in length/);
    assertBroken(wallBatch({ ...batch, shapeIndices: [0, 0, 2] }), /wall 10 has no valid shape/);
    assertBroken(wallBatch({ ...batch, places: [4, -5, 12] }), /wall 6 has a point outside/);
    assertBroken(wallBatch({ ...batch, ys: [] }), /wall 5 has a point outside/);
    const shapes = [{ steps: Array<number>(2 * 3000).fill(0) }];
    assertBroken(wallBatch({ ...batch, shapes, shapeIndices: [0, 0, 0] }), /wall 10 .* limit/);
  });

  test("a hello lists at most 4096 runs", () => {
    const ids = Array.from({ length: 5000 }, (_, i) => BigInt(10_000 - 2 * i));
    const runs = heldRuns(new Map(ids.map((id) => [id, {} as Wall])));
    assert.deepEqual([runs.length, ...runs.slice(0, 4)], [8192, 2n, 1n, 1n, 1n]);
  });

  test("the walls near a moving point are those that a plain search finds", () => {
    const roll = dice(6);
    const walls = new WallSet();
    const at = { x: 50, y: 50 };
    for (let step = 0; step < 3000; step++) {
      const [minX, minY, id] = [100 * roll(), 100 * roll(), BigInt(Math.floor(600 * roll()))];
      const box = { minX, minY, maxX: minX + 3, maxY: minY + 3 };
      if (step < 500 || step % 50 === 0) {
        walls.set(id, { box, points: [], solid: true, space: 0 });
      } else if (step % 50 === 25) {
        walls.delete(id);
      }
      at.x += 4 * roll() - 2;
      at.y += 4 * roll() - 2;
      const reach = 9 * roll() ** 4;
      assert.deepEqual(wallsNear(walls, 0, at, reach), wallsNear(new Map(walls), 0, at, reach));
    }
  });

  test("they stop a body and a ray", () => {
    const server = new ScriptedServer();
    server.say(1, wallBatch(batch));
    const body = { id: 1, x: 5, y: 4, heading: 0, space: 2, state: new Uint8Array() };
    const world = server.session.world!;
    assert.deepEqual(slide(body, { x: -9, y: 0 }, 0.5, world), { x: 1.5, y: 4 });
    assert.equal(distanceToWall(body, Math.PI, 40, world), 4);
    assert.equal(distanceToWall(body, 1, 40, world), 40);
  });
});

describe("parts", () => {
  const part = (data: Uint8Array, last = false): Message => (
    { case: "part", value: { data, last } }
  );

  test("they are joined, with other messages between them", () => {
    const server = new ScriptedServer();
    const data = Uint8Array.from({ length: 3000 }, (_, i) => i);
    const whole = encode({ case: "event", value: { type: 1, data } });
    for (const sequence of [1, 2]) {
      server.say(sequence, part(whole.slice(0, 1000)), { case: "event", value: { type: 2 } },
        part(whole.slice(1000), true));
      const events = server.session.notices.splice(0).flatMap((n) => "event" in n ? n.event : []);
      assert.deepEqual(events.map(({ type }) => type), [2, 1]);
      assert.deepEqual(events[1]!.data, data);
    }
  });

  test("the whole has a message's limit, and is no part itself", () => {
    const server = new ScriptedServer();
    for (let sequence = 1; sequence <= 7; sequence++) {
      assert.equal(server.session.ending, undefined);
      server.say(sequence, part(new Uint8Array(10_000)));
      server.wait(100);
    }
    assert.match(server.session.ending!.text, /over 65600 bytes/);
    assertBroken(part(encode(part(Uint8Array.of(1))), true), /itself a part/);
  });
});

test("a ticket that is no token is an error", () => {
  assertBroken({ case: "ticket", value: new Uint8Array(5) }, /ticket is not valid.*not 5/);
});

describe("a final state", () => {
  const enter = (id: bigint): Packet => ({
    enters: [{ handle: 3, entity: id, keyframe: { velocityX: 256 }, properties: [{ number: 8n }] }],
  });
  const last: Packet = {
    changes: [{ handle: 3, destroyed: true, keyframe: { age: 2n, x: 128 }, properties: [{}] }],
  };

  test("it is applied before the leave, and drawn until its own tick", () => {
    const server = new ScriptedServer();
    server.send(1, enter(7n));
    server.send(6, last);
    const leave = server.session.notices.at(-1);
    assert.ok(leave?.type === "leave" && leave.destroyed, "it was not destroyed");
    assert.deepEqual([leave.entity.properties.get("health"), leave.tick], [0, 104]);
    const drawnAt = (moment: number) => server.play.replica.sight(7, moment)?.pose.x;
    assert.ok(Math.abs(drawnAt(103.99)! - 2) < 0.02, `it ends at ${drawnAt(103.99)}`);
    assert.equal(drawnAt(104), undefined);
  });

  test("it is acknowledged with no entity, and a late one spares the handle's next", () => {
    const server = new ScriptedServer();
    server.send(2, last);
    assert.ok(server.acknowledged(2), "it was not acknowledged");
    server.send(1, enter(7n));
    server.send(5, enter(8n));
    server.send(3, last);
    assert.deepEqual(server.heard(), ["enter 8"]);
    assert.equal(server.play.replica.entities.get(8)?.properties.get("health"), 4);
  });
});

test("with a snapshot every n ticks, the moment is n + 1 behind and nothing counts as lost", () => {
  const server = new ScriptedServer(arena.game, welcomeWith({ snapshotRate: 5 }));
  for (let sequence = 1; sequence <= 50; sequence++) {
    server.wait(4 * tickMs);
    server.send(sequence, { tick: BigInt(4 * sequence) });
  }
  assert.ok(Math.abs(server.play.draw(server.nowMs)!.moment - 195) < 0.01, "the moment is off");
});

test("while loading, segments are acknowledged before the next tick's packet", () => {
  const server = new ScriptedServer();
  server.wait(0);
  server.send(1, { tick: 0n, stream: { received: 1n } });
  assert.equal(server.wait(0.7 * tickMs), undefined);
  server.say(2, { case: "walls", value: {} });
  assert.equal(server.wait(0)?.stream?.received, 2n);
});
