// Two players on the real island, each 150 ms from it. The tests are one visit, so they run in
// order. They wait for what they need and measure in ticks, so that a busy machine only slows them.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, before, test, type TestContext } from "node:test";
import * as island from "../../../client_sim/web/examples/island.ts";
import { along, onCarrier, rotated } from "../../../client_sim/web/geometry.ts";
import { readChange, type Frame, type Pose } from "../../../client_sim/web/index.ts";
import { drawn } from "../support/harbour.ts";
import { Islander, still, until } from "../support/islander.ts";
import { assertNear, distance } from "../support/near.ts";
import { Stage } from "../support/programs.mjs";

const tickRate = 30;
let stage: Stage;
let ann: Islander;
let bob: Islander;

before(async () => {
  stage = await Stage.create();
  const { players } = await stage.server({
    "island.start": "quay",
    "island.monster_share": 0,
    "island.saves": join(stage.folder, "saves"),
  }, "island-server");
  [ann, bob] = await Promise.all([Islander.join(players), Islander.join(players)]);
});

after(async () => {
  [ann, bob].forEach((player) => player?.client.close());
  await stage?.close();
});

function poseOf(frame: Frame, id: number): Pose | undefined {
  return frame.own?.id === id ? frame.own : drawn(frame, id);
}

function assertUnder(context: TestContext, what: string, metres: number, limit: number): void {
  context.diagnostic(`${what}: ${(100 * metres).toFixed(2)} cm`);
  assert.ok(metres >= 0 && metres < limit, `${what} is ${metres} m`);
}

/** A stall makes the server drop inputs, so single corrections may be large. */
function usualCorrection(player: Islander, frames: Frame[]): number {
  const sorted = player.corrections.slice(-frames.length).sort((a, b) => a - b);
  return sorted[Math.floor(sorted.length / 2)]!;
}

test("a player who walks into a standing one is never drawn inside them", async (context) => {
  await bob.watch(0.3);
  ann.move = { to: bob.client.own! };
  const [hers, his] = await Promise.all([ann.watch(1.5), bob.watch(1.5)]);
  const gaps = [...hers, ...his].map((frame) => (
    distance(poseOf(frame, ann.id), poseOf(frame, bob.id)) - 2 * island.bodyRadius
  ));
  assertUnder(context, "the least gap", Math.min(...gaps) + 1e-9, 0.05);
  assertUnder(context, "the usual correction", usualCorrection(ann, hers), 0.01);
  ann.move = still;
});

test("chat reaches a neighbour", async () => {
  ann.client.send(island.ChatSchema, { text: "Ahoy, Zoë" });
  const { text, speaker } = await until("Bob hears it", () => bob.chat[0]);
  assert.deepEqual([text, speaker], ["Ahoy, Zoë", BigInt(ann.id)]);
});

/** Shoots, and requires that the arrow is drawn at once and flies evenly through the match. */
async function checkArrow(context: TestContext, player: Islander, aim: number): Promise<void> {
  const { id, frame } = await player.shoot(aim);
  await player.watch(1);
  const frames = player.frames.slice(frame);
  assert.ok(drawn(frames[0]!, id), "the arrow is not in the first frame");
  const flight = frames.filter((each) => drawn(each, id));
  assert.ok(drawn(flight.at(-1)!, id)!.entity.id > 0, "the server's arrow was not matched");
  const { speed } = drawn(flight[0]!, id)!.entity.kind.flight!;
  // The last stretch is cut short by the arrow's range.
  const end = drawn(flight.at(-1)!, id);
  const moving = flight.filter((each) => distance(drawn(each, id), end) > 0.1);
  const jumps = moving.slice(1).map((each, i) => {
    const flown = { x: speed * (each.moment - moving[i]!.moment) / tickRate, y: 0 };
    return distance(drawn(each, id), along(drawn(moving[i]!, id)!, rotated(flown, aim)));
  });
  assertUnder(context, "the arrow's largest jump", Math.max(...jumps), 0.05);
  const isArrow = ({ entity }: Frame["others"][number]) => entity.kind.name === "arrow";
  assert.ok(frames.every(({ others }) => others.filter(isArrow).length <= 1), "it is drawn twice");
}

test("an arrow is drawn at once, and does not jump when the server's comes", async (context) => {
  const first = bob.frames.length;
  await checkArrow(context, ann, -Math.PI / 2);
  const seen = bob.frames.slice(first).flatMap(({ others }) => others);
  assert.ok(seen.some(({ entity }) => entity.kind.name === "arrow"), "Bob saw no arrow");
});

test("a dungeon has its own map, bounds and walls, and a door that opens", async (context) => {
  const outdoors = ann.client.space!;
  await ann.use("gate");
  await until("she is in", () => ann.client.space!.id !== 0);
  const { id, map, bounds } = ann.client.space!;
  assert.match(map, /dungeon/);
  assert.deepEqual([bounds.maxX, bounds.maxY, outdoors.bounds.maxX], [91, 91, 500]);
  const walls = [...ann.client.world!.walls.values()].filter(({ space }) => space === id);
  assert.ok(walls.length > 500, `it has ${walls.length} walls`);

  await ann.walkTo({ x: 39, y: 45.5 });
  ann.move = { x: -1, y: 0 };
  const frames = await ann.watch(0.8);
  assertNear(ann.client.own, 37.5, 45.5, 0.25);
  assertUnder(context, "the usual correction", usualCorrection(ann, frames), 0.01);
  await ann.use("door");
  await until("the door opens", () => ann.changes.some((change) => {
    const { oldValue, value } = readChange(island.open, change) ?? {};
    return oldValue === false && value === true;
  }));
  await ann.walkTo({ x: 31, y: 45.5 });
});

test("a monster's target is a reference to the player", async () => {
  const { entity } = await until("a monster chases her", () => ann.changes.find((change) => (
    readChange(island.target, change)?.value === ann.id
  )));
  assert.equal(entity.get(island.target), ann.id);
});

test("a request gets its reply after its entries, or a rejection", async () => {
  const { client } = ann;
  const chest = { entity: BigInt((await ann.nearest("chest")).id) };
  const loot = () => client.request(island.UseSchema, chest, { reply: island.ItemSchema });
  const slots = () => [...client.entities.get(ann.id)!.entries(island.inventory)];
  const coins = await loot();
  assert.deepEqual([coins.name, coins.count, slots()], ["coin", 16, [[0, coins]]]);
  await assert.rejects(loot(), { reason: "rejected", message: "The chest is empty." });

  await client.request(island.MoveItemSchema, { fromSlot: 0, toSlot: 39 });
  assert.deepEqual(slots(), [[39, coins]]);
  const told = ann.changes.flatMap((change) => readChange(island.inventory, change) ?? [])
    .map(({ key, oldValue, value }) => `${key} ${oldValue?.count} ${value?.count}`);
  assert.deepEqual(told.sort(), ["0 16 undefined", "0 undefined 16", "39 undefined 16"]);
});

test("chat does not leave the dungeon, and the exit leads back to the island", async () => {
  ann.client.send(island.ChatSchema, { text: "Anyone?" });
  await ann.walkTo({ x: 42, y: 45.5 });
  await ann.use("exit");
  await until("she is out", () => ann.client.space!.id === 0);
  assert.equal(ann.client.space!.bounds.maxX, 500);
  assert.deepEqual([ann.chat.length, bob.chat.length], [2, 1]);
  await until("Bob sees her", () => bob.client.entities.has(ann.id));
  assert.equal(bob.client.entities.get(ann.id)!.entries(island.inventory).size, 0);
  assert.equal(ann.client.entities.get(ann.id)!.entries(island.inventory).size, 1);
});

test("riders of a turning boat are drawn on their spots, on both screens", async (context) => {
  const boat = (await ann.nearest("boat")).id;
  await ann.use("boat");
  await bob.use("boat");
  await ann.client.request(island.SteerSchema, { on: true });
  await until("she has the helm", () => ann.client.vehicle?.id === boat);
  ann.move = { x: 1, y: 0.15 };
  await ann.watch(0.8);

  const [hers, his] = await Promise.all([ann.watch(1.5), bob.watch(1.5)]);
  const seats = [[ann.id, -2.25], [bob.id, 2.25]] as const;
  const errors = [...hers, ...his].flatMap((frame) => seats.map(([id, x]) => (
    distance(poseOf(frame, id), onCarrier({ x, y: 0, heading: 0 }, drawn(frame, boat)!))
  )));
  assertUnder(context, "the furthest from a spot", Math.max(...errors), 0.05);
  assertUnder(context, "the boat's usual correction", usualCorrection(ann, hers), 0.01);
  const sailed = distance(drawn(his[0]!, boat), drawn(his.at(-1)!, boat));
  assert.ok(sailed > island.boatSpeed / 2, `the boat went ${sailed} m`);
});

test("a passenger walks the moving deck as predicted, and shoots from it", async (context) => {
  bob.move = { x: 0, y: 1 };
  const frames = await bob.watch(0.8);
  assertUnder(context, "the usual correction", usualCorrection(bob, frames), 0.01);
  const boat = bob.client.own!.carrier!;
  assert.ok(distance(frames.at(-1)!.own, drawn(frames.at(-1)!, boat)) > 1.4, "he has not moved");
  bob.move = still;
  await checkArrow(context, bob, Math.PI / 2);
});
