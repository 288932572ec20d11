// Tokens, sealing and the handshake, with no server.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { describe, test } from "node:test";
import { mintToken, parseKey } from "../../../client_sim/web/mint.ts";
import { Writer } from "../../../client_sim/web/netcode/bytes.ts";
import { Connector } from "../../../client_sim/web/netcode/connector.ts";
import {
  deriveKey, openPacket, packetType, parseServerPacket, sealPacket, writeRequest,
} from "../../../client_sim/web/netcode/packet.ts";
import { readToken, writeToken } from "../../../client_sim/web/netcode/token.ts";

const hex = (text: string) => Uint8Array.from(Buffer.from(text, "hex"));
const nothing = new Uint8Array();

function run(length: number, first: number, step = 1): Uint8Array {
  return Uint8Array.from({ length }, (_, i) => first + step * i);
}

function assertHash(bytes: Uint8Array, sha256: string): void {
  assert.equal(createHash("sha256").update(bytes).digest("hex"), sha256);
}

// The inputs and hashes are the known answers that the dream-net project publishes for the vectors
// of netcode-official 1.2.0. The keys are public test values.
const protocolId = 0x1122334455667788n;
const privateKey = hex("606abe6ec91910ea9a6562f66f2b30e44371d62cd19927266b3c60f4b715aba1");
const salt = run(8, 0x32);
const serverNonce = run(8, 0x50);
const tokenBytes = writeToken({
  protocolId,
  clientId: 0x0102030405060708n,
  created: 1720000000n,
  expires: 1720000100n,
  timeoutS: 15,
  addresses: ["127.0.0.1:40000", "[::1]:50000"],
  nonce: run(24, 0x64),
  clientKey: run(32, 0),
  serverKey: run(32, 0xff, -1),
  userData: run(256, 0),
}, privateKey);
const token = readToken(tokenBytes);

describe("the published vectors", () => {
  test("the token and the request", () => {
    assertHash(tokenBytes, "4bee4b774a34f0581691027fa9150f86af2b5ff4ff55ba251ee5f01fe8bf4caa");
    assertHash(
      writeRequest(token, salt), "0ce75dff353cbf19e7a6f916f8eeeb96bdf8e6b1a0f65710fa158ba675261570",
    );
    assert.deepEqual(token.addresses, [
      { host: "127.0.0.1", port: 40000 },
      { host: "0:0:0:0:0:0:0:1", port: 50000 },
    ]);
  });

  test("the derived keys", () => {
    const keys = [run(32, 1, 3), run(32, 2, 5)]
      .map((key) => deriveKey(key, hex("15283b4e6174879a"), hex("1d344b627990a7be")));
    assertHash(
      Buffer.concat(keys), "c31b2ae92ec2abd348f6668310bbb24198dbe710107144e08bd2316797eb7c18",
    );
  });

  const slots = new Writer(8).u32(7).u32(32).buffer;
  for (const [name, body, sha256] of [
    ["denied", nothing, "00e578917fc75e46dfeaed63055004e674321249b6f768388ded05ecb7f0e68d"],
    ["keepAlive", slots, "007444b72073998dc2d688c5e02548abd0a42c3ac4a993544d329786ccf1b2e5"],
    ["payload", run(1200, 0), "568eb093ce93309cd764d7f7a17d7d468e84b0d38f2bb34131f5c2e8a7c1d647"],
    ["disconnect", nothing, "0edb0d46d5de7163b20fa661def6cb5e64bb5c94c8dcd8a9c9480e0908d20d76"],
  ] as const) {
    test(`a ${name} packet`, () => {
      const key = run(32, 0x11);
      const header = {
        type: packetType[name],
        sequence: 0x1122334455n,
        serverNonce: name === "denied" ? serverNonce : nothing,
      };
      const datagram = sealPacket(header, body, key, protocolId);
      assertHash(datagram, sha256);
      assert.deepEqual(openPacket(parseServerPacket(datagram)!, key, protocolId), body);
    });
  }
});

describe("minting", () => {
  const good = { key: privateKey, clientId: 7n, addresses: ["192.0.2.1:7777"] };

  test("a token expires after its lifetime, and has keys of its own", () => {
    const mint = () => readToken(mintToken({ ...good, lifetimeS: 30, now: new Date(1_000_900) }));
    assert.deepEqual([mint().created, mint().expires], [1000n, 1030n]);
    assert.notDeepEqual(mint().clientKey, mint().clientKey);
    assert.notDeepEqual(mint().nonce, mint().nonce);
  });

  test("a key file is hex or base64", () => {
    for (const encoding of ["hex", "base64"] as const) {
      assert.deepEqual(parseKey(`${Buffer.from(privateKey).toString(encoding)}\r\n`), privateKey);
    }
    assert.throws(() => parseKey("606abe"), /32 bytes in hex or base64/);
  });

  test("bad options are named", () => {
    assert.throws(() => mintToken({ ...good, clientId: 2n ** 63n }), /clientId/);
    assert.throws(() => mintToken({ ...good, userData: new Uint8Array(257) }), /userData.*257/);
    assert.throws(() => mintToken({ ...good, lifetimeS: 0.5 }), /lifetimeS/);
    assert.throws(() => mintToken({ ...good, addresses: [] }), /number of addresses/);
    for (const address of ["example.com:1", "1.2.3.4", "1.2.3.256:1", "[1::2::3]:1", "[::1]:0"]) {
      assert.throws(() => mintToken({ ...good, addresses: [address] }), /not an IP address/);
    }
    assert.throws(() => readToken(tokenBytes.subarray(1)), /2048 bytes, not 2047/);
  });
});

describe("the connector", () => {
  function fromServer(type: number, sequence: number, body: Uint8Array, clientSalt = salt) {
    const answer = type <= packetType.challenge;
    const header = {
      type,
      sequence: BigInt(sequence) + (answer ? 2n ** 63n : 0n),
      serverNonce: answer ? serverNonce : nothing,
    };
    const key = deriveKey(token.serverKey, clientSalt, serverNonce);
    return sealPacket(header, body, key, protocolId);
  }
  const payload = (sequence: number) => fromServer(packetType.payload, sequence, run(3, 1));

  function start() {
    const types: number[] = [];
    const connector = new Connector(token, salt, (datagram) => types.push(datagram[0]! & 0xf), 0);
    return { connector, types };
  }

  function connect() {
    const { connector, types } = start();
    connector.receive(fromServer(packetType.challenge, 0, run(308, 0)), 0);
    connector.receive(fromServer(packetType.keepAlive, 0, run(8, 0)), 0);
    return { connector, types };
  }

  test("each step of the handshake is repeated ten times a second", () => {
    const { connector, types } = start();
    [0, 50, 100].forEach((ms) => connector.update(ms));
    connector.receive(fromServer(packetType.challenge, 0, run(308, 0)), 110);
    [110, 160, 210].forEach((ms) => connector.update(ms));
    assert.equal(connector.receive(payload(1), 215), undefined);
    connector.receive(fromServer(packetType.keepAlive, 0, run(8, 0)), 220);
    connector.update(310);
    connector.disconnect();
    assert.deepEqual(types, [0, 0, 3, 3, 4, 6, 6, 6, 6, 6]);
  });

  test("a payload is taken once, and not from 256 behind", () => {
    const { connector } = connect();
    const taken = [300, 300, 45, 44, 299].map((n) => connector.receive(payload(n), 0)?.sequence);
    assert.deepEqual(taken, [300, undefined, 45, undefined, 299]);
  });

  test("a damaged datagram changes nothing", () => {
    const { connector } = connect();
    const whole = payload(5);
    whole.forEach((byte, at) => {
      assert.equal(connector.receive(whole.with(at, byte ^ 0x80), 0), undefined);
      assert.equal(connector.receive(whole.subarray(0, at), 0), undefined);
    });
    assert.deepEqual(connector.receive(whole, 0), { sequence: 5, bytes: run(3, 1) });
  });

  test("a denial counts only for this attempt, and only before it has connected", () => {
    const { connector } = start();
    connector.receive(fromServer(packetType.denied, 0, nothing, run(8, 9)), 0);
    assert.equal(connector.state, "requesting");
    connector.receive(fromServer(packetType.denied, 0, nothing), 0);
    assert.equal(connector.state, "denied");
    const settled = connect().connector;
    settled.receive(fromServer(packetType.denied, 1, nothing), 0);
    assert.equal(settled.state, "connected");
  });

  test("silence for the token's timeout ends it, and a replay is silence", () => {
    const { connector } = connect();
    connector.receive(payload(1), 1000);
    connector.receive(payload(1), 9000);
    connector.update(16_000);
    assert.equal(connector.state, "connected");
    connector.update(16_001);
    assert.equal(connector.state, "timed_out");
  });
});
