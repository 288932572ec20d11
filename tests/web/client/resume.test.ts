// A whole client on a virtual clock: resuming, leaving and aiming.

import assert from "node:assert/strict";
import { describe, test, type TestContext } from "node:test";
import { Goodbye_Reason } from "../../../client_sim/web/generated/messages_pb.ts";
import type { arena, Client, ClientOptions, Frame } from "../../../client_sim/web/index.ts";
import { dice } from "../support/dice.ts";
import { FakeServer } from "../support/fake_server.ts";

const resumed = ["down", "reset", "ready", "resumed"];

function play(context: TestContext, options: Partial<ClientOptions<arena.Input>> = {}) {
  const server = new FakeServer(context);
  const client = server.connect({ resume: true, ...options });
  server.wait(500);
  assert.deepEqual(server.told.splice(0), ["ready"]);
  return { server, client, first: server.links[0]! };
}

async function reasonOf(client: Client<arena.Input>): Promise<string> {
  return (await Promise.race([client.ended, { reason: "still running" }])).reason;
}

describe("resuming", () => {
  test("a closed link is reopened at once, and the walls are listed and kept", (context) => {
    const { server, client, first } = play(context);
    first.isCut = true;
    first.listener.fail("closed");
    assert.equal(server.links.length, 2);
    assert.ok(client.isLinkDown && client.draw()?.own, "the old scene is gone");
    server.wait(600);
    assert.deepEqual(server.told, resumed);
    const [hello] = server.links[1]!.messages;
    assert.deepEqual(hello?.case === "hello" && hello.value.wallsHeld, [5n, 3n, 2n, 1n]);
    assert.deepEqual([...client.world!.walls.keys()], [5n, 6n, 7n, 10n]);
    assert.deepEqual([client.isLinkDown, client.ticket], [false, server.ticket]);
  });

  test("a silent link gets a new one beside it, and is sent no disconnect", (context) => {
    const { server, first } = play(context);
    first.isCut = true;
    server.wait(1040);
    assert.deepEqual([server.told, server.links.length, first.isClosed], [["down"], 2, false]);
    // The old connection's goodbye, REPLACED, can now arrive.
    server.wait(40);
    first.isCut = false;
    server.wait(500);
    assert.deepEqual([server.told, first.isClosed, first.hasQuit], [resumed, true, false]);
  });

  test("if the old connection is heard first, it goes on", (context) => {
    const { server, client, first } = play(context);
    server.loses = () => true;
    server.wait(1500);
    client.sendEvent({ type: 1, data: Uint8Array.of(9), entity: 0 });
    server.links[1]!.isCut = true;
    server.loses = () => false;
    server.wait(500);
    assert.deepEqual([server.told, server.links[1]!.isClosed], [["down", "up"], true]);
    assert.equal(first.messages.at(-1)?.case, "event");
  });

  test("it outlasts the timeout, and gives up after the grace", async (context) => {
    const { server, client } = play(context);
    server.loses = () => true;
    server.wait(12_000);
    server.loses = () => false;
    server.wait(600);
    assert.deepEqual(server.told.splice(0), resumed);
    server.loses = () => true;
    server.wait(14_800);
    assert.equal(await reasonOf(client), "still running");
    server.wait(400);
    assert.equal(await reasonOf(client), "link_lost");
    assert.ok(server.links.every(({ isClosed }) => isClosed) && server.links.length < 16, "links");
  });

  test("it works through heavy loss, and on a round trip of 1.2 s", (context) => {
    const { server, client } = play(context);
    const roll = dice(4);
    server.loses = () => roll() < 0.3;
    for (const delayMs of [20, 100, 600]) {
      server.delayMs = delayMs;
      server.wait(3000);
      server.told.length = 0;
      server.links.forEach((link) => link.isCut = true);
      server.wait(12_000);
      assert.deepEqual([server.told, client.world?.walls.size], [resumed, 4]);
    }
  });

  test("a denial ends it", async (context) => {
    const { server, client, first } = play(context);
    server.deniesTickets = first.isCut = true;
    server.wait(1200);
    assert.equal(await reasonOf(client), "denied");
  });

  for (const [name, reason] of [
    ["TIMED_OUT", "still running"], ["UNRESPONSIVE", "still running"],
    ["BACKLOG", "backlog"], ["REPLACED", "replaced"], ["KICKED", "kicked"],
  ] as const) {
    test(`after the goodbye ${name}: ${reason}`, async (context) => {
      const { server, client, first } = play(context);
      server.sayGoodbye(first, Goodbye_Reason[name]);
      server.wait(600);
      assert.equal(await reasonOf(client), reason);
      assert.deepEqual(server.told, reason === "still running" ? resumed : []);
    });
  }

  for (const [name, resume, hasTickets] of [
    ["without the option", false, true], ["on a server with no tickets", true, false],
  ] as const) {
    test(`${name}, a lost link is the end`, async (context) => {
      const server = new FakeServer(context);
      server.hasTickets = hasTickets;
      const client = server.connect({ resume });
      server.wait(500);
      server.loses = () => true;
      server.wait(5200);
      assert.deepEqual([await reasonOf(client), server.links.length], ["link_lost", 1]);
    });
  }

  test("a client that came with a ticket has it still", (context) => {
    const { server, client, first } = play(context, { resume: false });
    first.isCut = true;
    const next = server.connect({ token: client.ticket! });
    server.wait(800);
    assert.deepEqual([next.own?.id, next.ticket], [7, server.ticket]);
  });
});

describe("closing", () => {
  const event = (bytes: number) => ({ type: 1, data: new Uint8Array(bytes), entity: 0 });

  test("with nothing under way, it ends at once", async (context) => {
    const { server, client, first } = play(context);
    client.close();
    assert.equal(await reasonOf(client), "left");
    server.wait(30);
    assert.ok(first.hasQuit, "no disconnect came");
  });

  test("events are delivered first, through loss, and then a leave", async (context) => {
    const { server, client, first } = play(context);
    const roll = dice(5);
    server.loses = () => roll() < 0.1;
    [65_536, 1].forEach((bytes) => client.sendEvent(event(bytes)));
    client.close();
    assert.throws(() => client.sendEvent(event(1)), /has ended/);
    server.wait(900);
    assert.deepEqual(first.messages.map((body) => body.case), ["hello", "event", "event", "leave"]);
    assert.deepEqual([await reasonOf(client), first.hasQuit, server.told], ["left", true, []]);
  });

  test("on a dead link it waits a second, and does not resume", async (context) => {
    const { server, client, first } = play(context);
    first.isCut = true;
    server.wait(500);
    client.sendEvent(event(1));
    client.close();
    server.wait(990);
    assert.equal(await reasonOf(client), "still running");
    server.wait(20);
    assert.deepEqual([await reasonOf(client), server.links.length, server.told], ["left", 1, []]);
  });
});

test("the hello goes at once, and in every packet until it is acknowledged", (context) => {
  const server = new FakeServer(context);
  server.delayMs = 100;
  server.connect();
  server.wait(510);
  assert.equal(server.links[0]!.messages[0]?.case, "hello");
  server.wait(1000);
  const segments = server.links[0]!.packets.map(({ stream }) => stream?.segments.length ?? 0);
  assert.match(segments.join(""), /^1{6,9}0+$/);
});

test("aimAt aims from the end of the move, and judgeAgainst holds for one input", (context) => {
  const move = { x: 0, y: 1 };
  const target = { x: 20, y: 10 };
  let aim = 0;
  let clicked: Frame | undefined;
  const { server, client: player, first } = play(context, {
    input() {
      if (clicked) {
        player.judgeAgainst(clicked);
      }
      clicked = undefined;
      return { move, aim };
    },
  });
  aim = player.aimAt(target, { move, aim });
  const { x, y } = player.own!;
  assert.ok(Math.abs(aim - Math.atan2(target.y - (y + 0.3), target.x - x)) < 1e-6, `aim ${aim}`);

  const frame = clicked = { ...player.draw()!, moment: 1.25 };
  server.wait(200);
  const { firstInput, inputs } = first.packets.at(-1)!;
  const moments = inputs.map(({ viewLag }, i) => Number(firstInput) + i - viewLag / 64);
  assert.equal(moments.filter((moment) => moment === frame.moment).length, 1);
});
