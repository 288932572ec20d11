// The snapshot rules of docs/protocol.md, one packet at a time.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { flatRows } from "../../../client_sim/web/replica/rows.ts";
import { Track } from "../../../client_sim/web/replica/track.ts";
import { ScriptedServer, welcome, type Packet } from "../support/scripted_server.ts";

const health = (value: number) => [{ index: 0, number: BigInt(2 * value) }];

function enter(handle: number, id: number, value = 100): Packet {
  return { enters: [{ handle, entity: BigInt(id), keyframe: {}, properties: health(value) }] };
}

function change(handle: number, value: number): Packet {
  return { changes: [{ handle, properties: health(value) }] };
}

function healths(server: ScriptedServer): Record<number, unknown> {
  const entities = [...server.play.replica.entities.values()];
  return Object.fromEntries(entities.map(({ id, properties }) => [id, properties.get("health")]));
}

function orders<Item>(items: Item[]): Item[][] {
  return items.length === 0
    ? [[]]
    : items.flatMap((item, i) => orders(items.toSpliced(i, 1)).map((rest) => [item, ...rest]));
}

/** Delivers packets 1, 2, … in every order. Each must end alike, with enters and leaves paired. */
function assertEveryOrder(packets: Packet[], expected: Record<number, number>): void {
  for (const order of orders([...packets.entries()])) {
    const server = new ScriptedServer();
    order.forEach(([index, packet]) => server.send(index + 1, packet));
    const label = `in the order ${order.map(([index]) => index + 1)}`;
    assert.deepEqual(healths(server), expected, label);
    const present = new Set<string>();
    for (const [type, id = ""] of server.heard().map((notice) => notice.split(" "))) {
      assert.equal(present.delete(id), type === "leave", label);
      if (type === "enter") {
        present.add(id);
      }
    }
    assert.deepEqual([...present], Object.keys(expected), label);
  }
}

describe("in any order of arrival", () => {
  test("one that leaves and returns is there once, with its new health", () => {
    assertEveryOrder([enter(3, 7), change(3, 80), { leaves: [3] }, enter(3, 7, 35)], { 7: 35 });
  });

  test("so is one that returns under another handle", () => {
    assertEveryOrder([enter(3, 7), { leaves: [3] }, enter(4, 7, 35)], { 7: 35 });
  });

  test("nothing meant for a handle's old entity touches its new one", () => {
    const destroyed = { destroyed: [3] };
    assertEveryOrder([enter(3, 7), change(3, 1), destroyed, destroyed, enter(3, 8)], { 8: 100 });
  });

  test("a late enter does not undo a leave", () => {
    assertEveryOrder([enter(3, 7), enter(3, 7), { leaves: [3] }], {});
  });
});

describe("properties", () => {
  test("the newest win, 0 is a value, and a bare keyframe holds none back", () => {
    const server = new ScriptedServer();
    server.send(1, enter(0, 7, 20));
    server.send(4, { changes: [{ handle: 0, keyframe: { x: 64 } }] });
    server.send(3, change(0, 0));
    server.send(2, change(0, 10));
    assert.deepEqual(healths(server), { 7: 0 });
  });

  test("a change keeps those that it does not list, and an enter clears them", () => {
    const server = new ScriptedServer();
    const name = () => server.play.replica.entities.get(7)?.properties.get("name");
    const properties = [{ index: 1, data: Buffer.from("Zoë") }, { index: 9, number: 1n }];
    server.send(1, enter(0, 7));
    server.send(2, { changes: [{ handle: 0, properties }] });
    assert.deepEqual([name(), healths(server)], ["Zoë", { 7: 100 }]);
    server.send(3, enter(0, 7));
    assert.equal(name(), "");
  });
});

describe("acknowledgements", () => {
  test("a change that overtakes its enter is not acknowledged, though the rest is used", () => {
    const server = new ScriptedServer();
    server.send(2, { ...change(0, 5), ...enter(1, 8) } as Packet);
    server.send(3, {});
    assert.deepEqual([1, 2, 3].map((n) => server.acknowledged(n)), [false, false, true]);
    assert.deepEqual(healths(server), { 8: 100 });
  });

  test("a change for one that has since left is", () => {
    const server = new ScriptedServer();
    server.send(3, { leaves: [0] });
    server.send(2, change(0, 5));
    assert.ok(server.acknowledged(2));
  });

  test("a row is acknowledged only if its baseline is there", () => {
    const server = new ScriptedServer();
    const row = (age: number) => (
      { handleSteps: [0], ages: [age], offsets: [0], turns: [0, 0, 0] }
    );
    server.send(1, enter(0, 7));
    server.send(3, row(1));
    server.send(4, row(3));
    assert.deepEqual([3, 4].map((n) => server.acknowledged(n)), [false, true]);
  });
});

test("a reset forgets entities and walls, and ignores ticks from before it", () => {
  const server = new ScriptedServer();
  server.say(1, { case: "walls", value: { walls: [{ id: 1n, points: [0, 0, 1, 1] }] } });
  server.send(2, enter(0, 7));
  assert.equal(server.session.world?.walls.size, 1);
  server.say(4, welcome, { case: "ready", value: {} });
  server.send(3, enter(1, 8));
  server.send(5, { ...enter(0, 9), tick: 1n });
  assert.deepEqual(server.heard(), ["enter 7", "reset", "ready", "enter 9"]);
  assert.deepEqual(healths(server), { 9: 100 });
  assert.deepEqual([server.session.world?.walls.size, server.play.tick], [0, 1]);
});

test("a goodbye or a broken packet ends the session, with the cause", () => {
  const endingAfter = (packet: Packet) => {
    const server = new ScriptedServer();
    server.send(1, packet);
    return Object.values(server.session.ending ?? {}).join(": ");
  };
  assert.equal(endingAfter({ goodbye: { reason: 5, text: Buffer.from("bye") } }), "kicked: bye");
  assert.match(endingAfter({ goodbye: { reason: 99 as number } }), /^unknown: /);
  assert.match(endingAfter({ handleSteps: [1] }), /^bad_server: .*columns/);
  assert.match(endingAfter({ enters: [{ kind: 1 }] }), /^bad_server: .*kind 1/);
  const { session } = new ScriptedServer();
  session.receive({ sequence: 1, bytes: Uint8Array.of(0x12, 0x7f) }, 0);
  assert.match(session.ending?.text ?? "", /ServerPacket does not decode/);
});

describe("drawing", () => {
  const still = {
    tick: 10, x: 0, y: 0, vx: 0, vy: 0, heading: 0, jumps: 0,
    carrier: 0, fineHeading: 0, spin: 0, passable: false,
  };
  function trackOf(...keyframes: Partial<typeof still>[]) {
    const track = new Track();
    keyframes.forEach((keyframe) => track.add({ ...still, ...keyframe }));
    const at = (moment: number) => {
      const pose = track.placeAt(moment, 30)?.pose;
      return pose && [pose.x, pose.y];
    };
    return { track, at };
  }

  function rowOf(age: number, offset: number, turns: number[]) {
    return flatRows({ handleSteps: [0], ages: [age], offsets: [offset], turns }).rows[0]!;
  }

  test("the row in the protocol page's example", () => {
    const { track, at } = trackOf({ tick: 100, x: 640, y: -64, vx: 40, vy: -9, heading: 250 });
    assert.ok(track.addRow(rowOf(37, 6, [-8, 0, 10]), 106));
    assert.deepEqual(at(105), [685 / 64, -77 / 64]);
    assert.deepEqual(at(106), [693 / 64, -79.25 / 64]);
    assert.equal(track.placeAt(105, 30)?.pose.heading, 4 * Math.PI / 128);
  });

  test("a corner between two keyframes is kept, not cut", () => {
    const { at } = trackOf({ tick: 20, x: 384, y: 256, vy: 256 }, { vx: 256 });
    assert.deepEqual([9, 13, 16, 18].map(at), [undefined, [3, 0], [6, 0], [6, 2]]);
  });

  test("a gap is spread over four ticks, but a teleport is not", () => {
    assert.deepEqual([16, 18].map(trackOf({}, { tick: 20, x: 64 }).at), [[0, 0], [0.5, 0]]);
    const { at } = trackOf({}, { tick: 20, x: 64, jumps: 1 });
    assert.deepEqual([19.5, 20].map(at), [[0, 0], [1, 0]]);
  });

  test("a fine heading spins, turns to the next keyframe's, and is handed on to a row", () => {
    const first = { heading: 1, fineHeading: -56, spin: 100, carrier: 9, passable: true };
    const { track } = trackOf(first);
    const headingAt = (at: number) => (
      Math.round(track.placeAt(at, 30)!.pose.heading * 32_768 / Math.PI)
    );
    assert.deepEqual([10, 12.5, 500].map(headingAt), [200, 450, 3200]);
    assert.ok(track.addRow(rowOf(10, 0, [0, 0, 5]), 20));
    assert.deepEqual([16, 18, 20, 21].map(headingAt), [800, 1140, 1480, 1580]);
    assert.deepEqual([track.newest?.carrier, track.newest?.passable], [9, true]);
  });

  test("a line is followed for a second at most", () => {
    assert.deepEqual(trackOf({ vx: 256 }).at(500), [30, 0]);
  });

  test("an entity is drawn until the tick of its leave", () => {
    const server = new ScriptedServer();
    server.send(1, enter(0, 7));
    server.send(5, { leaves: [0] });
    const drawn = [100.5, 101, 104.5, 105].map((at) => Boolean(server.play.replica.sight(7, at)));
    assert.deepEqual(drawn, [false, true, true, false]);
  });
});
