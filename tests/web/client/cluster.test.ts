// The library in Node against real nodes and a real broker, over WebSocket and UDP.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  arena, Client, mintToken, parseKey, udp, webSocket, type Transport,
} from "../../../client_sim/web/node.ts";
import { eventually, findInstalled, Stage } from "../support/programs.mjs";

// Node 20 has WebSocket only under a flag, so there this file runs itself again.
if (typeof WebSocket === "undefined") {
  const args = ["--experimental-websocket", ...process.execArgv, ...process.argv.slice(1)];
  process.exit(spawnSync(process.execPath, args, { stdio: "inherit" }).status ?? 1);
}

interface Player {
  client: Client<arena.Input>;
  /** The notices other than events, and the changes of link. */
  told: string[];
}

const players: Player[] = [];
let pace = 1;
let stage: Stage;
let keyFile: string;
let broker: string;
let node: Awaited<ReturnType<typeof startNode>>;

async function startNode(name: string) {
  const server = await stage.server({
    "cluster.nats": broker,
    "cluster.node": name,
    "auth.key_file": keyFile,
    "log.dir": join(stage.logs, name),
    // Everyone sees everyone, so that no enter or leave is due.
    "world.size": 20,
    "world.npcs": 5,
  });
  await eventually(() => assert.match(server.program.stderr, /^joined /m));
  return server;
}

async function play(clientId: bigint, transport: Transport): Promise<Player> {
  const key = parseKey(await readFile(keyFile, "utf8"));
  const told: string[] = [];
  const client = new Client({
    token: mintToken({ key, addresses: [node.udp], clientId, timeoutS: 60 }),
    transport,
    game: arena.game,
    input: (number) => ({
      move: { x: pace * Math.cos(number / 10), y: pace * Math.sin(number / 10) },
      aim: 0,
    }),
    onNotice: ({ type }) => type === "event" || told.push(type),
    onLink: (change) => told.push(change),
  });
  void client.ended.then(({ text }) => told.push(`ended: ${text}`));
  return { client, told };
}

/** Waits until each player is on the node with this number, and is seen there to walk. */
async function expectPlayOn(number: number): Promise<void> {
  for (const { client, told } of players) {
    const seen = () => {
      assert.deepEqual([client.node, client.isLinkDown], [number, false], told.join());
      assert.equal(client.entities.size, 7);
      const other = client.draw()?.others.find(({ entity }) => entity.kind.name === "player");
      assert.ok(other, "the other player is not drawn");
      return other;
    };
    const start = await eventually(seen);
    await eventually(() => {
      const { x, y } = seen();
      assert.ok(Math.hypot(x - start.x, y - start.y) > 1.5, "the other player stands still");
    });
  }
}

before(async () => {
  stage = await Stage.create();
  keyFile = await stage.keyFile();
  const flags = ["-js", "-a", "127.0.0.1", "-p", "-1", "-sd", join(stage.folder, "broker")];
  const nats = stage.start(findInstalled("nats-server"), ...flags);
  broker = await eventually(() => {
    const address = /client connections on (\S+)\n/.exec(nats.stderr)?.[1];
    assert.ok(address, nats.stderr);
    return `nats://${address}`;
  });
  node = await startNode("a");
  const webSocketUrl = `${node.players.replace(/^http/, "ws")}/play`;
  players.push(await play(1n, webSocket(webSocketUrl)), await play(2n, udp()));
  await expectPlayOn(1);
});

after(async () => {
  players.forEach(({ client }) => client.close());
  await stage?.close();
});

test("a node that is stopped hands its players over, and their games see nothing", async () => {
  const old = node;
  node = await startNode("b");
  players.forEach(({ told }) => told.length = 0);
  assert.equal(await old.program.stop("SIGTERM"), 0);
  await expectPlayOn(2);
  for (const { client, told } of players) {
    assert.deepEqual(told, []);
    assert.ok(client.handoffs >= 1, "no handoff was counted");
  }
});

test("the players of a killed node rejoin by themselves, as the same entities", async () => {
  const ids = () => players.map(({ client }) => client.own?.id);
  const earlier = ids();
  // The new node takes half of the world. Players who stand still then stay on one node.
  pace = 0;
  const nodes = new Map([[2, node], [3, await startNode("a")]]);
  await sleep(4000);
  const dead = players[0]!.client.node!;
  const victims = players.filter(({ client }) => client.node === dead);
  await nodes.get(dead)!.program.stop("SIGKILL");
  pace = 1;
  await expectPlayOn(dead === 2 ? 3 : 2);
  assert.deepEqual(ids(), earlier);
  for (const { told } of victims) {
    const changes = told.filter((type) => type !== "enter");
    assert.deepEqual(changes, ["down", "reset", "ready", "resumed"]);
  }
});
