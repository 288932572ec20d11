import { chacha20poly1305, hchacha } from "@noble/ciphers/chacha.js";
import { concatBytes, utf8ToBytes } from "@noble/ciphers/utils.js";
import { Writer } from "./bytes.ts";
import { keyBytes, netcodeVersion, tagBytes, type Token } from "./token.ts";

export const packetType = {
  denied: 1, challenge: 2, response: 3, keepAlive: 4, payload: 5, disconnect: 6,
} as const;

/** The size of the client's salt, and of the server's nonce. */
export const saltBytes = 8;
const requestBytes = 1086;

/** The least and the most bytes in the body of each type that a server sends. */
const serverBodies = new Map<number, [number, number]>([
  [packetType.denied, [0, 0]],
  [packetType.challenge, [308, 308]],
  [packetType.keepAlive, [8, 8]],
  [packetType.payload, [1, 1200]],
  [packetType.disconnect, [0, 0]],
]);

export interface Header {
  type: number;
  sequence: bigint;
  /** Empty, except in a denial or a challenge. */
  serverNonce: Uint8Array;
}

export interface SealedPacket extends Header {
  prefix: number;
  sealed: Uint8Array;
}

/** The key that seals one direction of one connection. */
export function deriveKey(key: Uint8Array, salt: Uint8Array, serverNonce: Uint8Array): Uint8Array {
  const words = (bytes: Uint8Array) => new Uint32Array(Uint8Array.from(bytes).buffer);
  const derived = new Uint32Array(keyBytes / 4);
  const constant = utf8ToBytes("expand 32-byte k");
  hchacha(words(constant), words(key), words(concatBytes(salt, serverNonce)), derived);
  return new Uint8Array(derived.buffer);
}

export function writeRequest(token: Token, salt: Uint8Array): Uint8Array {
  return new Writer(requestBytes)
    .u8(0).bytes(netcodeVersion).u64(token.protocolId).u64(token.expires)
    .bytes(token.nonce).bytes(token.privateToken).bytes(salt).buffer;
}

function cipherFor(header: Header, prefix: number, key: Uint8Array, protocolId: bigint) {
  const nonce = new Writer(12).u32(0).u64(header.sequence);
  const associated = new Writer(netcodeVersion.length + 9 + header.serverNonce.length)
    .bytes(netcodeVersion).u64(protocolId).u8(prefix).bytes(header.serverNonce);
  return chacha20poly1305(key, nonce.buffer, associated.buffer);
}

export function sealPacket(
  header: Header, body: Uint8Array, key: Uint8Array, protocolId: bigint,
): Uint8Array {
  const sequence = new Writer(8).u64(header.sequence).buffer;
  const length = Math.max(1, sequence.findLastIndex((byte) => byte !== 0) + 1);
  const prefix = (length << 4) | header.type;
  const sealed = cipherFor(header, prefix, key, protocolId).encrypt(body);
  return concatBytes(Uint8Array.of(prefix), sequence.slice(0, length), header.serverNonce, sealed);
}

/** Undefined unless the datagram has the type and the length of a server's packet. */
export function parseServerPacket(datagram: Uint8Array): SealedPacket | undefined {
  const prefix = datagram[0] ?? 0;
  const type = prefix & 0xf;
  const nonceAt = 1 + (prefix >> 4);
  const bodyAt = nonceAt + (type <= packetType.challenge ? saltBytes : 0);
  const bodyBytes = datagram.length - bodyAt - tagBytes;
  const limits = serverBodies.get(type);
  if (!limits || nonceAt < 2 || nonceAt > 9 || bodyBytes < limits[0] || bodyBytes > limits[1]) {
    return undefined;
  }
  const sequence = datagram.subarray(1, nonceAt)
    .reduceRight((high, byte) => (high << 8n) | BigInt(byte), 0n);
  const serverNonce = datagram.subarray(nonceAt, bodyAt);
  return { prefix, type, sequence, serverNonce, sealed: datagram.subarray(bodyAt) };
}

/** The body, or undefined if the packet was not sealed with this key. */
export function openPacket(
  packet: SealedPacket, key: Uint8Array, protocolId: bigint,
): Uint8Array | undefined {
  try {
    return cipherFor(packet, packet.prefix, key, protocolId).decrypt(packet.sealed);
  } catch {
    return undefined;
  }
}
