// Bodies and shots among walls with heights, and the stock game's rule there.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  arena, distanceToWall3, overlapsWall, slide, walk,
  type Body, type Point3, type Wall, type World,
} from "../../../client_sim/web/index.ts";
import { dice } from "../support/dice.ts";
import { assertNear } from "../support/near.ts";
import {
  bodyAt, flatGap, person, prism, scatteredPrisms, span, worldWith,
} from "../support/prisms.ts";

const float = Math.fround;
const still = { x: 0, y: 0, z: 0 };

function stroll(walls: Wall[], from: Partial<Point3>, step: Partial<Point3>, steps = 1) {
  const world = worldWith(...walls);
  const take = (feet: Partial<Point3>) => walk(bodyAt(feet), { ...still, ...step }, person, world);
  let stride = take(from);
  for (let taken = 1; taken < steps; taken++) {
    stride = take(stride.feet);
  }
  return stride;
}

/** The body after each of some ticks of one input. */
function hold(world: World, from: Body, input: Partial<arena.Input>, ticks: number): Body[] {
  let body = from;
  return Array.from({ length: ticks }, () => (
    body = arena.game.predict!(body, { move: still, aim: 0, ...input }, world)
  ));
}

test("a body climbs stairs at full speed, and keeps to them going down", () => {
  const stairs = [1, 2, 3, 4, 5].map((stair) => span(0.4 * stair, 20, -Infinity, 0.4 * stair));
  for (const pace of [0.02, 0.2, 1]) {
    const up = stroll(stairs, { x: -1 }, { x: pace, z: -0.001 }, 4 / pace);
    assertNear(up.feet, 3, 0, 0.01);
    assert.deepEqual([up.feet.z, up.isGrounded], [2, true]);
    const down = stroll(stairs, up.feet, { x: -pace, z: -0.001 }, 4 / pace);
    assert.deepEqual([down.feet.z, down.isGrounded], [0, true]);
  }
});

test("a body slides along what it cannot step onto", () => {
  for (const walls of [
    [span(2, 9, -Infinity, 0.51)],
    [span(2, 9, 0, 0.3), span(2, 9, 0.3, 0.6), span(2, 9, 0.6, 0.9)],
    [span(2, 9, 0, 0.3), span(-9, 9, 2, 3)],
    [span(2, 9, 1.7, 3)],
    [prism([{ x: 2, y: -5 }, { x: 2, y: 5 }], -Infinity, 1, false)],
  ]) {
    const { feet } = stroll(walls, {}, { x: 0.2, y: 0.1 }, 20);
    assertNear(feet, 1.5, 2, 0.002);
    assert.equal(feet.z, 0);
  }
});

test("a body passes under a bridge, lands on it, stops under it and does not hang from it", () => {
  const bridge = [span(2, 4, 2, 2.5)];
  assert.deepEqual(stroll(bridge, {}, { x: 0.25 }, 24).feet, { x: 6, y: 0, z: 0 });
  assert.deepEqual(stroll(bridge, { x: 3, z: 500 }, { z: -1000 }),
    { feet: { x: 3, y: 0, z: 2.5 }, isGrounded: true, hitCeiling: false });
  assert.deepEqual(stroll(bridge, { x: 3 }, { z: 1000 }),
    { feet: { x: 3, y: 0, z: 2 - float(1.8) }, isGrounded: false, hitCeiling: true });
  assert.equal(stroll(bridge, { x: 1.5, z: 5 }, { z: -0.2 }, 30).feet.z, 0);
});

test("a body gets out of a wall that has closed on it", () => {
  assert.equal(stroll([span(-1, 1, -1, 0.25)], {}, {}).feet.z, 0.25);
  assert.deepEqual(stroll([span(-1, 1, -1, 9)], {}, { x: 2 }).feet, { x: 2, y: 0, z: 0 });
});

test("a walk follows its gait and the bounds, and goes nowhere on bad input", () => {
  const world = worldWith(span(1, 9, 0, 1));
  const feetAfter = (step: Partial<Point3>, gait = {}) => (
    walk(bodyAt({}), { ...still, ...step }, person, world, gait).feet
  );
  assert.deepEqual(feetAfter({ x: 2 }, { stepHeight: 1 }), { x: 2, y: 0, z: 1 });
  assert.equal(feetAfter({ z: -9 }, { ground: -Infinity }).z, -9);
  assert.equal(feetAfter({ x: -80 }).x, -50);
  assert.deepEqual(feetAfter({ x: -1, z: NaN }), still);
  assert.deepEqual(feetAfter({ x: -1 }, { stepHeight: Infinity }), still);
  assert.deepEqual(feetAfter({ x: -1 }, { ground: NaN }), still);
});

test("no random walk ends in a wall, or depends on the order of the walls", () => {
  let raised = 0;
  for (let seed = 1; seed <= 5; seed++) {
    const roll = dice(seed);
    const walls = scatteredPrisms(roll, 60);
    const [world, reversed] = [worldWith(...walls), worldWith(...walls.toReversed())];
    let [feet, goal, rise] = [{ x: 25, y: 0, z: 0 }, { x: 0, y: 0 }, 0];
    for (let tick = 0; tick < 600; tick++) {
      goal = tick % 60 === 0 ? { x: 40 * roll() - 20, y: 40 * roll() - 20 } : goal;
      const heading = Math.atan2(goal.y - feet.y, goal.x - feet.x);
      const pace = roll() < 0.05 ? 10 : roll() / 2;
      const step = { x: pace * Math.cos(heading), y: pace * Math.sin(heading), z: rise };
      const stride = walk(bodyAt(feet), step, person, world);
      assert.deepEqual(walk(bodyAt(feet), step, person, reversed), stride);
      feet = stride.feet;
      const isInside = walls.some((wall) => (
        feet.z < wall.top! && feet.z + 1.799 > wall.base! && flatGap(wall, feet) < 0.49
      ));
      assert.ok(!isInside, `seed ${seed}, tick ${tick}`);
      rise = stride.isGrounded ? (roll() < 0.1 ? 0.7 * roll() : 0) : rise - 0.03;
      raised += Number(stride.isGrounded && feet.z > 0);
    }
  }
  assert.ok(raised > 100, `it stood on a wall in only ${raised} ticks`);
});

test("standing on a top or reaching up to a base is no overlap", () => {
  const world = worldWith(span(2, 4, 2, 3));
  const places = [[3, 3], [3, 2.9], [3, 0], [3, 0.1], [1.5, 1], [1.4, 1]] as const;
  const shape = { radius: 0.5, height: 2 };
  assert.deepEqual(places.map(([x, z]) => overlapsWall(bodyAt({ x, z }), shape, world)),
    [false, true, false, true, true, false]);
});

test("a flat slide meets only the walls at height 0", () => {
  const walls = [span(1, 2, 0.1, 9), span(3, 4, -1, 0), span(5, 6, 0, 1)];
  assertNear(slide(bodyAt({}), { x: 9, y: 0 }, 0.5, worldWith(...walls)), 4.5, 0);
});

test("random rays and spheres stop where a march along them first touches a wall", () => {
  const roll = dice(5);
  const walls = scatteredPrisms(roll, 25);
  const world = worldWith(...walls);
  let stopped = 0;
  for (let ray = 0; ray < 400; ray++) {
    const from = { x: 30 * roll() - 15, y: 30 * roll() - 15, z: 6 * roll() };
    const aim = { heading: 7 * roll(), pitch: ray % 10 === 0 ? -Math.PI / 2 : roll() - 0.7 };
    const radius = ray % 3 === 0 ? 0 : roll() / 2;
    const gapAt = (flown: number) => {
      const run = flown * Math.cos(aim.pitch);
      const [x, y] = [from.x + run * Math.cos(aim.heading), from.y + run * Math.sin(aim.heading)];
      const z = from.z + flown * Math.sin(aim.pitch);
      return Math.min(...walls.map((wall) => (
        Math.hypot(flatGap(wall, { x, y }), Math.max(0, wall.base! - z, z - wall.top!)) - radius
      )));
    };
    let marched = 0;
    while (marched < 20 && gapAt(marched) > 1e-5) {
      marched += gapAt(marched);
    }
    const distance = distanceToWall3(bodyAt(from), aim, 20, world, radius);
    assert.ok(Math.abs(distance - Math.min(marched, 20)) < 0.01, `ray ${ray}: ${distance} m`);
    stopped += Number(distance < 20);
  }
  assert.ok(stopped > 80 && stopped < 320, `${stopped} were stopped`);
});

test("a jump rises 1.22 m, lasts 0.7 s, and cannot be repeated in the air", () => {
  const flight = hold(worldWith(), bodyAt({}), { jump: true }, 23);
  assert.equal(Math.max(...flight.map(({ z }) => z!)).toFixed(2), "1.22");
  const landing = flight.findIndex(({ rise }) => rise === 0);
  assert.ok(landing === 20 || landing === 21, `it landed in tick ${landing}`);
  assert.equal(flight[landing]!.z, 0);
});

test("a ceiling ends a jump", () => {
  const flight = hold(worldWith(span(-5, 5, 2, 3)), bodyAt({}), { jump: true }, 2);
  assert.equal(flight[0]!.z!.toFixed(3), "0.200");
  assert.ok(flight[1]!.z! < 0.2 && flight[1]!.rise! < 0, "it is not falling");
});

test("a crouched body is slow, cannot jump, and stays down until it has room", () => {
  const world = worldWith(span(1, 3, 1.5, 2));
  const move = { x: 1, y: 0 };
  assertNear(hold(world, bodyAt({}), { move }, 20).at(-1), 0.5, 0);
  const under = hold(world, bodyAt({}), { move, crouch: true, jump: true }, 20).at(-1)!;
  assertNear(under, 2, 0);
  assert.deepEqual([under.z, under.posture], [0, 1]);
  const postures = hold(world, under, { move }, 16).map(({ posture }) => posture);
  assert.equal(postures.join(""), "1111111111111110");
});

test("an input is long only if it uses height, and then a flat world refuses it", () => {
  const input = { move: { x: 1, y: 0 }, aim: 0 };
  assert.equal(arena.game.encodeInput({ ...input, pitch: 0, jump: false }).length, 16);
  const bytes = Buffer.from(arena.game.encodeInput({ ...input, pitch: 9, crouch: true }));
  assert.deepEqual([bytes.readFloatLE(16), bytes.readUInt32LE(20)], [float(Math.PI / 2), 2]);
  const flat = { ...worldWith(), hasHeight: false };
  assert.equal(hold(flat, bodyAt({}), { ...input, jump: true }, 1)[0]!.x, 0);
});

test("the longer events give a hitbox, a pitch and a height", () => {
  const read = (type: number, hex: string) => (
    arena.readEvent({ type, entity: 3, data: Buffer.from(hex, "hex") })
  );
  const verdict = "0500000000000000" + "0900000000000000" + "01000000" + "00000000";
  const flat = { type: "verdict", input: 5, target: 9, outcome: "hit", rewindMs: 0 };
  assert.deepEqual(read(1, verdict), flat);
  assert.deepEqual(read(1, `${verdict}0200000000000000`), { ...flat, hitbox: 2 });
  assert.deepEqual(read(2, "0000" + "6400" + "00e0"),
    { type: "tracer", shooter: 3, aim: 0, reach: 10, pitch: -Math.PI / 4 });
  assert.deepEqual(read(3, "00000000" + "00000000" + "0000803f" + "00000040"),
    { type: "explosion", x: 0, y: 0, radius: 1, z: 2 });
});
