// Clocks, inputs and the own entity, on a virtual clock.

import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { toBinary } from "@bufbuild/protobuf";
import { ClientPacketSchema } from "../../../client_sim/web/generated/messages_pb.ts";
import { arena, slide } from "../../../client_sim/web/index.ts";
import { dice } from "../support/dice.ts";
import { assertNear } from "../support/near.ts";
import { ScriptedServer, tickMs, type Packet } from "../support/scripted_server.ts";

/** A minute over a link that loses 5% each way. The figures are for its last 40 seconds. */
function runLink(delayMsAt: (nowMs: number) => number, stalledAt: (nowMs: number) => boolean) {
  const roll = dice(2);
  const server = new ScriptedServer();
  const arrivals = new Map<number, (() => void)[]>();
  const carry = (deliver: () => void) => {
    const atMs = server.nowMs + delayMsAt(server.nowMs) + 5 * Math.floor(roll() * 5);
    if (roll() >= 0.05) {
      arrivals.set(atMs, [...arrivals.get(atMs) ?? [], deliver]);
    }
  };
  const leads: number[] = [];
  const delays: number[] = [];
  let [tick, highest, moment] = [0, 0, -Infinity];
  while (server.nowMs < 60_000) {
    const sent = server.wait(5);
    const last = sent?.inputs.length ? Number(sent.firstInput) + sent.inputs.length - 1 : 0;
    carry(() => highest = last <= tick + 48 ? Math.max(highest, last) : highest);
    arrivals.get(server.nowMs)?.forEach((deliver) => deliver());
    const drawn = server.play.draw(server.nowMs)?.moment ?? moment;
    assert.ok(drawn >= moment && drawn <= server.play.tick + 4);
    moment = drawn;
    if (server.nowMs % tickMs === 0 && !stalledAt(server.nowMs)) {
      const sequence = ++tick;
      const packet = { tick: BigInt(tick), inputLead: highest ? highest - tick : undefined };
      carry(() => server.send(sequence, packet));
      if (server.nowMs > 20_000) {
        leads.push(highest - tick);
        delays.push(server.play.tick - moment);
      }
    }
  }
  const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;
  const late = mean(leads.map((lead) => Number(lead < 0)));
  return { late, lead: mean(leads), delay: mean(delays) };
}

describe("the clocks keep inputs just ahead, and the moment just behind", () => {
  const never = () => false;
  for (const [name, delayMsAt, stalledAt] of [
    ["on a steady link", () => 75, never],
    ["after the delay grows", (ms) => ms < 10_000 ? 20 : 250, never],
    ["after the delay shrinks", (ms) => ms < 10_000 ? 250 : 20, never],
    ["after the server stalls", () => 75, (ms) => ms > 5000 && ms < 9000],
  ] satisfies [string, ...Parameters<typeof runLink>][]) {
    test(name, () => {
      const { late, lead, delay } = runLink(delayMsAt, stalledAt);
      assert.ok(late < 0.01, `${late} of the inputs were late`);
      assert.ok(lead >= 1 && lead < 2.5, `the mean lead was ${lead}`);
      assert.ok(delay > 2 && delay < 4, `the mean delay was ${delay}`);
    });
  }
});

describe("inputs", () => {
  test("they start a round trip and two ticks ahead, and repeat until the server has them", () => {
    const server = new ScriptedServer();
    server.send(1, { tick: 100n, roundTripMs: 3 * tickMs });
    const next = (ms: number) => {
      const { firstInput, inputs } = server.wait(ms)!;
      return [firstInput, inputs.map(({ viewLag }) => Math.round(viewLag / 64))];
    };
    assert.deepEqual(next(0), [105n, [7]]);
    assert.deepEqual(next(tickMs), [105n, [7, 7]]);
    server.send(2, { tick: 101n, inputLead: 4 });
    // So long a lead slows the clock a little.
    assert.deepEqual(next(1.1 * tickMs), [106n, [7, 7]]);
  });

  test("the longest, with a long event, still fit a datagram", () => {
    const server = new ScriptedServer({ ...arena.game, encodeInput: () => new Uint8Array(64) });
    server.send(1, {});
    server.session.sendEvent({ type: 1, data: new Uint8Array(65_536), entity: 0 });
    for (let sequence = 2; sequence < 40; sequence++) {
      server.send(sequence, {});
      const packet = server.wait(tickMs)!;
      assert.ok(toBinary(ClientPacketSchema, packet).length <= 1175);
      assert.ok(packet.inputs.length > 0 && packet.stream?.segments.length);
    }
  });
});

describe("prediction", () => {
  /** Walks along x from 10, at 0.3 m a tick, for inputs 102 to 105. */
  function walker() {
    const server = new ScriptedServer();
    server.input = { move: { x: 5, y: 0 }, aim: 0 };
    server.send(1, { tick: 100n, roundTripMs: 0, own: { entity: 7n, x: 10, y: 5 } });
    [0, tickMs, tickMs, tickMs].forEach((ms) => server.wait(ms));
    const correct = (sequence: number, own: Packet["own"]) => {
      server.send(sequence, { own: { entity: 7n, y: 5, ...own } as Packet["own"] });
    };
    const drawn = () => server.play.prediction.placements(1, server.nowMs).get(7)?.pose;
    return { server, prediction: server.play.prediction, correct, drawn };
  }

  test("a correction replays the inputs that the server has not applied", () => {
    const { prediction, correct } = walker();
    assertNear(prediction.body, 11.2, 5);
    correct(4, { x: 20, inputLag: 1n });
    assertNear(prediction.body, 20.6, 5);
    correct(3, { x: 50 });
    assertNear(prediction.body, 20.6, 5);
  });

  test("the difference is smoothed away, unless it was a teleport", () => {
    const { server, correct, drawn } = walker();
    correct(3, { x: 12 });
    assertNear(drawn(), 11.2, 5);
    server.nowMs += 1000;
    assertNear(drawn(), 12.6, 5);
    correct(4, { x: 80, jumps: 1 });
    assertNear(drawn(), 80.3, 5);
  });

  test("the dead stay put, and a second with no word of the entity ends control", () => {
    const { server, prediction, correct } = walker();
    correct(2, { x: 10, state: Uint8Array.of(1) });
    assertNear(prediction.body, 10, 5);
    for (let sequence = 3; sequence < 23; sequence++) {
      server.send(sequence, {});
    }
    assert.ok(prediction.body);
    server.send(23, {});
    assert.equal(prediction.body, undefined);
  });
});

test("a body slides along walls of its own space, and stops in corners and at the bounds", () => {
  const server = new ScriptedServer();
  const walls = [
    { id: 1n, points: [10, 0, 10, 20, 0, 20] },
    { id: 2n, points: [30, 10, 40, 10, 40, 20, 30, 20], solid: true },
    { id: 3n, points: [50, 0, 50, 20], space: 1 },
    { id: 4n, points: [60, 0, 60, 20] },
    { id: 4n, points: [] },
    { id: 5n, points: [86, -5, 71, 10] },
    { id: 6n, points: [71, 76, 72, 76, 72, 78, 71, 78], solid: true },
    { id: 7n, points: [73, 75, 74, 75, 74, 76, 73, 76], solid: true },
  ];
  server.say(1, { case: "walls", value: { walls } });
  const walk = (x: number, y: number, dx: number, dy: number) => {
    const body = { id: 1, x, y, heading: 0, space: 0, state: new Uint8Array() };
    return slide(body, { x: dx, y: dy }, 0.5, server.session.world!);
  };
  // A slide ends a thousandth of its length off the wall.
  assertNear(walk(9, 5, 2, 2), 9.4985, 7);
  assertNear(walk(9.5, 5, -1, 0), 8.5, 5);
  assertNear(walk(9, 18, 3, 3), 9.5, 19.5, 0.005);
  assertNear(walk(28, 8, 3, 3), 30 - Math.SQRT1_2 / 2, 10 - Math.SQRT1_2 / 2);
  assertNear(walk(80.29, 0, 0.2, 0), 80.29, 0);
  assertNear(walk(28, 15, 30, 0), 29.5, 15);
  assertNear(walk(43, 10, -5, 0), 40.5, 10);
  assertNear(walk(49, 5, 15, 0), 64, 5);
  assertNear(walk(99, 50, 3, 1), 100, 51);
  // As on the server, a body gets through a gap of just its own width.
  assertNear(walk(72.5, 76, -0.1, -0.15), 72.5, 75.85, 0.002);
});
