// A scripted server that sends nonsense must get "bad_server" or be borne, and nothing may throw.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PropertySpec_Type } from "../../../client_sim/web/generated/messages_pb.ts";
import { arena } from "../../../client_sim/web/index.ts";
import { Holdings } from "../../../client_sim/web/replica/holdings.ts";
import { Values } from "../../../client_sim/web/replica/values.ts";
import { applyWallChanges } from "../../../client_sim/web/session/wall_messages.ts";
import { WallSet } from "../../../client_sim/web/wall_set.ts";
import { dice } from "../support/dice.ts";
import { enter, Harbour, kinds } from "../support/harbour.ts";
import { ScriptedServer, welcomeWith, type Packet } from "../support/scripted_server.ts";

test("a welcome that cannot be played on is an error", () => {
  for (const [terms, cause] of [
    [{ tickRate: 2 ** 32 - 1 }, /tick rate/],
    [{ bounds: [0, 0, NaN, 1] }, /bounds must be a box/],
    [{ kinds: [{ name: "raft", deck: [1, 0, 0, 1] }] }, /deck of kind "raft"/],
    [{ kinds: [{ solidRadius: -1 }] }, /negative or not finite/],
    [{ kinds: [{ flight: { speed: Infinity } }] }, /negative or not finite/],
    [{ kinds: [{ properties: Array(65).fill({}) }] }, /too many/],
    [{ kinds: [{ properties: [{ maxEntries: 65_537 }] }] }, /too many/],
  ] satisfies [Parameters<typeof welcomeWith>[0], RegExp][]) {
    const { session } = new ScriptedServer(arena.game, welcomeWith(terms));
    assert.match(session.ending?.text ?? "", cause);
  }
});

test("so is a packet with numbers out of range", () => {
  const twins = Array.from({ length: 257 }, (_, handle) => ({ handle, entity: 5n }));
  for (const [packet, cause] of [
    [{ tick: 2n ** 53n }, /too high/],
    [{ leaves: [1 << 20] }, /handle 1048576/],
    [{ enters: twins }, /over 256 handles/],
    [{ own: { entity: 7n, kind: 9 } }, /kind 9/],
    [{ own: { entity: 7n, mount: { x: NaN } } }, /not finite/],
    [{ enters: [{ entity: 5n, launch: { heading: Infinity } }] }, /not finite/],
  ] satisfies [Packet, RegExp][]) {
    const server = new ScriptedServer();
    server.send(1, packet);
    assert.match(server.session.ending?.text ?? "", cause);
  }
});

test("the walls that are held have a limit", () => {
  const walls = new WallSet();
  const add = (id: bigint) => applyWallChanges(walls, { walls: [{ id, points: [0, 0] }] } as never);
  const box = { minX: 0, minY: 0, maxX: 0, maxY: 0 };
  walls.set(1n, { points: Array((1 << 22) - 1), solid: false, space: 0, box });
  add(2n);
  assert.throws(() => add(3n), /over 4194304 points/);
  walls.delete(1n);
  add(3n);
});

test("so have the values, and those of an entity that leaves no longer count", () => {
  const properties = [{ name: "map", type: PropertySpec_Type.BYTES }];
  const { session } = new ScriptedServer(arena.game, welcomeWith({ kinds: [{ properties }] }));
  const holdings = new Holdings(new Map());
  holdings.charge(256 * 2 ** 20 - 2000);
  const hold = () => {
    const values = new Values(session.world!.kinds[0]!, holdings, () => {});
    values.takeProperties([{ index: 0, data: new Uint8Array(1000) } as never], true, 0);
    return values;
  };
  hold().release();
  hold();
  assert.throws(hold, /take over 268435456 bytes/);
});

test("so have the entities that leave at a tick that never comes", () => {
  const server = new ScriptedServer();
  server.send(1, {});
  for (let sequence = 2; sequence < 200; sequence++) {
    const entity = (handle: number) => ({ handle, entity: BigInt(100 * sequence + handle) });
    server.send(sequence, { tick: 10n ** 9n, enters: [...Array(100).keys()].map(entity) });
  }
  assert.equal(server.play.replica.all().length, 16_384 + 100);
});

test("random snapshots never make the client throw", () => {
  for (let seed = 1; seed <= 60; seed++) {
    const roll = dice(seed);
    const pick = <Item>(...items: Item[]) => items[Math.floor(roll() * items.length)]!;
    const id = () => pick(0, 2, 3, 4, 7);
    const big = () => pick(BigInt(id()), BigInt(id()), 2n ** 64n - 1n);
    const whole = () => pick(0, 1, -70, 2 ** 31 - 1, -(2 ** 31));
    const pose = () => ({ x: pick(0, 10, -3e38), y: pick(0, 10, 3e38), heading: pick(0, 1, 1e30) });
    const maybe = <Item>(item: Item) => pick(item, undefined);
    const mover = () => ({
      ...pose(), entity: big(), kind: pick(0, 1, 2), jumps: pick(0, 0, 1), inputLag: big(),
      space: pick(0, 5), mount: maybe({ ...pose(), carrier: big(), kind: pick(1, 99) }),
    });
    const entity = () => ({
      ...enter(id(), pick(...Object.values(kinds)), 10, 10, {
        age: big(), carrier: big(), velocityX: whole(), spin: whole(), fineHeading: whole(),
      }),
      handle: id(),
      destroyed: roll() < 0.2,
      launch: maybe({ ...pose(), input: BigInt(input) }),
    });
    const harbour = new Harbour();
    let input = 0;
    harbour.input = { move: { x: 1, y: 1 }, aim: 1 };
    harbour.own = () => ({ ...mover(), vehicle: maybe(mover()) });
    harbour.onInput = (number) => harbour.play.launch("arrow", input = number);
    for (let round = 0; round < 30; round++) {
      harbour.tick += roll() < 0.03 ? 2 ** 33 : 0;
      const packet = { enters: [entity(), entity()], changes: [entity()], leaves: [id()] };
      harbour.run(1, { ...packet, inputLead: whole(), roundTripMs: pick(0, 150, 2 ** 32 - 1) });
    }
    assert.equal(harbour.session.ending, undefined, `seed ${seed}`);
  }
});
