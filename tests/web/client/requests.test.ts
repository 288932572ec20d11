// Typed messages and requests, through a whole client on mocked timers. Two of the protocol's own
// messages stand in for a game's.

import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import {
  ConstantSchema, Goodbye_Reason, LaunchSchema,
} from "../../../client_sim/web/generated/messages_pb.ts";
import { messageType, readMessage, RequestError } from "../../../client_sim/web/index.ts";
import { eventOf } from "../../../client_sim/web/messages.ts";
import { FakeServer } from "../support/fake_server.ts";
import { encode } from "../support/scripted_server.ts";

function inPlay(context: TestContext, resume = false) {
  const server = new FakeServer(context);
  const client = server.connect({ resume });
  server.wait(1000);
  server.told.length = 0;
  const link = server.links[0]!;
  const received = () => link.messages.flatMap((body) => body.case === "event" ? body.value : []);
  const answer = (request: bigint, value: object) => {
    link.stream.send(encode({ case: "event", value: { ...value, entity: 0n, request } }));
  };
  const ask = (timeoutMs?: number) => client.request(ConstantSchema, {}, { timeoutMs });
  return { server, client, link, received, answer, ask };
}

function failure(promise: Promise<unknown>): Promise<string> {
  return promise.then(() => "answered", (error) => (
    error instanceof RequestError ? `${error.reason}: ${error.message}` : String(error)
  ));
}

test("a message's type is the protocol page's hash, and only a valid one is read", () => {
  assert.equal(messageType({ typeName: "island.Chat" }), 0xe956bb18);
  const event = eventOf(ConstantSchema, { name: "rope" });
  assert.equal(readMessage(ConstantSchema, event)?.name, "rope");
  assert.equal(readMessage(LaunchSchema, event), undefined);
  assert.equal(readMessage(ConstantSchema, { ...event, data: event.data.slice(0, -1) }), undefined);
});

test("requests go in order with messages, and each gets its own answer", async (context) => {
  const { server, client, received, answer, ask } = inPlay(context);
  const typed = () => client.request(ConstantSchema, { name: "a" }, { reply: LaunchSchema });
  const first = typed();
  client.send(ConstantSchema, { name: "b" });
  const [rejected, mistyped] = [failure(ask()), failure(typed())];
  server.wait(200);
  assert.deepEqual(received().map(({ request }) => request), [1n, 0n, 2n, 3n]);
  assert.equal(readMessage(ConstantSchema, { ...received()[1]!, entity: 0 })?.name, "b");

  answer(3n, { type: 1 });
  answer(2n, { rejected: true, data: Buffer.from("no room") });
  answer(1n, eventOf(LaunchSchema, { x: 4 }));
  answer(1n, { rejected: true });
  answer(99n, {});
  server.wait(200);
  assert.equal((await first).x, 4);
  assert.equal(await rejected, "rejected: no room");
  assert.match(await mistyped, /^bad_reply: .* ambit.wire.Launch/);
  assert.deepEqual(server.told, []);
});

test("one times out, and its late answer is skipped", async (context) => {
  const { server, answer, ask } = inPlay(context);
  const [hasty, patient] = [failure(ask(500)), failure(ask())];
  server.wait(600);
  [1n, 2n].forEach((number) => answer(number, {}));
  server.wait(200);
  assert.match(await hasty, /^timed_out/);
  assert.deepEqual([await patient, server.told], ["answered", []]);
});

test("one dies with its connection, though the client resumes", async (context) => {
  const { server, link, ask } = inPlay(context, true);
  const lost = failure(ask());
  link.isCut = true;
  server.wait(3000);
  assert.equal(server.told.at(-1), "resumed");
  assert.equal(await lost, "link_lost: the link was lost");
});

test("a goodbye or a close ends those that wait, and later ones are not sent", async (context) => {
  const { server, link, ask } = inPlay(context);
  const kicked = failure(ask());
  server.sayGoodbye(link, Goodbye_Reason.KICKED);
  server.wait(100);
  assert.match(await kicked, /^link_lost: .*kicked/);
  assert.equal(await failure(ask()), "not_sent: the connection has ended");

  const client = server.connect();
  server.wait(1000);
  const closed = failure(client.request(ConstantSchema, {}));
  client.close();
  server.wait(1100);
  assert.equal(await closed, "link_lost: you left");
});

test("one is not sent before play, when too long, or beyond 1,024", async (context) => {
  const { server, client, ask } = inPlay(context);
  const long = { type: 1, data: new Uint8Array(65_537), entity: 0 };
  assert.match(await failure(client.sendRequest(long)), /^not_sent: .*at most 65536/);
  const all = Array.from({ length: 1025 }, () => failure(ask()));
  assert.match(await all[1024]!, /^not_sent: 1024 requests/);
  assert.match(await failure(server.connect().request(ConstantSchema, {})), /^not_sent: .*in play/);
});

test("one is not sent to a server without the feature", async (context) => {
  const server = new FakeServer(context);
  server.hasTickets = false;
  const client = server.connect();
  server.wait(1000);
  const outcome = await failure(client.request(ConstantSchema, {}));
  assert.equal(outcome, "not_sent: the server takes no requests");
});
