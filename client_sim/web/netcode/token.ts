import { xchacha20poly1305 } from "@noble/ciphers/chacha.js";
import { equalBytes, utf8ToBytes } from "@noble/ciphers/utils.js";
import type { Address } from "../types.ts";
import { readAddress, writeAddress } from "./address.ts";
import { Reader, Writer } from "./bytes.ts";

export const ambitProtocolId = 0x414d424954n;
export const netcodeVersion: Uint8Array = utf8ToBytes("NETCODE 1.03\0");
export const keyBytes = 32;
export const tagBytes = 16;
export const tokenNonceBytes = 24;
export const userDataBytes = 256;
export const maxAddresses = 32;
const tokenBytes = 2048;
const privateTokenBytes = 1024;

interface Shared {
  protocolId: bigint;
  /** In Unix seconds. */
  created: bigint;
  expires: bigint;
  nonce: Uint8Array;
  timeoutS: number;
  clientKey: Uint8Array;
  serverKey: Uint8Array;
}

/** What a client can read in its token. `clientKey` is for what the client sends. */
export interface Token extends Shared {
  privateToken: Uint8Array;
  addresses: Address[];
}

/** What a backend puts in a token. */
export interface Grant extends Shared {
  clientId: bigint;
  userData: Uint8Array;
  addresses: readonly string[];
}

function writeRoute(writer: Writer, grant: Grant): Writer {
  writer.u32(grant.timeoutS).u32(grant.addresses.length);
  grant.addresses.forEach((address) => writeAddress(writer, address));
  return writer.bytes(grant.clientKey).bytes(grant.serverKey);
}

export function writeToken(grant: Grant, privateKey: Uint8Array): Uint8Array {
  const secret = new Writer(privateTokenBytes - tagBytes).u64(grant.clientId);
  writeRoute(secret, grant).bytes(grant.userData);
  const associated = new Writer(netcodeVersion.length + 16)
    .bytes(netcodeVersion).u64(grant.protocolId).u64(grant.expires);
  const cipher = xchacha20poly1305(privateKey, grant.nonce, associated.buffer);
  const token = new Writer(tokenBytes)
    .bytes(netcodeVersion).u64(grant.protocolId).u64(grant.created).u64(grant.expires)
    .bytes(grant.nonce).bytes(cipher.encrypt(secret.buffer));
  return writeRoute(token, grant).buffer;
}

/** Throws a RangeError that says what is wrong with it. */
export function readToken(bytes: Uint8Array): Token {
  if (bytes.length !== tokenBytes) {
    throw new RangeError(`a token is ${tokenBytes} bytes, not ${bytes.length}`);
  }
  const reader = new Reader(bytes);
  if (!equalBytes(reader.bytes(netcodeVersion.length), netcodeVersion)) {
    throw new RangeError("the token is not one of netcode 1.03");
  }
  const head = {
    protocolId: reader.u64(),
    created: reader.u64(),
    expires: reader.u64(),
    nonce: reader.bytes(tokenNonceBytes),
    privateToken: reader.bytes(privateTokenBytes),
    timeoutS: reader.u32() | 0,
  };
  const count = reader.u32();
  if (count < 1 || count > maxAddresses) {
    throw new RangeError(`a token lists 1 to ${maxAddresses} addresses, not ${count}`);
  }
  return {
    ...head,
    addresses: Array.from({ length: count }, () => readAddress(reader)),
    clientKey: reader.bytes(keyBytes),
    serverKey: reader.bytes(keyBytes),
  };
}
