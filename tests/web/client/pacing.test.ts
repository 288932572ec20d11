// Inputs at 60 Hz against a model of the server's input queue and limits, on a virtual clock.

import assert from "node:assert/strict";
import { test } from "node:test";
import { toBinary } from "@bufbuild/protobuf";
import { ClientPacketSchema } from "../../../client_sim/web/generated/messages_pb.ts";
import { arena } from "../../../client_sim/web/index.ts";
import { dice } from "../support/dice.ts";
import { ScriptedServer, welcomeWith } from "../support/scripted_server.ts";

interface Scene {
  tickRate?: number;
  snapshotRate?: number;
  uploadBytesPerSecond?: number;
  loss?: number;
  roundTripAt(nowMs: number): number;
  /** The round trip that the server tells; by default, its latest measurement. */
  toldMs?: number;
  /** While true, packets carry no tick and inputs are ignored. */
  isLoadingAt?(nowMs: number): boolean;
  onMs?(server: ScriptedServer): void;
}

/** Runs for 20 s. Gives each applied input's time and delay since it was made, and the bytes. */
function run(scene: Scene) {
  const { tickRate = 60, snapshotRate = tickRate, uploadBytesPerSecond, loss = 0 } = scene;
  const terms = { tickRate, snapshotRate, uploadBytesPerSecond };
  const server = new ScriptedServer(arena.game, welcomeWith(terms));
  const roll = dice(7);
  const arrivals = new Map<number, (() => void)[]>();
  const carry = (deliver: () => void) => {
    const atMs = server.nowMs + Math.ceil(scene.roundTripAt(server.nowMs) / 2);
    if (roll() >= loss) {
      arrivals.set(atMs, [...arrivals.get(atMs) ?? [], deliver]);
    }
  };
  const sentMs = new Map<number, number>();
  const applied: { atMs: number; delayMs: number }[] = [];
  const bytesBySecond = Array<number>(21).fill(0);
  let waiting: number[] = [];
  let [tick, newest, measuredMs, ack] = [0, 0, scene.roundTripAt(0), 0n];
  const tickSentMs = new Map<bigint, number>();

  while (server.nowMs < 20_000) {
    scene.onMs?.(server);
    const packet = server.wait(1);
    const { nowMs } = server;
    const isLoading = () => scene.isLoadingAt?.(server.nowMs);
    if (packet) {
      bytesBySecond[Math.floor(nowMs / 1000)]! += toBinary(ClientPacketSchema, packet).length + 19;
      const numbers = packet.inputs.map((_, i) => Number(packet.firstInput) + i);
      numbers.forEach((number) => sentMs.set(number, sentMs.get(number) ?? nowMs));
      carry(() => {
        if (packet.ack > ack && tickSentMs.has(packet.ack - 1n)) {
          measuredMs = server.nowMs - tickSentMs.get((ack = packet.ack) - 1n)!;
        }
        waiting.push(...numbers.filter((n) => !isLoading() && n > newest && n <= tick + 48));
        newest = waiting.at(-1) ?? newest;
      });
    }
    arrivals.get(nowMs)?.forEach((deliver) => deliver());
    if (nowMs * tickRate >= (tick + 1) * 1000) {
      const sequence = ++tick;
      waiting = waiting.filter((number) => number + tickRate / 2 >= tick);
      for (let count = 0; count < 2 && waiting[0]! <= tick; count++) {
        applied.push({ atMs: nowMs, delayMs: nowMs - sentMs.get(waiting.shift()!)! });
      }
      const snapshot = {
        tick: BigInt(isLoading() ? 0 : tick),
        inputLead: newest ? newest - tick : undefined,
        roundTripMs: scene.toldMs ?? measuredMs,
        own: { entity: 7n },
        stream: server.acknowledgement(),
      };
      if (tick % (tickRate / snapshotRate) === 0) {
        tickSentMs.set(BigInt(sequence), nowMs);
        carry(() => server.send(sequence, snapshot));
      }
    }
  }

  /** Requires that nearly every tick of a span has an input, and that none takes too long. */
  const assertPlays = (fromMs: number, toMs: number, maxDelayMs: number, minShare = 0.95) => {
    const span = applied.filter(({ atMs }) => atMs >= fromMs && atMs < toMs);
    const share = span.length / ((toMs - fromMs) / 1000 * tickRate);
    const delayMs = Math.max(...span.map((input) => input.delayMs));
    assert.ok(share >= minShare, `from ${fromMs} ms, ${share} of the ticks had an input`);
    assert.ok(delayMs <= maxDelayMs, `from ${fromMs} ms, an input took ${delayMs} ms`);
  };
  return { server, assertPlays, mostBytes: Math.max(...bytesBySecond) };
}

for (const [name, scene] of Object.entries<Partial<Scene>>({
  "at 60 Hz": {},
  "with snapshots at 20 Hz": { snapshotRate: 20 },
  "at 120 Hz": { tickRate: 120, snapshotRate: 30 },
  "with loss": { loss: 0.05 },
  "on a server that never tells of it": { toldMs: 30 },
})) {
  test(`the round trip steps from 30 ms to 1.2 s and back, ${name}`, () => {
    const roundTripAt = (nowMs: number) => nowMs > 4000 && nowMs < 12_000 ? 1200 : 30;
    const { assertPlays } = run({ roundTripAt, ...scene });
    assertPlays(1000, 4000, 120);
    assertPlays(4000 + 2.5 * 1200, 4000 + 3.5 * 1200, 750);
    assertPlays(8000, 12_000, 750);
    // The inputs that were already numbered for later ticks must first run out.
    assertPlays(13_400, 14_400, scene.toldMs ? 500 : 120);
    assertPlays(16_000, 20_000, 120);
  });
}

test("after 3 s of packets with no tick, play goes on at once with the same entity", () => {
  const { assertPlays } = run({
    roundTripAt: () => 100,
    isLoadingAt: (nowMs) => nowMs > 5000 && nowMs < 8000,
    onMs: ({ nowMs, play }) => assert.ok(nowMs < 1000 || play.prediction.body, "no own entity"),
  });
  assertPlays(8300, 9300, 120);
  assertPlays(9300, 20_000, 120);
});

test("with 4,000 bytes a second, inputs are repeated less but all apply", () => {
  const { assertPlays, mostBytes } = run({ roundTripAt: () => 150, uploadBytesPerSecond: 4000 });
  assertPlays(2000, 20_000, 150, 0.99);
  assert.ok(mostBytes < 4400, `${mostBytes} bytes went in a second`);
});

test("at 120 Hz, they are also sent less often, and an event still gets through", () => {
  const { server, assertPlays, mostBytes } = run({
    tickRate: 120,
    roundTripAt: () => 150,
    uploadBytesPerSecond: 4000,
    onMs({ nowMs, session }) {
      if (nowMs === 10_000) {
        session.sendEvent({ type: 1, data: new Uint8Array(2000), entity: 0 });
      }
    },
  });
  assertPlays(2000, 10_000, 200, 0.99);
  assert.ok(mostBytes < 4400, `${mostBytes} bytes went in a second`);
  assert.equal(server.messages.at(-1)?.body.case, "event");
});
