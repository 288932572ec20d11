// Spaces, riders, vehicles and solid bodies, against a scripted server.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { onCarrier } from "../../../client_sim/web/geometry.ts";
import type { Frame, Point } from "../../../client_sim/web/index.ts";
import { drawn, enter, Harbour, kinds } from "../support/harbour.ts";
import { assertNear, distance } from "../support/near.ts";

const east = { move: { x: 1, y: 0 }, aim: 0 };
const mount = (x: number, y: number) => ({ carrier: 2n, kind: kinds.boat, x, y });
const spot = (frame: Frame, x: number, y: number) => (
  onCarrier({ x, y, heading: 0 }, drawn(frame, 2)!)
);

function longestStep(frames: Frame[], find: (frame: Frame) => Point | undefined): number {
  return Math.max(...frames.slice(1).map((frame, i) => distance(find(frame), find(frames[i]!))));
}

test("a space's bounds hold the prediction, and the last four spaces are kept", () => {
  const harbour = new Harbour();
  const { prediction } = harbour.play;
  harbour.input = east;
  for (let id = 1; id <= 5; id++) {
    const map = Buffer.from(`cave ${id}`);
    harbour.say(id, { case: "space", value: { id, map, bounds: [0, 0, 10.5, 20] } });
  }
  assert.equal(prediction.space.map, "harbour");
  harbour.own = () => ({ x: 10, y: 10, space: 2 });
  harbour.run(10);
  assert.deepEqual([prediction.space.map, prediction.body?.x], ["cave 2", 10.5]);
  harbour.own = () => ({ x: 10, y: 10, space: 1 });
  harbour.run(1);
  assert.ok(prediction.space.map === "harbour" && prediction.body!.x > 11, "space 1 is kept");
});

describe("riders", () => {
  const boat = enter(2, kinds.boat, 20, 20, { velocityX: 128, spin: 500 });

  test("they stay on a turning carrier, also when stacked and after it has left", () => {
    const harbour = new Harbour();
    const rider = enter(3, kinds.player, 2, 1, { carrier: 2n, heading: 64 });
    harbour.run(4, { enters: [boat, rider, enter(4, kinds.flag, 1, 0, { carrier: 3n })] });
    const frames = [...harbour.run(8), ...harbour.run(1, { leaves: [2] })];
    for (const frame of frames) {
      assert.ok(distance(drawn(frame, 3), spot(frame, 2, 1)) < 1e-9, "the rider is off");
      assert.ok(distance(drawn(frame, 4), spot(frame, 2, 2)) < 1e-9, "its flag is off");
    }
    assert.equal(harbour.play.replica.entities.get(4)?.carrier, 3);
    harbour.run(3);
    assert.deepEqual(harbour.frame.others, []);
  });

  test("a stack 16 deep is drawn, and a ring is not", () => {
    const harbour = new Harbour();
    const on = (id: number, carrier: number) => (
      enter(id, kinds.flag, 1, 0, { carrier: BigInt(carrier) })
    );
    const stack = Array.from({ length: 17 }, (_, i) => on(10 + i, i && 9 + i));
    harbour.run(4, { enters: [on(2, 3), on(3, 2), on(4, 4), ...stack] });
    assert.deepEqual(harbour.frame.others.map(({ x }) => x), stack.map((_, i) => i + 1));
  });

  test("a flag is drawn on the player as predicted", () => {
    const harbour = new Harbour();
    harbour.input = east;
    harbour.own = (tick) => ({ x: 0.3 * (tick - 100), y: 10 });
    const flag = enter(4, kinds.flag, 0, 1, { carrier: 7n });
    harbour.run(4, { enters: [enter(7, kinds.player, 0, 10), flag] });
    harbour.run(10).forEach((frame) => assertNear(drawn(frame, 4), frame.own!.x, 11));
  });

  test("the player stands still on the carrier as that is drawn", () => {
    const harbour = new Harbour();
    harbour.own = () => ({ x: 50, y: 50, mount: mount(2, 1) });
    harbour.run(1);
    assertNear(harbour.frame.own, 50, 50);
    harbour.run(4, { enters: [boat] });
    for (const frame of harbour.run(10)) {
      assert.ok(distance(frame.own, spot(frame, 2, 1)) < 1e-4, "the player is off");
      assert.equal(frame.own?.carrier, 2);
    }
  });

  test("a step is turned into the deck's coordinates, meets no wall, and stays on deck", () => {
    const harbour = new Harbour();
    harbour.say(1, { case: "walls", value: { walls: [{ id: 1n, points: [20, 0, 20, 40] }] } });
    harbour.input = east;
    harbour.own = () => ({ mount: mount(2, 0.2) });
    harbour.run(10, { enters: [enter(2, kinds.boat, 19.5, 20, { heading: 64 })] });
    assertNear(harbour.play.prediction.body, 20.5, 22);
    assertNear(harbour.frame.own, 20.5, 22, 0.3);
    assert.ok(Math.abs(harbour.frame.own!.heading) < 1e-3, "the heading is not the aim");

    // Put beyond the bow, it can still walk across, but no further out.
    harbour.own = () => ({ mount: mount(5, 0) });
    harbour.input = { move: { x: 0.8, y: 0.6 }, aim: 0 };
    harbour.run(10);
    assert.ok(harbour.play.prediction.body!.x > 20, "it has not walked");
    assertNear(harbour.play.prediction.body, harbour.play.prediction.body!.x, 25);
  });

  test("boarding and stepping off are blended, but a teleport is not", () => {
    const harbour = new Harbour();
    const ashore = (tick: number) => ({ x: 20 + (tick - 101) / 2, y: 20 });
    const shore = ashore(106);
    harbour.own = () => shore;
    harbour.run(4, { enters: [enter(2, kinds.boat, 20, 20, { velocityX: 128 })] });
    const frames = harbour.run(1);
    harbour.own = (tick) => ({ ...ashore(tick), mount: mount(0, 0) });
    frames.push(...harbour.run(12));
    assert.ok(distance(harbour.frame.own, drawn(harbour.frame, 2)) < 0.01, "it is not aboard");
    harbour.own = () => ashore(118);
    frames.push(...harbour.run(12));
    assert.ok(longestStep(frames, ({ own }) => own) < 0.2, "the player jumps");
    harbour.own = () => ({ x: 80, y: 80, jumps: 1, mount: { ...mount(0, 0), carrier: 9n } });
    assertNear(harbour.run(1)[0]?.own, 80, 80);
  });
});

test("a vehicle is predicted by its own rule, carries its riders, and is handed back", () => {
  const harbour = new Harbour();
  const { prediction } = harbour.play;
  const aboard = { mount: mount(-2, 0) };
  const sailing = (tick: number) => ({ x: 20 + (tick - 101) / 2, y: 20 });
  harbour.input = { move: { x: 0, y: 0 }, aim: 0 };
  harbour.own = () => aboard;
  const passenger = enter(3, kinds.player, 2, 1, { carrier: 2n });
  harbour.run(4, { enters: [enter(2, kinds.boat, 20, 20, { velocityX: 128 }), passenger] });
  const frames = harbour.run(2);

  harbour.own = (tick) => ({ ...aboard, vehicle: { entity: 2n, ...sailing(tick) } });
  harbour.input = east;
  frames.push(...harbour.run(14));
  assert.deepEqual([prediction.vehicle?.kind?.name, prediction.correctionM], ["boat", 0]);
  assert.ok(drawn(harbour.frame, 2)!.x > sailing(harbour.tick + 4).x, "the boat is not ahead");
  assertNear(prediction.body, prediction.vehicle!.x - 2, 20);
  assertNear(harbour.play.bodyAfter(east, harbour.nowMs), prediction.vehicle!.x - 1.5, 20);
  const onDeck = { ...drawn(harbour.frame, 3)!, z: 0 };
  assertNear(harbour.play.lineTo(onDeck, east, harbour.nowMs), 4, 1);

  harbour.own = () => aboard;
  harbour.input = { move: { x: 0, y: 0 }, aim: 0 };
  const { x, y } = sailing(harbour.tick + 1);
  frames.push(...harbour.run(14, { changes: [enter(2, 0, x, y, { velocityX: 128 })] }));
  assert.equal(prediction.vehicle, undefined);
  assertNear(drawn(harbour.frame, 2), sailing(harbour.frame.moment).x, 20, 0.01);
  assert.ok(longestStep(frames, (frame) => drawn(frame, 2)) < 0.45, "the boat jumps");
  for (const frame of frames) {
    assert.ok(distance(drawn(frame, 3), spot(frame, 2, 1)) < 1e-9, "the passenger is off");
  }
  for (const frame of frames.slice(0, 80)) {
    assert.ok(distance(frame.own, spot(frame, -2, 0)) < 1e-4, "the driver is off");
  }
});

describe("solid bodies", () => {
  function walkInto(other: ReturnType<typeof enter>, passable = false) {
    const harbour = new Harbour();
    harbour.input = east;
    harbour.own = () => ({ x: 10, y: 10, passable });
    harbour.run(12, { enters: [other, enter(7, kinds.player, 10, 10)] });
    return harbour.play.prediction.body!;
  }

  test("one stops a step, or turns it aside", () => {
    assertNear(walkInto(enter(3, kinds.player, 11.5, 10)), 10.48, 10);
    const aside = walkInto(enter(3, kinds.player, 11.5, 10.5));
    assert.ok(aside.y < 9.8 && distance(aside, { x: 11.5, y: 10.5 }) > 1.0199, "it went through");
  });

  test("one that is coming counts where it will be", () => {
    // The player meets it in input 115, which was made when it was drawn at about 12.1.
    assertNear(walkInto(enter(3, kinds.player, 12.5, 10, { velocityX: -16 })), 11.625 - 1.02, 10);
  });

  test("one that is passable, not solid or on another footing does not", () => {
    for (const body of [
      walkInto(enter(3, kinds.player, 11.5, 10), true),
      walkInto(enter(3, kinds.player, 11.5, 10, { passable: true })),
      walkInto(enter(3, kinds.player, 11.5, 10, { carrier: 2n })),
      walkInto(enter(3, kinds.flag, 11.5, 10)),
    ]) {
      assert.ok(body.x > 11.4 && body.y === 10, `it stopped at ${body.x}`);
    }
  });

  test("one on the same deck does", () => {
    const harbour = new Harbour();
    harbour.input = east;
    harbour.own = () => ({ mount: mount(0, 0) });
    const other = enter(3, kinds.player, 1.5, 0, { carrier: 2n });
    harbour.run(12, { enters: [enter(2, kinds.boat, 20, 20), other] });
    assertNear(harbour.play.prediction.body, 20.48, 20);
  });

  test("the player is drawn outside one that walks at them, unless they really overlap", () => {
    const harbour = new Harbour();
    harbour.input = east;
    harbour.run(4, { enters: [enter(3, kinds.player, 14, 10.25, { velocityX: -77 })] });
    const gaps = harbour.run(15).filter((frame) => drawn(frame, 3)!.x > 11)
      .map((frame) => distance(frame.own, drawn(frame, 3)));
    assert.ok(Math.abs(Math.min(...gaps) - 1) < 1e-9, `the least gap was ${Math.min(...gaps)}`);

    const crowded = new Harbour();
    crowded.run(15, { enters: [enter(3, kinds.player, 10.25, 10)] });
    assertNear(crowded.frame.own, 10, 10);
  });
});
