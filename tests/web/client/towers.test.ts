// The library in Node against the real server, with `arena.height` on the towers map.

import assert from "node:assert/strict";
import { after, afterEach, before, test } from "node:test";
import {
  arena, Client, hitboxCentre, hitboxesOf, joinAsGuest, udp, type Body, type Point,
} from "../../../client_sim/web/node.ts";
import { dice } from "../support/dice.ts";
import { eventually, Stage } from "../support/programs.mjs";
import { start, towersServer } from "../support/towers.mjs";

const standing: arena.Input = { move: { x: 0, y: 0 }, aim: 0 };
const clients: Client<arena.Input>[] = [];
let stage: Stage;
let players: string;

before(async () => {
  stage = await Stage.create();
  ({ players } = await towersServer(stage, { "arena.damage": false }));
});
afterEach(() => Promise.all(clients.splice(0).map((client) => {
  client.close();
  return client.ended;
})));
after(() => stage?.close());

type Script = (own: Body, client: Client<arena.Input>, number: number) => arena.Input;

async function play(input: Script) {
  const events: arena.Event[] = [];
  const client: Client<arena.Input> = new Client({
    token: (await joinAsGuest(players)).token,
    transport: udp(),
    game: arena.game,
    input: (number) => client.own ? input(client.own, client, number) : standing,
    onNotice(notice) {
      const event = notice.type === "event" && arena.readEvent(notice.event);
      events.push(...event ? [event] : []);
    },
  });
  clients.push(client);
  await eventually(() => assert.ok(client.own, "the client is not in play"));
  return { client, events };
}

function towards(goal: Point, own: Body): arena.Input {
  return { move: { x: 2 * (goal.x - own.x), y: 2 * (goal.y - own.y) }, aim: 0 };
}

test("prediction climbs, jumps, crouches and falls exactly as the server does", async () => {
  const roll = dice(2);
  const corrections: number[] = [];
  const seen = new Set<string>();
  // Along the stairs, into the parapet beside the roof's door, and off the side of the stairs.
  const goals = [{ x: 77, y: 62.5 }, { x: 76, y: 65 }, { x: 76, y: 62 }, { x: 72, y: 61 },
    { x: 72, y: 57 }, { x: 70, y: 59.6 }];
  let crouch = false;
  await play((own, client) => {
    corrections.push(client.correctionM);
    const isOnRoof = own.z === 6;
    seen.add(own.posture === 1 ? "crouched" : isOnRoof ? "roof" : "other");
    seen.add(own.rise! > 0 ? "jumping" : own.rise! < -10 ? "falling" : "other");
    if (goals[0] && Math.hypot(goals[0].x - own.x, goals[0].y - own.y) < 0.3) {
      goals.shift();
    }
    crouch = roll() < (crouch ? 0.8 : 0.03);
    const { x, y } = towards(goals[0] ?? own, own).move;
    const move = { x: x + roll() - 0.5, y: y + roll() - 0.5 };
    return { move, aim: roll(), pitch: roll(), crouch, jump: own.x < 70 && roll() < 0.05 };
  });
  await eventually(() => assert.deepEqual(goals, []));
  assert.deepEqual([...seen].sort(), ["crouched", "falling", "jumping", "other", "roof"]);
  // On a busy machine an input may come too late, which the server corrects by a whole step.
  const wrong = corrections.filter((metres) => metres > 0);
  assert.ok(wrong.length < corrections.length / 10, `it was corrected by ${wrong}`);
});

test("a client sees another's jump, pitch and crouch", async () => {
  let input: arena.Input = { ...standing, jump: true, pitch: 0.5 };
  const watcher = await play(() => standing);
  const other = await play(() => input);
  const heights: number[] = [];
  const look = () => (
    watcher.client.draw()!.others.find(({ entity }) => entity.id === other.client.own!.id)!
  );
  await eventually(() => {
    heights.push(look().z!);
    assert.ok(heights.length > 30 && Math.max(...heights) > 1.15, "it has not seen a whole jump");
  });
  input = { ...standing, crouch: true, pitch: 0.5 };
  await eventually(() => assert.deepEqual([look().posture, look().z], [1, 0]));
  assert.ok(Math.abs(look().pitch! - 0.5) < 0.01, `its pitch is ${look().pitch}`);
  assert.ok(Math.max(...heights) < 1.35, `it was drawn at ${Math.max(...heights)} m`);
});

test("a shot from the stairs hits the part of a jumping body that it is aimed at", async () => {
  const victim = await play((own) => ({ ...towards({ ...start, x: 58 }, own), jump: true }));
  const aimedAt = new Map<number, string>();
  let ticks = 0;
  const shooter = await play((own, client, number) => {
    const input = towards({ ...start, x: 69.2 }, own);
    const target = client.draw()?.others.find(({ entity }) => entity.id === victim.client.own?.id);
    if (!target || own.z! < 2 || ++ticks % 8 !== 0) {
      return input;
    }
    const part = ["head", "torso", "legs"][aimedAt.size % 3]!;
    aimedAt.set(number, part);
    const point = hitboxCentre(target.entity.kind, target, part)!;
    const { heading, pitch } = client.aimAt3(point, input);
    return { ...input, aim: heading, pitch, fire: "rifle" };
  });
  const verdicts = () => shooter.events.filter((event) => event.type === "verdict");
  await eventually(() => assert.ok(verdicts().length >= 12, "it has not fired enough"));
  const hitboxes = hitboxesOf(victim.client.own!.kind!);
  const wrong = verdicts().filter(({ input, outcome, hitbox }) => (
    outcome !== "hit" || hitboxes[hitbox!]?.name !== aimedAt.get(input)
  ));
  assert.ok(wrong.length <= 2, `these went wrong: ${JSON.stringify(wrong)}`);
  const tracer = victim.events.find((event) => event.type === "tracer");
  assert.ok(tracer!.pitch! < 0, `the tracer's pitch is ${tracer?.pitch}`);
});
