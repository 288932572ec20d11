// The player's own projectiles, against a scripted server. An arrow flies 0.2 m in each frame.

import assert from "node:assert/strict";
import { test } from "node:test";
import { drawn, enter, Harbour, kinds } from "../support/harbour.ts";
import { assertNear, distance } from "../support/near.ts";

/** Fires from (10, 10) in the next input, and runs for that tick. */
function fire(harbour: Harbour, ...headings: number[]) {
  const shot = { input: 0n, frame: 0, ids: [] as number[] };
  harbour.onInput = (number) => {
    harbour.onInput = undefined;
    shot.input = BigInt(number);
    shot.frame = harbour.frames.length;
    shot.ids = headings.map((heading) => harbour.play.launch("arrow", heading));
  };
  harbour.run(1);
  return { ...shot, id: shot.ids[0]! };
}

function harbourWith(...enters: ReturnType<typeof enter>[]): Harbour {
  const harbour = new Harbour();
  harbour.run(4, { enters: [enter(7, kinds.player, 10, 10), ...enters] });
  return harbour;
}

function copy(id: number, input: bigint, y = 10, heading = 0) {
  const launch = { input, x: 10, y, heading };
  return { ...enter(id, kinds.arrow, 10, y, { velocityX: 256 }), launch };
}

test("it is drawn at once, and goes on under the copy's id with no jump", () => {
  const harbour = harbourWith();
  const { id, input, frame } = fire(harbour, 0);
  assertNear(drawn(harbour.frames[frame]!, id), 10.2, 10, 0.01);
  harbour.run(4);
  harbour.run(1, { enters: [copy(20, input, 10.25)] });
  harbour.run(12, { enters: [copy(20, input, 10.25)] });
  const flight = harbour.frames.slice(frame);
  for (const [i, each] of flight.slice(1).entries()) {
    assert.equal(each.others.length, 1);
    const stepM = distance(drawn(each, id), drawn(flight[i]!, id));
    assert.ok(Math.abs(stepM - 0.2) < 0.01, `it moved ${stepM} m in a frame`);
  }
  const last = drawn(harbour.frame, id)!;
  assert.deepEqual([last.entity.id, last.y.toFixed(2)], [20, "10.25"]);
  assert.deepEqual(harbour.run(3, { leaves: [20] }).flatMap(({ others }) => others), []);
});

test("a volley is matched by heading, and a copy with no prediction is an ordinary entity", () => {
  const harbour = harbourWith();
  const { ids, input } = fire(harbour, -0.2, 0.2);
  harbour.run(4, { enters: [copy(20, input, 10, 0.19), copy(21, input, 10, 6), copy(22, input)] });
  assert.deepEqual([...ids, 22].map((id) => drawn(harbour.frame, id)?.entity.id), [21, 20, 22]);
});

test("it stops at a wall, at its range, and at a hitbox", () => {
  const harbour = harbourWith(enter(2, kinds.boat, 10, 30, { heading: 64 }));
  const walls = [{ id: 1n, points: [5, 0, 5, 20] }];
  harbour.say(harbour.tick, { case: "walls", value: { walls } });
  const headings = [Math.PI, 0, Math.PI / 2];
  const { ids, input } = fire(harbour, ...headings);
  const enters = headings.map((heading, i) => copy(20 + i, input, 10, heading));
  harbour.run(32, { enters });
  assertNear(drawn(harbour.frame, ids[0]!), 5.25, 10);
  assertNear(drawn(harbour.frame, ids[1]!), 40, 10);
  assertNear(drawn(harbour.frame, ids[2]!), 10, 25.75);
});

test("it passes the shooter's carrier and riders, but not another passenger", () => {
  const harbour = new Harbour();
  harbour.own = () => ({ mount: { carrier: 2n, kind: kinds.boat, x: -2 } });
  harbour.run(4, { enters: [
    enter(2, kinds.boat, 12, 10),
    enter(3, kinds.player, 1.5, 0, { carrier: 7n }),
    enter(4, kinds.player, 2, 0, { carrier: 2n }),
  ] });
  const { id } = fire(harbour, 0);
  harbour.run(6);
  assertNear(drawn(harbour.frame, id), 13.25, 10);
});

test("stopped by a body, it ends with the copy, or goes on if the copy does", () => {
  for (const hits of [true, false]) {
    const harbour = harbourWith(enter(3, kinds.player, 14, 10));
    const { id, input } = fire(harbour, 0);
    harbour.run(4);
    harbour.run(4, { enters: [copy(20, input)] });
    assertNear(drawn(harbour.frame, id), 13.25, 10);
    const end = { ...enter(20, 0, 13.25, 10), destroyed: true };
    const frames = harbour.run(8, hits ? { changes: [end] } : {});
    if (hits) {
      assert.ok(frames.every(({ others }) => others.length === 1), "it is still drawn");
    } else {
      assert.ok(drawn(harbour.frame, id)!.x > 17, "it is still stopped");
    }
  }
});

test("with no copy, it lasts a round trip and a quarter of a second past its input", () => {
  const harbour = harbourWith();
  const { id, input } = fire(harbour, 0);
  harbour.run(Number(input) - harbour.tick + 7);
  assert.ok(drawn(harbour.frame, id), "it went too soon");
  harbour.run(1);
  assert.deepEqual(harbour.frame.others, []);
});

test("it does not follow the player into another space", () => {
  const harbour = harbourWith();
  fire(harbour, 0);
  harbour.own = () => ({ x: 10, y: 10, space: 4, jumps: 1 });
  assert.deepEqual(harbour.run(1)[0]?.others, []);
});

test("at most 256 fly at once, and a launch that makes no sense throws", () => {
  const harbour = harbourWith();
  fire(harbour, ...Array<number>(300).fill(0));
  assert.equal(harbour.frame.others.length, 256);
  assert.throws(() => harbour.play.launch("arrow", 0), /only inside input/);
  assert.throws(() => fire(harbour, NaN), /cannot be NaN/);
  harbour.onInput = () => harbour.play.launch("boat", 0);
  assert.throws(() => harbour.run(1), /no kind "boat" with a flight/);
});
