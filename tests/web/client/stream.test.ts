import assert from "node:assert/strict";
import { test } from "node:test";
import { create, toBinary } from "@bufbuild/protobuf";
import { StreamSchema, type Stream } from "../../../client_sim/web/generated/messages_pb.ts";
import { ReliableStream } from "../../../client_sim/web/session/reliable_stream.ts";
import { dice } from "../support/dice.ts";

function segment(index: number, data: ArrayLike<number>): Stream {
  const segments = [{ index: BigInt(index), data: Uint8Array.from(data) }];
  return create(StreamSchema, { segments });
}

test("messages arrive once and in order through loss, repeats and reordering", () => {
  const roll = dice(1);
  const messages = [0, 1, 127, 128, 399, 400, 401, 65_600, 5, 16_384]
    .map((length) => Uint8Array.from({ length }, () => roll() * 256));
  const [sender, receiver] = [new ReliableStream(), new ReliableStream()];
  messages.forEach((message) => sender.send(message));
  const arrived: Uint8Array[] = [];
  const flying: { atMs: number; to: ReliableStream; stream: Stream }[] = [];
  for (let nowMs = 0; nowMs < 30_000; nowMs += 25) {
    for (const [from, to] of [[sender, receiver], [receiver, sender]] as const) {
      const stream = from.write(900, 100, nowMs);
      assert.ok(!stream || toBinary(StreamSchema, stream).length < 900);
      for (let copies = Math.floor(roll() * 3); stream && copies > 0; copies--) {
        flying.push({ atMs: nowMs + 25 * Math.ceil(roll() * 8), to, stream });
      }
    }
    for (const { to, stream } of flying.filter(({ atMs }) => atMs === nowMs)) {
      arrived.push(...to.read(stream));
    }
  }
  assert.deepEqual(arrived, messages);
  assert.equal(sender.write(900, 100, 60_000), undefined);
});

test("64 segments are in flight, and only the missing one is sent again", () => {
  const stream = new ReliableStream();
  stream.send(new Uint8Array(40_000));
  const indexes = (nowMs: number) => stream.write(1e6, 80, nowMs)?.segments.map((s) => s.index);
  assert.equal(indexes(0)?.length, 64);
  stream.read(create(StreamSchema, { receivedAhead: 2n ** 64n - 2n }));
  assert.equal(indexes(179), undefined);
  assert.deepEqual(indexes(180), [0n]);
});

test("a repeated segment is acknowledged again", () => {
  const stream = new ReliableStream();
  assert.deepEqual(stream.read(segment(0, [1, 9])), [Uint8Array.of(9)]);
  const acknowledgements = () => [0, 1, 2, 3].map(() => stream.write(900, 0, 0)?.received);
  assert.deepEqual(acknowledgements(), [1n, 1n, 1n, undefined]);
  assert.deepEqual(stream.read(segment(0, [1, 9])), []);
  assert.deepEqual(acknowledgements(), [1n, 1n, 1n, undefined]);
});

test("what is out of bounds is an error", () => {
  const read = (stream: Stream) => () => new ReliableStream().read(stream);
  assert.throws(read(segment(64, [1])), /segment 64/);
  assert.throws(read(segment(0, [])), /of 0 bytes/);
  assert.throws(read(segment(0, new Uint8Array(401))), /of 401 bytes/);
  assert.throws(read(segment(0, [0xc1, 0x80, 0x04])), /over 65600 bytes/);
  assert.throws(read(segment(0, [0x80, 0x80, 0x80])), /over 65600 bytes/);
  assert.throws(read(create(StreamSchema, { received: 1n })), /never sent/);
  const stream = new ReliableStream();
  stream.send(new Uint8Array(1_000_000));
  assert.throws(() => stream.checkRoom(65_536), /a megabyte/);
});
