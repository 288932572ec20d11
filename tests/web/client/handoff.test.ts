// A whole client in a cluster, on a virtual clock: handoffs, redirects and fallbacks.

import assert from "node:assert/strict";
import { describe, test, type TestContext } from "node:test";
import { Goodbye_Reason } from "../../../client_sim/web/generated/messages_pb.ts";
import type { arena, Client, ClientOptions } from "../../../client_sim/web/index.ts";
import { dice } from "../support/dice.ts";
import { FakeCluster, handoffTo } from "../support/fake_cluster.ts";

const resumed = ["down", "reset", "ready", "resumed"];
const event = (type: number) => ({ type, data: new Uint8Array(), entity: 0 });

function play(context: TestContext, options: Partial<ClientOptions<arena.Input>> = {}) {
  const cluster = new FakeCluster(context);
  const client = cluster.connect(options);
  cluster.wait(500);
  assert.deepEqual([cluster.told.splice(0), client.node, client.handoffs], [["ready"], 1, 0]);
  return { cluster, client, first: cluster.links[0]! };
}

async function reasonOf(client: Client<arena.Input>): Promise<string> {
  return (await Promise.race([client.ended, { reason: "still running" }])).reason;
}

describe("a handoff", () => {
  test("sends each payload over both links, until the new one brings a payload", (context) => {
    const { cluster, client, first } = play(context);
    const { world, tick } = client;
    cluster.handOff(2);
    cluster.wait(1000);
    const second = cluster.links[1]!;
    const numbers = second.packets.map(({ handoff }) => handoff).join("");
    assert.match(numbers, /^1{2,}0+$/);
    const doubled = second.packets.filter(({ handoff }) => handoff === 1);
    assert.deepEqual(first.packets.slice(-doubled.length), doubled);
    assert.deepEqual([cluster.openNodes, first.hasQuit, second.hasTicket], [[2], false, true]);
    assert.deepEqual(second.messages.map((body) => body.case), ["hello"]);
    assert.deepEqual([cluster.told, client.node, client.handoffs], [[], 2, 1]);
    assert.ok(client.world === world && client.tick > tick + 15, "play did not go on");
    assert.ok(second.packets.at(-1)!.ack > 2n ** 33n, "the new packets are not acknowledged");
  });

  test("loses, doubles and reorders nothing, thirty times over on a bad link", async (context) => {
    const cluster = new FakeCluster(context);
    const heard: (number | string)[] = [];
    const said: (number | string)[] = ["ready"];
    const client = cluster.connect({
      onNotice: (notice) => heard.push(notice.type === "event" ? notice.event.type : notice.type),
    });
    cluster.wait(500);
    const roll = dice(1);
    cluster.delayMs = 74;
    cluster.loses = () => roll() < 0.1;
    const answer = client.sendRequest(event(0), { timeoutMs: 100_000 });
    const sent = [0];
    for (let round = 1; round <= 30; round++) {
      cluster.handOff(1 + round % 3);
      for (let step = 0; step < 40; step++) {
        client.sendEvent(event(sent.length));
        sent.push(sent.length);
        if (cluster.serving) {
          cluster.say(cluster.serving, { case: "event", value: { type: said.length } });
          said.push(said.length);
        }
        cluster.wait(50);
      }
    }
    cluster.say(cluster.serving!, { case: "event", value: { type: 5, request: 1n } });
    cluster.wait(2000);
    const types = cluster.serving!.messages
      .flatMap((body) => body.case === "event" ? body.value.type : []);
    assert.deepEqual([types, heard], [sent, said]);
    assert.deepEqual([cluster.told, client.handoffs, (await answer).type], [[], 30, 5]);
  });

  test("goes on if the old link closes before the new one is heard", (context) => {
    const { cluster, client, first } = play(context, { resume: false });
    cluster.transferMs = 400;
    cluster.handOff(2);
    cluster.wait(300);
    first.listener.fail("closed");
    const { length } = cluster.links[1]!.packets;
    cluster.wait(200);
    assert.ok(cluster.links[1]!.packets.length >= length + 3, "inputs stopped");
    cluster.wait(500);
    assert.deepEqual([cluster.told, client.node, cluster.openNodes], [[], 2, [2]]);
  });

  test("takes the new link when the old times out, and not for its keep-alives", (context) => {
    const { cluster, client } = play(context, { resume: false });
    cluster.transferMs = 7000;
    cluster.handOff(2);
    cluster.wait(4000);
    assert.deepEqual([cluster.told, cluster.openNodes], [["down"], [1, 2]]);
    cluster.wait(2000);
    assert.deepEqual([cluster.openNodes, cluster.links[1]!.packets.at(-1)?.handoff], [[2], 1]);
    cluster.wait(2000);
    assert.deepEqual([cluster.told, client.handoffs], [["down", "up"], 1]);
    assert.equal(cluster.links[1]!.packets.at(-1)?.handoff, 0);
  });

  test("is forgotten if its link ends, or if another follows", (context) => {
    const { cluster, client, first } = play(context);
    cluster.say(first, handoffTo(2, 7));
    cluster.restoreAt(1, [1, 2]);
    cluster.wait(400);
    assert.equal(first.packets.at(-1)?.handoff, 7);
    cluster.links[1]!.listener.fail("closed");
    cluster.wait(100);
    assert.deepEqual([first.packets.at(-1)?.handoff, cluster.openNodes], [0, [1]]);
    cluster.say(first, handoffTo(2, 8));
    cluster.wait(400);
    cluster.handOff(3);
    cluster.wait(500);
    assert.deepEqual([cluster.told, client.node, client.handoffs], [[], 3, 1]);
    assert.deepEqual([cluster.openNodes, cluster.links.length], [[3], 4]);
  });

  test("does not hide a goodbye", async (context) => {
    const { cluster, client, first } = play(context);
    cluster.transferMs = 1000;
    cluster.handOff(2);
    cluster.wait(300);
    cluster.sayGoodbye(first, Goodbye_Reason.KICKED);
    cluster.wait(50);
    assert.deepEqual([await reasonOf(client), cluster.openNodes], ["kicked", []]);
  });

  test("has a client that leaves disconnect from both nodes", (context) => {
    const { cluster, client } = play(context);
    cluster.transferMs = 1000;
    cluster.handOff(2);
    cluster.wait(300);
    client.close();
    cluster.wait(50);
    assert.deepEqual(cluster.links.map(({ hasQuit }) => hasQuit), [true, true]);
  });
});

describe("a redirect", () => {
  test("starts again at the other node, with the same token", (context) => {
    const cluster = new FakeCluster(context);
    cluster.restoreAt(3, [1, 3]);
    const client = cluster.connect();
    cluster.wait(700);
    assert.deepEqual([cluster.told, client.node, client.handoffs], [["ready"], 3, 0]);
    const links = cluster.links.map(({ hasTicket, hasQuit }) => [hasTicket, hasQuit]);
    assert.deepEqual([links, cluster.openNodes], [[[false, false], [false, false]], [3]]);
    assert.deepEqual([client.own?.id, client.ticket], [7, cluster.ticket]);
  });

  test("is followed eight times in a row, and no more", async (context) => {
    const cluster = new FakeCluster(context);
    cluster.answering = [1, 2];
    const client = cluster.connect();
    for (let step = 0; step < 1000; step++) {
      cluster.owner = 3 - cluster.links.at(-1)!.node;
      cluster.wait(10);
    }
    assert.deepEqual([await reasonOf(client), cluster.links.length], ["no_answer", 9]);
    assert.match((await client.ended).text, /8 redirects/);
  });
});

describe("when its node dies, a client", () => {
  test("resumes by default, at its own node and the fallbacks side by side", (context) => {
    const { cluster, client } = play(context);
    cluster.kill();
    cluster.wait(1100);
    assert.deepEqual([cluster.told, cluster.openNodes], [["down"], [1, 1, 2, 3]]);
    cluster.wait(1900);
    cluster.restoreAt(3);
    cluster.wait(400);
    assert.deepEqual([cluster.told, client.node, client.handoffs], [resumed, 3, 0]);
    assert.deepEqual([cluster.openNodes, cluster.linksTo(3).length], [[3], 1]);
    assert.ok(cluster.links.every(({ hasQuit }) => !hasQuit), "a node was sent a disconnect");
  });

  for (const [state, lateMs] of [["complete", 0], ["unanswered", 300]] as const) {
    test(`follows a fallback's redirect with the ${state} handshake that it has`, (context) => {
      const { cluster, client } = play(context);
      cluster.kill();
      cluster.wait(3000);
      cluster.restoreAt(3, lateMs ? [2] : [2, 3]);
      cluster.wait(lateMs);
      cluster.restoreAt(3, [2, 3]);
      cluster.wait(500);
      assert.deepEqual([cluster.told, client.node, cluster.openNodes], [resumed, 3, [3]]);
      assert.deepEqual([cluster.linksTo(2).length, cluster.linksTo(3).length], [1, 1]);
      assert.equal(cluster.linksTo(2)[0]!.messages[0]?.case, "hello");
    });
  }

  test("goes back to the fallbacks if it is redirected to a node that is dead too", (context) => {
    const { cluster, client } = play(context);
    cluster.kill();
    cluster.restoreAt(3, [2]);
    cluster.wait(2000);
    assert.deepEqual(cluster.openNodes, [3]);
    cluster.restoreAt(2);
    cluster.wait(1000);
    assert.deepEqual([cluster.told, client.node, cluster.openNodes], [resumed, 2, [2]]);
  });

  test("resumes even in the middle of a handoff", (context) => {
    const { cluster, client, first } = play(context);
    cluster.transferMs = 60_000;
    cluster.handOff(2);
    cluster.wait(300);
    cluster.kill();
    first.listener.fail("closed");
    cluster.wait(3000);
    cluster.restoreAt(3);
    cluster.wait(400);
    assert.deepEqual([cluster.told, client.node, cluster.openNodes], [resumed, 3, [3]]);
  });

  test("ends if a fallback denies it", async (context) => {
    const { cluster, client } = play(context);
    cluster.kill();
    cluster.deniesTickets = true;
    cluster.wait(1200);
    assert.deepEqual([await reasonOf(client), cluster.openNodes], ["denied", []]);
  });

  for (const [name, options, hasFallbacks] of [
    ["the game has turned resuming off", { resume: false }, true],
    ["there is no fallback", {}, false],
  ] as const) {
    test(`ends if ${name}`, async (context) => {
      const { cluster, client } = play(context, options);
      cluster.hasFallbacks = hasFallbacks;
      cluster.tellNodes();
      cluster.wait(200);
      cluster.kill();
      cluster.wait(5200);
      assert.deepEqual([await reasonOf(client), cluster.links.length], ["link_lost", 1]);
    });
  }
});

describe("while its node is paused, a client tries the fallbacks", () => {
  test("and drops them, with nothing to tell, if the node goes on", (context) => {
    const { cluster, client } = play(context);
    cluster.tellNodes(true);
    cluster.wait(3000);
    assert.deepEqual(cluster.openNodes, [1, 2, 3]);
    cluster.tellNodes(false);
    cluster.wait(200);
    assert.deepEqual([cluster.told, client.node, cluster.openNodes], [[], 1, [1]]);
  });

  test("and resumes at one that answers", (context) => {
    const { cluster, client, first } = play(context);
    cluster.tellNodes(true);
    cluster.wait(1000);
    cluster.restoreAt(2);
    cluster.wait(400);
    assert.deepEqual([cluster.told, client.node, cluster.openNodes], [resumed, 2, [2]]);
    assert.equal(first.hasQuit, false);
  });
});
