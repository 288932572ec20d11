// The library in Node against the real server, with tokens that a backend mints.
//
// Every assert.ok has a message. Without one, a failure makes Node search the source for the
// expression, which in a transpiled file can block the clients for most of a minute.

import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, afterEach, before, test } from "node:test";
import {
  arena, Client, joinAsGuest, mintToken, parseKey, udp,
  type ClientOptions, type MintOptions, type Transport,
} from "../../../client_sim/web/node.ts";
import { dice } from "../support/dice.ts";
import { readLog, setsAt } from "../support/interest_log.mjs";
import { eventually, Stage } from "../support/programs.mjs";

const standing: arena.Input = { move: { x: 0, y: 0 }, aim: 0 };
const clients: Client<arena.Input>[] = [];
let stage: Stage;
let players: string;
let backend: Pick<MintOptions, "key" | "addresses" | "timeoutS">;

before(async () => {
  stage = await Stage.create();
  const keyFile = await stage.keyFile();
  const server = await stage.server({
    "auth.key_file": keyFile,
    "server.max_clients": 2,
    "world.map": await writeRoom(),
    "world.npcs": 12,
    "interest.enter_radius": 8,
    "net.grace_s": 60,
  });
  players = server.players;
  const key = parseKey(await readFile(keyFile, "utf8"));
  backend = { key, addresses: [server.udp], timeoutS: 60 };
});

// The server has two places, so the next test must wait until they are free.
afterEach(async () => {
  const accounts = clients.flatMap(({ world }) => world ? String(world.clientId) : []);
  clients.splice(0).forEach((client) => client.close());
  await eventually(async () => {
    const gone = (await logged("quit")).map((line) => line.client_id);
    assert.deepEqual(accounts.filter((account) => !gone.includes(account)), []);
  });
});

after(() => stage?.close());

/** A map 24 m across, with a slanting fence on every side. */
async function writeRoom(): Promise<string> {
  const fence = (x: number, y: number, dx: number, dy: number) => (
    { x, y, polyline: [{ x: 0, y: 0 }, { x: dx, y: dy }] }
  );
  const objects = [
    fence(12, 0, 12, 12), fence(24, 12, -12, 12), fence(12, 24, -12, -12), fence(0, 12, 12, -12),
    { x: 12, y: 12, point: true, type: "spawn" },
  ];
  const layers = [{ type: "objectgroup", name: "walls", objects }];
  const grid = { orientation: "orthogonal", width: 24, height: 24, tilewidth: 1, tileheight: 1 };
  const path = join(stage.folder, "room.tmj");
  await writeFile(path, JSON.stringify({ type: "map", ...grid, tilesets: [], layers }));
  return path;
}

async function logged(event: string) {
  return (await readLog(stage.logs)).filter((line) => line.event === event);
}

function connect(clientId: bigint, options: Partial<ClientOptions<arena.Input>> = {}) {
  const client = new Client({
    token: mintToken({ ...backend, clientId }),
    transport: udp(),
    game: arena.game,
    input: () => standing,
    ...options,
  });
  clients.push(client);
  return client;
}

async function play(...args: Parameters<typeof connect>) {
  const client = connect(...args);
  await eventually(() => {
    assert.ok(client.own && client.entities.has(client.own.id), "the client is not in play");
  });
  return client;
}

/** UDP that loses a fifth of its datagrams and reorders the rest, while `isBad` says so. */
function badLink(isBad: () => boolean, isCut = () => false): Transport {
  const roll = dice(3);
  const pass = (deliver: () => void) => {
    if (isCut()) {
      return;
    }
    if (!isBad()) {
      deliver();
    } else if (roll() >= 0.2) {
      setTimeout(deliver, roll() * 150);
    }
  };
  return (addresses) => udp()(addresses).map((open) => (listener) => {
    const link = open({ ...listener, receive: (bytes) => pass(() => listener.receive(bytes)) });
    return { ...link, send: (bytes) => pass(() => link.send(bytes)) };
  });
}

test("a minted token joins over UDP as its account", async () => {
  const clientId = 2n ** 63n - 1n;
  const client = await play(clientId, { name: "Zoë" });
  assert.equal(client.world?.clientId, clientId);
  assert.equal(client.entities.get(client.own!.id)?.properties.get("name"), "Zoë");
  await eventually(async () => {
    const line = (await logged("join")).find((join) => join.client_id === String(clientId));
    assert.equal(line.observer, client.world?.observer);
  });
});

test("a wrong game version is refused as such", async () => {
  const { reason, text } = await connect(2n, { game: { ...arena.game, version: 9 } }).ended;
  assert.equal(reason, "wrong_game");
  assert.match(text, /version 1 of the game "arena"/);
});

test("a server with a key takes no guests, expired tokens or tokens of another key", async () => {
  await assert.rejects(joinAsGuest(players), /gave no token: .*guest/);
  const flaws = [{ now: new Date(Date.now() - 120_000) }, { key: new Uint8Array(32) }];
  const endings = await Promise.all(flaws.map((flaw) => {
    const token = mintToken({ ...backend, clientId: 3n, timeoutS: 1, ...flaw });
    return connect(3n, { token }).ended;
  }));
  assert.deepEqual(endings.map(({ reason }) => reason), ["no_answer", "no_answer"]);
});

test("a full server denies", async () => {
  await Promise.all([play(4n), play(5n)]);
  assert.equal((await connect(6n).ended).reason, "denied");
});

test("a second login replaces the first, and takes over its entity", async () => {
  const first = await play(7n);
  const second = await play(7n);
  assert.equal((await first.ended).reason, "replaced");
  assert.equal(second.own?.id, first.own?.id);
});

test("after a lost link, a fresh token brings back the same entity", async () => {
  let cut = false;
  const token = mintToken({ ...backend, clientId: 8n, timeoutS: 4 });
  const first = await play(8n, { token, transport: badLink(() => false, () => cut) });
  cut = true;
  assert.equal((await first.ended).reason, "link_lost");
  assert.equal((await play(8n)).own?.id, first.own?.id);
});

test("a client resumes by itself from a new port, with its entity and its walls", async () => {
  const changes: string[] = [];
  let [opened, cutBelow] = [0, 0];
  const transport: Transport = (addresses) => [(listener) => {
    const index = opened++;
    return badLink(() => false, () => index < cutBelow)(addresses)[0]!(listener);
  }];
  const client = await play(12n, { transport, resume: true, onLink: (c) => changes.push(c) });
  const { own, world } = client;
  cutBelow = opened;
  await eventually(() => assert.ok(changes.includes("resumed") && client.own, "it is not back"));
  assert.equal(client.own?.id, own?.id);
  assert.equal(world?.walls.size, 4);
  for (const [id, wall] of world.walls) {
    assert.ok(client.world?.walls.get(id) === wall, `wall ${id} was not kept`);
  }
});

test("a ticket serves a new client, until the player quits", async () => {
  let cut = false;
  const first = await play(13n, { transport: badLink(() => false, () => cut) });
  const token = first.ticket!;
  cut = true;
  const second = await play(13n, { token });
  assert.equal(second.own?.id, first.own?.id);
  assert.deepEqual(second.ticket, token);
  second.sendEvent({ type: 1, data: new Uint8Array(20_000), entity: 0 });
  second.close();
  await eventually(async () => {
    assert.ok((await logged("quit")).some((line) => line.client_id === "13"), "it has not quit");
  });
  assert.equal((await connect(13n, { token }).ended).reason, "denied");
});

test("prediction slides along a wall as the server does", async () => {
  const corrections: number[] = [];
  const client: Client<arena.Input> = connect(9n, {
    input() {
      if (client.own && client.own.y > 16 && client.own.y < 23) {
        corrections.push(client.correctionM);
      }
      return { move: { x: 0.45, y: 0.6 }, aim: 0 };
    },
  });
  // It meets the fence at about (16.7, 18.3), and follows it down into the corner.
  await eventually(() => assert.ok(client.own!.y > 20, "it has not reached the corner"));
  const median = corrections.sort((a, b) => a - b)[corrections.length >> 1]!;
  assert.ok(median < 0.001, `the median correction was ${median} m`);
  const { x, y } = client.own!;
  assert.ok(Math.abs((36 - x - y) / Math.SQRT2 - arena.bodyRadius) < 0.01, `it is at ${x}, ${y}`);
});

test("through loss and reordering, the set and a walker's position end up right", async () => {
  let steps = 0;
  const walking = () => steps < 120;
  const watcher = await play(10n, { transport: badLink(walking) });
  const walker = await play(11n, {
    input() {
      const aim = ++steps / 8;
      return walking() ? { move: { x: Math.cos(aim), y: Math.sin(aim) }, aim } : standing;
    },
  });
  await eventually(async () => {
    assert.ok(!walking(), "it is still walking");
    const seen = watcher.draw()?.others.find(({ entity }) => entity.id === walker.own?.id);
    const error = Math.hypot(seen!.x - walker.own!.x, seen!.y - walker.own!.y);
    assert.ok(error < 0.07, `it is drawn ${error} m out`);
  });
  // An enter or a leave that was lost may still be on its way.
  await eventually(async () => {
    const { tick, own, entities, world } = watcher;
    const ids = new Set([...entities.keys()].filter((id) => id !== own?.id));
    const log = await eventually(async () => {
      const lines = await readLog(stage.logs);
      assert.ok(lines.at(-1).tick > tick, `the log has not passed tick ${tick}`);
      return lines;
    });
    assert.deepEqual(ids, setsAt(log, tick).get(world!.observer));
  });
});
