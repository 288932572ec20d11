// What a cluster puts on the wire: nodes' addresses, any bytes in their place, and large numbers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PropertySpec_Type } from "../../../client_sim/web/generated/messages_pb.ts";
import {
  arena, webSocket, type Address, type Transport,
} from "../../../client_sim/web/index.ts";
import { Routes } from "../../../client_sim/web/net/routes.ts";
import { parseAddress } from "../../../client_sim/web/netcode/address.ts";
import { Writer } from "../../../client_sim/web/netcode/bytes.ts";
import { heldRuns } from "../../../client_sim/web/session/wall_messages.ts";
import { dice } from "../support/dice.ts";
import { FakeCluster, handoffTo, nodeAt } from "../support/fake_cluster.ts";
import {
  encode, ScriptedServer, tickMs, welcomeWith, type Message,
} from "../support/scripted_server.ts";

const deaf = { receive() {}, fail() {} };

test("a node is dialled at its first address of the family in use, or else its first", () => {
  const [four, otherFour, six] = ["127.0.0.1:1", "127.0.0.1:2", "[::1]:3"]
    .map(parseAddress) as [Address, Address, Address];
  for (const [used, addresses, expected] of [
    [four, [six, otherFour, four], otherFour], [six, [four, six], six], [four, [six], six],
  ] as [Address, Address[], Address][]) {
    let dialled;
    const transport: Transport = (offered) => offered.map((address) => () => {
      dialled = address;
      return { send() {}, close() {} };
    });
    new Routes(transport, [used]).to({ number: 2, addresses, url: "" }).open(deaf);
    assert.equal(dialled, expected);
  }
});

test("a WebSocket goes to /play under the node's url, and a bad url fails only its link", async (
  context,
) => {
  const dialled: string[] = [];
  const { WebSocket } = globalThis;
  context.after(() => Object.assign(globalThis, { WebSocket }));
  Object.assign(globalThis, { WebSocket: function (url: string) {
    dialled.push(url);
  } });
  const routes = new Routes(webSocket("ws://127.0.0.1:1/play"), []);
  const routeTo = (url: string) => routes.to({ number: 2, addresses: [], url });
  routeTo("http://127.0.0.1:2").open(deaf);
  routeTo("https://[::1]/arena/b/").open(deaf);
  for (const url of ["", "ftp://127.0.0.1", "http://["]) {
    const cause = await new Promise((fail) => routeTo(url).open({ ...deaf, fail }));
    assert.equal(cause, "node 2 cannot be dialled: its url is not an http or https address");
  }
  assert.deepEqual(dialled, ["ws://127.0.0.1:2/play", "wss://[::1]/arena/b/play"]);
});

test("an address that is not an IP address and port is passed over", () => {
  const server = new ScriptedServer();
  const addresses = ["localhost:1", "127.0.0.1:0", "127.0.0.256:1", "[::1::]:1", "", "[::1]:9"];
  server.say(1, { case: "handoff", value: { to: { addresses }, number: 1 } });
  assert.deepEqual(server.session.handoff?.to.addresses, [{ host: "0:0:0:0:0:0:0:1", port: 9 }]);
});

test("a handoff to nowhere, and too many fallbacks, break the protocol", () => {
  for (const [message, cause] of [
    [{ case: "handoff", value: { number: 1 } }, /names no node/],
    [{ case: "nodes", value: { fallbacks: [1, 2, 3].map(nodeAt) } }, /3 fallbacks/],
  ] satisfies [Message, RegExp][]) {
    const server = new ScriptedServer();
    server.say(1, message);
    assert.match(server.session.ending?.text ?? "", cause);
  }
});

test("a redirect that the transport cannot follow ends the client, with the cause", async (
  context,
) => {
  const cluster = new FakeCluster(context);
  cluster.owner = 2;
  const client = cluster.connect({
    transport: (addresses, nodeUrl) => nodeUrl ? [] : cluster.transport(addresses),
  });
  cluster.wait(500);
  const text = "node 2 cannot be dialled: the transport can use none of its addresses";
  assert.deepEqual(await client.ended, { reason: "no_answer", text });
});

test("damaged directions never make the client throw, or keep many links", async (context) => {
  const roll = dice(1);
  const below = (limit: number) => Math.floor(roll() * limit);
  const samples = [
    handoffTo(2, 0), handoffTo(3, 9), handoffTo(1, 2 ** 32 - 1),
    { case: "nodes", value: { own: 2, fallbacks: [2, 2].map(nodeAt), paused: true } },
    { case: "nodes", value: { fallbacks: [{}, nodeAt(3)] } },
  ] satisfies Message[];
  const reasons = new Set<string>();
  for (let round = 0; round < 25; round++) {
    const cluster = new FakeCluster(context);
    cluster.answering = [1, 2, 3];
    const client = cluster.connect();
    cluster.wait(400);
    for (let count = 0; count < 4; count++) {
      const bytes = encode(samples[below(samples.length)]!);
      bytes[below(2 * bytes.length)] = below(256);
      cluster.serving!.stream.send(bytes);
      cluster.wait(2 * below(150));
      await Promise.resolve();
      assert.ok(cluster.openNodes.length <= 5, `round ${round} has ${cluster.openNodes}`);
    }
    client.close();
    cluster.wait(10);
    reasons.add((await client.ended).reason);
    assert.deepEqual(cluster.openNodes, []);
    context.mock.timers.reset();
  }
  assert.deepEqual([...reasons].sort(), ["bad_server", "left"]);
});

test("large ids, ticks, spaces and sequences arrive whole", () => {
  const id = 900_000 * 10 ** 10 + 1;
  const [tick, space, sequence] = [2 ** 38 + 3, 4e9, 2 ** 40 + 5];
  const properties = [{ name: "target", type: PropertySpec_Type.ENTITY }];
  const welcome = welcomeWith({ observer: BigInt(id), kinds: [{ name: "player", properties }] });
  const server = new ScriptedServer(arena.game, welcome);
  const wall = { shapes: [{ steps: [0, 0] }], xs: [0], ys: [0], places: [0], shapeIndices: [0] };
  server.say(1,
    { case: "space", value: { id: space, bounds: [0, 0, 50, 50] } },
    { case: "wallBatch", value: { ...wall, added: [BigInt(id), 1n], space } });
  const keyframe = { x: 640, velocityX: 256 };
  server.send(sequence, {
    tick: BigInt(tick),
    roundTripMs: tickMs,
    own: { entity: BigInt(id), x: 10, y: 10, space },
    enters: [
      { handle: 0, entity: BigInt(id), properties: [{ number: BigInt(id + 1) }] },
      { handle: 1, entity: BigInt(id + 1), keyframe },
    ],
    events: [{ type: 1, entity: BigInt(id + 1) }],
  });
  const row = { handleSteps: [1], ages: [4], offsets: [0], turns: [0, 0, 0] };
  server.send(sequence + 2, { tick: BigInt(tick + 4), ...row });

  const { session: { world, notices }, play } = server;
  assert.deepEqual([world!.observer, heldRuns(world!.walls)], [id, [BigInt(id), 1n]]);
  assert.equal(world!.walls.get(BigInt(id))?.space, space);
  assert.deepEqual([play.prediction.body?.id, play.prediction.space.bounds.maxX], [id, 50]);
  assert.equal(play.replica.entities.get(id)?.get("target"), id + 1);
  assert.equal(notices.find((notice) => notice.type === "event")?.event.entity, id + 1);
  assert.equal(play.replica.sight(id + 1, tick + 4.25)?.pose.x, 14.25);

  const packet = server.wait(tickMs)!;
  assert.deepEqual([packet.ack, packet.ackMissing & 3], [BigInt(sequence + 3), 1]);
  assert.equal(packet.firstInput, BigInt(tick + 3));
  assert.ok(Math.abs(packet.inputs[0]!.viewLag) < 10 * 64, "the moment is far from the input");
  const data = new Writer(24).u64(BigInt(tick)).u64(BigInt(id)).buffer;
  const verdict = { type: "verdict", input: tick, target: id, outcome: "miss", rewindMs: 0 };
  assert.deepEqual(arena.readEvent({ type: 1, data, entity: 0 }), verdict);
});
