// References, collections, changes and handles, against a scripted server.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { create, toBinary } from "@bufbuild/protobuf";
import {
  ConstantSchema, PropertySpec_Type,
} from "../../../client_sim/web/generated/messages_pb.ts";
import { arena, property, readChange } from "../../../client_sim/web/index.ts";
import { ScriptedServer, welcomeWith, type Message } from "../support/scripted_server.ts";

const { ENTITY, BYTES } = PropertySpec_Type;
const greeting = welcomeWith({ kinds: [{ name: "player", properties: [
  { name: "health", precision: 1 },
  { name: "target", type: ENTITY },
  { name: "scores", precision: 1, maxEntries: 2 },
  { name: "friends", type: ENTITY, maxEntries: 4 },
  { name: "pack", type: BYTES, maxEntries: 65_536 },
] }] });
const [scores, friends, pack] = [2, 3, 4];

const numbers = (health: number, target = 0) => (
  [{ index: 0, number: BigInt(health) }, { index: 1, number: BigInt(target) }]
);
const enter = (id: number, health = 0, target = 0, handle = id) => (
  { enters: [{ handle, entity: BigInt(id), properties: numbers(health, target) }] }
);

type Entry = [key: number | string, value?: number | Uint8Array];

function entries(property: number, list: Entry[], reset = false, entity = 7n): Message {
  return { case: "entries", value: { entity, property, reset, entries: list.map(([key, value]) => ({
    key: typeof key === "number"
      ? { case: "number", value: BigInt(key) }
      : { case: "text", value: Buffer.from(key) },
    value: typeof value === "number" ? { number: BigInt(value) } : value && { data: value },
  })) } };
}

class Watched extends ScriptedServer {
  constructor(health = 0, target = 0) {
    super(arena.game, greeting);
    this.send(1, enter(7, health, target));
    assert.deepEqual(this.told(), ["enter"]);
  }

  get player() {
    return this.play.replica.entities.get(7)!;
  }

  /** Such as "health 5>4", or "scores[1] >3" for a new entry. */
  told(): string[] {
    return this.session.notices.splice(0).map((news) => {
      if (news.type !== "change") {
        return news.type;
      }
      const { name, key, oldValue = "", value = "" } = news.change;
      return `${name}${key === undefined ? "" : `[${JSON.stringify(key)}]`} ${oldValue}>${value}`;
    });
  }
}

test("a change gives the old value, and a repeat or a stale packet gives none", () => {
  const server = new Watched(5);
  server.send(3, { changes: [{ handle: 7, properties: numbers(4) }] });
  server.send(2, { changes: [{ handle: 7, properties: numbers(9) }] });
  server.send(4, enter(7, 4));
  server.send(5, enter(7, 3));
  server.send(6, { changes: [{ handle: 7, properties: numbers(0), destroyed: true }] });
  assert.deepEqual(server.told(), ["health 5>4", "health 4>3", "health 3>0", "leave"]);
});

test("a reference is empty while its target is not held", () => {
  const server = new Watched(0, 8);
  const target = property("target", "entity");
  assert.deepEqual([server.player.get("target"), server.player.get(target)], [0, undefined]);
  server.say(2, entries(friends, [[1, 8]]));
  assert.equal(server.player.entries(property("friends", "entity")).size, 0);
  server.send(3, enter(8));
  assert.equal(server.player.get(target), 8);
  server.send(4, { leaves: [8] });
  assert.deepEqual(server.told(), [
    "friends[1] >0",
    "enter", "target 0>8", "friends[1] 0>8",
    "leave", "target 8>0", "friends[1] 8>0",
  ]);

  server.send(5, enter(7, 0, 9));
  server.say(6, entries(friends, [[1]]));
  server.send(7, enter(8));
  server.send(8, { leaves: [7] });
  server.send(9, enter(9));
  assert.deepEqual(server.told(), ["friends[1] 0>", "enter", "leave", "enter"]);
});

describe("a collection", () => {
  test("its entries are set, erased and reset, and outlast a repeated enter", () => {
    const server = new Watched();
    server.say(2, entries(scores, [[1, 3], ["1", 0]]), entries(scores, [[1, 4], [5]]));
    server.send(3, enter(7));
    assert.deepEqual([...server.player.entries("scores")], [[1, 4], ["1", 0]]);
    server.say(4, entries(scores, [[1, 4], [2, 6]], true), entries(scores, [[1, 1]], true, 8n));
    assert.deepEqual(server.told(), [
      "scores[1] >3", "scores[\"1\"] >0", "scores[1] 3>4", "scores[\"1\"] 0>", "scores[2] >6",
    ]);
    assert.equal(server.player.properties.has("scores"), false);
  });

  test("it starts afresh when a new handle overtakes the old one's leave", () => {
    const server = new Watched(5);
    server.say(2, entries(scores, [[1, 3]]));
    server.send(4, enter(7, 6, 0, 1));
    server.send(3, { leaves: [7] });
    assert.deepEqual(server.told(), ["scores[1] >3", "scores[1] 3>", "health 5>6"]);
  });

  test("one that breaks its limits is an error", () => {
    const seven = Array.from({ length: 7 }, (_, key): Entry => [key, 1]);
    for (const [message, cause] of [
      [entries(scores, seven), /far more entries/],
      [entries(0, []), /no collection/],
      [entries(9, []), /no collection/],
      [entries(scores, [[2 ** 53, 1]]), /key is missing or too long/],
      [entries(scores, [["k".repeat(65), 1]]), /key is missing or too long/],
    ] as const) {
      const server = new Watched();
      server.say(2, message);
      assert.match(server.session.ending?.text ?? "", cause);
    }
  });
});

test("handles give types and messages, and name what does not fit", () => {
  const server = new Watched(5);
  const items = property("pack", ConstantSchema);
  const rope = create(ConstantSchema, { name: "rope", value: 2 });
  server.say(2, entries(pack, [[1, toBinary(ConstantSchema, rope)], [2, Uint8Array.of(10, 9)]]));
  const { player } = server;
  assert.equal(player.get(property("health", "number")) + 1, 6);
  assert.deepEqual([...player.entries(items)], [[1, rope]]);

  const [news] = server.session.notices;
  assert.ok(news?.type === "change", "no change was told");
  assert.equal(readChange(items, news.change)?.value?.name, "rope");
  assert.equal(readChange(property("health", "number"), news.change), undefined);
  assert.equal(readChange(property("pack", "text"), news.change), undefined);

  assert.throws(() => player.get("mana"), /kind "player" has no property named "mana"/);
  assert.throws(() => player.get(items), /no property named "pack"/);
  assert.throws(() => player.entries("health"), /no collection named "health"/);
  assert.throws(() => player.get(property("health", "text")), /of type number, not text/);
});

test("a client with no entity is told its space", () => {
  const server = new ScriptedServer();
  const map = new TextEncoder().encode("cave");
  server.say(1, { case: "space", value: { id: 7, map, bounds: [0, 0, 20, 20] } });
  server.send(2, { inputLead: 1, space: 7 });
  assert.equal(server.play.prediction.space.map, "cave");

  server.send(3, { inputLead: 1 });
  assert.equal(server.play.prediction.space.id, 0);
});
