// The section "Height" of docs/protocol.md, against a scripted server.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  arena, eyeOf, hitboxCentre, rotationOf, type Point3, type Pose,
} from "../../../client_sim/web/index.ts";
import { rowsWithHeight } from "../../../client_sim/web/replica/rows.ts";
import { eventsInRuns } from "../../../client_sim/web/session/event_runs.ts";
import { drawn, enter, Harbour, kinds } from "../support/harbour.ts";
import { assertNear } from "../support/near.ts";
import { ScriptedServer, welcomeWith, type Message } from "../support/scripted_server.ts";

const quarterTurn = Math.PI / 2;
const plane = 4;
const head = (z: number) => ({ name: "head", numbers: [0, 0, z, 0, 0, 0, 1, 0, 0, 0, 0.25] });
const welcome = welcomeWith({ hasHeight: true, kinds: [
  {
    name: "player", solidRadius: 0.5, height: 2, eyeHeight: 1.5, hitboxes3: [head(1.5)],
    postures: [{ name: "crouched", eyeHeight: 0.75, hitboxes3: [head(0.75)] }],
  },
  { name: "boat", deck: [-3, -1, 3, 1] },
  { name: "arrow", flight: { speed: 20, range: 30, radius: 0.25 } },
  { name: "flag" },
  { name: "plane", tumbles: true, hitboxes3: [head(1)] },
] });

/** One box, from x = 12 to 14 and from y = 8 to 12. */
function box(heights: { base?: number; top?: number }): Message {
  const table = (...values: number[]) => {
    const [first = 0, second = 0] = new Int32Array(Float32Array.from(values).buffer);
    return [first, second - 2 * first];
  };
  const shapes = [{ solid: true, steps: [1, 0, 0, 1, -1, 0], ...heights }];
  const columns = { added: [1n, 1n], places: [0], shapeIndices: [0] };
  return { case: "wallBatch", value: { xs: table(12, 14), ys: table(8, 12), shapes, ...columns } };
}

function assertClose(actual: number | undefined, expected: number, limit = 1e-4): void {
  assert.ok(Math.abs(actual! - expected) < limit, `${actual} is not ${expected}`);
}

function assertAt(actual: Pose | Point3 | undefined, x: number, y: number, z: number): void {
  assertNear(actual, x, y, 1e-3);
  assertClose(actual?.z, z, 1e-3);
}

test("the runs of events in the protocol page's example, whole and cut short", () => {
  const runs = Buffer.from("020701056180016201080000", "hex");
  assert.deepEqual(eventsInRuns(runs).map(({ type, entity, data }) => [type, entity, [...data]]),
    [[7, 5n, [0x61]], [7, 128n, [0x62]], [8, 0n, []]]);
  for (const length of [1, 2, 3, 4, 5, 6, 7, 9, 10, 11]) {
    assert.throws(() => eventsInRuns(runs.subarray(0, length)), /cut short/);
  }
});

describe("keyframes", () => {
  type Keyframe = Parameters<typeof enter>[4];
  const jump = { z: 64, velocityZ: 256, fall: 2048 };

  /** Entity 3 has keyframes at ticks 101 and 111. */
  function pathOf(kind: number, first: Keyframe, second?: Keyframe) {
    const server = new ScriptedServer(arena.game, welcome);
    server.send(1, { enters: [enter(3, kind, 0, 0, first)] });
    server.send(11, { changes: second ? [{ handle: 3, keyframe: second }] : [] });
    return { server, at: (ticks: number) => server.play.replica.sight(3, 101 + ticks)!.pose };
  }

  test("one keyframe gives a whole parabola", () => {
    const { at } = pathOf(kinds.player, jump);
    assert.deepEqual([0, 4, 8, 16].map((ticks) => at(ticks).z), [1, 1.75, 2, 1]);
  });

  test("the row in the protocol page's example", () => {
    const lift = { z: 19, velocityZ: 0, fall: 0, pitch: 0, posture: 0, roll: 0 };
    assert.deepEqual(rowsWithHeight(Buffer.from("5667ca28", "hex")).rows, [
      { handle: 3, age: 0, ticks: 5, x: -1, y: 0, vx: 4, vy: 0, heading: 0, lift, fineHeading: 0 },
    ]);
  });

  test("a row adds its values to where the baseline leads, rounding down", () => {
    const { server } = pathOf(kinds.player, { z: 5, velocityZ: -3, fall: 100, pitch: 7, roll: 1 });
    // It adds 2 to z, -9 to the pitch, 1 to the posture and 4 to the fine heading.
    server.send(12, { rows3: Buffer.from("5240c741299c", "hex") });
    const { lift, fineHeading } = server.play.replica.entities.get(3)!.track.newest!;
    assert.deepEqual(lift, { z: -1, velocityZ: -20, fall: 100, pitch: -2, posture: 1, roll: 1 });
    assert.equal(fineHeading, 4);
    assert.ok(server.acknowledged(12), "it was not acknowledged");
  });

  test("a row that stops a body in height ends its fall", () => {
    const { server } = pathOf(kinds.player, jump);
    // It adds 96 to the velocity in z, which had fallen to -96.
    server.send(12, { rows3: Buffer.from("52403df800", "hex") });
    const { lift } = server.play.replica.entities.get(3)!.track.newest!;
    assert.deepEqual([lift?.velocityZ, lift?.fall], [0, 0]);
  });

  test("each row has its own values, and a packet that lacks some is not acknowledged", () => {
    // The second row adds 5 to the roll of handle 4.
    const whole = Buffer.from("5240cf8a24022d00", "hex");
    const overlong = Buffer.from("0000000000ffffffffffff", "hex");
    for (const rows3 of [whole, whole.subarray(0, -1), overlong]) {
      const isWhole = rows3 === whole;
      const { server } = pathOf(kinds.player, {});
      server.send(2, { tick: 101n, enters: [enter(4, kinds.player, 0, 0)] });
      server.send(12, { rows3 });
      assert.equal(server.acknowledged(12), isWhole);
      const { lift } = server.play.replica.entities.get(4)!.track.newest!;
      assert.deepEqual([lift?.z, lift?.roll], [0, isWhole ? 5 : 0]);
    }
  });

  test("a stair is taken in the last tick, with the first keyframe's posture", () => {
    const { at } = pathOf(kinds.player, { posture: 1 }, { z: 32, pitch: 128 });
    assert.deepEqual([5, 9, 9.5, 10].map((ticks) => at(ticks).z), [0, 0, 0.25, 0.5]);
    assert.deepEqual([at(9.5).posture, at(10).posture], [1, 0]);
    assertClose(at(8).pitch, quarterTurn / 4);
  });

  test("a landing whose keyframe was lost is found where the curves cross", () => {
    const { at } = pathOf(kinds.player, { z: 64, fall: 8192 }, {});
    assert.deepEqual([2, 4, 5, 9].map((ticks) => at(ticks).z), [0.75, 0, 0, 0]);
  });

  test("a kind that tumbles goes over the top of a loop by the shortest way", () => {
    const { server, at } = pathOf(plane, { pitch: 224 }, { heading: 128, pitch: 224, roll: 512 });
    assertClose(at(8).pitch, quarterTurn);
    assertAt(hitboxCentre(server.session.world!.kinds[plane]!, at(8), "head"), -1, 0, 0);
  });

  test("any other kind stays upright, and has the eye and hitboxes of its posture", () => {
    const { server, at } = pathOf(kinds.player, { z: 128, pitch: 200, posture: 1 });
    const kind = server.session.world!.kinds[kinds.player]!;
    assertClose(rotationOf(kind, at(0)).w, 1);
    assertAt(hitboxCentre(kind, at(0), "head"), 0, 0, 2.75);
    assertAt(eyeOf(kind, at(0)), 0, 0, 2.75);
    assertAt(eyeOf(kind, { ...at(0), posture: 9 }), 0, 0, 3.5);
  });
});

describe("prediction", () => {
  const east = { move: { x: 1, y: 0 }, aim: 0 };

  /** The player after one more input, where the server says that it stands as `own` does. */
  function after(own: object, input: Partial<arena.Input>, ...enters: ReturnType<typeof enter>[]) {
    const harbour = new Harbour(welcome);
    harbour.own = () => ({ x: 10, y: 10, ...own });
    harbour.run(8, { enters });
    return harbour.play.bodyAfter({ ...east, ...input }, harbour.nowMs)!;
  }

  test("the rule starts from all that the server reports", () => {
    const server = new ScriptedServer({ ...arena.game, predict: (body) => body }, welcome);
    const own = { z: 3, rise: -2, pitch: 0.5, roll: 0.25, posture: 1 };
    server.send(1, { own: { entity: 7n, ...own } });
    server.wait(200);
    const { z, rise, pitch, roll, posture } = server.play.prediction.body!;
    assert.deepEqual({ z, rise, pitch, roll, posture }, own);
  });

  test("an input that leads to a posture that the kind lacks is refused", () => {
    assertAt(after({}, { crouch: true }), 10.15, 10, 0);
    assertAt(after({ kind: kinds.flag }, { crouch: true }), 10, 10, 0);
  });

  test("a solid body blocks only one that is level with it", () => {
    const beside = (z: number) => enter(3, kinds.player, 11.125, 10, { z: 64 * z });
    assertAt(after({}, {}, beside(1.5)), 10.105, 10, 0);
    assertAt(after({}, {}, beside(2)), 10.3, 10, 0);
  });

  test("a rider jumps from its carrier, unless that has no deck", () => {
    for (const [kind, z] of [[kinds.boat, 5.325], [kinds.flag, 5]] as const) {
      const own = { z: 5, mount: { carrier: 2n, kind } };
      assertClose(after(own, { jump: true }, enter(2, kind, 10, 10, { z: 5 * 64 })).z, z);
    }
  });

  test("another rider is drawn above its carrier, however that is tilted", () => {
    const harbour = new Harbour(welcome);
    harbour.run(8, { enters: [
      enter(2, plane, 20, 20, { z: 640, pitch: 100, roll: 100 }),
      enter(3, kinds.player, 1, 0, { z: 64, carrier: 2n }),
    ] });
    assertAt(drawn(harbour.frame, 3), 21, 20, 11);
  });

  test("a correction in height is measured, and drawn gradually", () => {
    const harbour = new Harbour(welcome);
    harbour.say(100, box({ top: 4 }));
    harbour.own = () => ({ x: 13, y: 10, z: 4 });
    harbour.run(8);
    harbour.say(harbour.tick + 1, box({ top: 3 }));
    harbour.tick++;
    harbour.own = () => ({ x: 13, y: 10, z: 3 });
    const [first] = harbour.run(1);
    assertClose(harbour.play.prediction.correctionM, 1);
    assert.ok(first!.own!.z! > 3.8, `it dropped to ${first!.own!.z} at once`);
    assertClose(harbour.run(20).at(-1)!.own!.z, 3, 1e-3);
  });
});

describe("projectiles", () => {
  /** Where an arrow from the eye at (10, 10, 1.5) is after a quarter of a second, or 5 m. */
  function shoot(pitch: number, wall?: Message, ...enters: ReturnType<typeof enter>[]) {
    const harbour = new Harbour(welcome);
    harbour.say(100, ...wall ? [wall] : []);
    harbour.run(8, { enters });
    let id = 0;
    harbour.onInput = () => id ||= harbour.play.launch("arrow", 0, pitch);
    return harbour.run(7).flatMap((frame) => drawn(frame, id) ?? [])[24];
  }

  test("one flies along its pitch, and ends at the ground", () => {
    assertAt(shoot(Math.asin(0.6)), 14, 10, 4.5);
    assertAt(shoot(-Math.asin(0.6)), 12, 10, 0);
    assert.throws(() => shoot(NaN), /pitch cannot be NaN/);
  });

  test("it passes over and under walls, and stops at a side or an underside", () => {
    assertAt(shoot(0, box({ top: 1 })), 15, 10, 1.5);
    assertAt(shoot(0, box({ base: 2 })), 15, 10, 1.5);
    assertAt(shoot(0, box({ base: 1, top: 2 })), 11.75, 10, 1.5);
    assertAt(shoot(Math.PI / 4, box({ base: 4.75 })), 13, 10, 4.5);
  });

  test("it meets a standing body's head, and passes over a crouched one's", () => {
    assertAt(shoot(0, undefined, enter(3, kinds.player, 14, 10)), 13.5, 10, 1.5);
    assertAt(shoot(0, undefined, enter(3, kinds.player, 14, 10, { posture: 1 })), 15, 10, 1.5);
  });
});

test("heights that make no sense are errors", () => {
  const endingOf = (greeting: Message, ...messages: Message[]) => {
    const server = new ScriptedServer(arena.game, greeting);
    server.say(1, ...messages);
    return server.session.ending?.text ?? "";
  };
  const withKind = (kind: object) => welcomeWith({ hasHeight: true, kinds: [kind] });
  assert.match(endingOf(welcome, box({ base: 2, top: 2 })), /base that is not below its top/);
  assert.match(endingOf(welcome, box({ top: NaN })), /base that is not below its top/);
  assert.match(endingOf(withKind({ hitboxes3: [{ numbers: [1] }] })), /11 finite numbers/);
  assert.match(endingOf(withKind({ postures: [{ eyeHeight: NaN }] })), /eye height/);
  assert.match(endingOf(withKind({ height: -1 })), /negative or not finite/);
  const server = new ScriptedServer(arena.game, welcome);
  server.send(1, { own: { entity: 7n, rise: NaN } });
  assert.match(server.session.ending?.text ?? "", /pose is not finite/);
});

test("a flat game's poses and walls have no heights, but its rule is given a posture", () => {
  const harbour = new Harbour();
  harbour.say(100, box({}));
  harbour.run(8, { enters: [enter(3, kinds.player, 20, 20)] });
  const { own, others } = harbour.frame;
  const [wall] = harbour.session.world!.walls.values();
  const keys = [own, others[0], wall].flatMap((each) => Object.keys(each!));
  assert.deepEqual(keys.filter((key) => /^(z|rise|pitch|roll|posture|base|top)$/.test(key)), []);
  harbour.own = () => ({ x: 10, y: 10, posture: 2 });
  assert.equal(harbour.run(1)[0]!.own!.posture, 2);
});
