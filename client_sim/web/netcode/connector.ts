import {
  deriveKey, openPacket, packetType, parseServerPacket, sealPacket, writeRequest,
  type SealedPacket,
} from "./packet.ts";
import { SequenceWindow } from "./sequence_window.ts";
import type { Token } from "./token.ts";

const resendMs = 100;
const disconnectCopies = 5;
const nothing = new Uint8Array();

export type ConnectorState
  = "requesting" | "responding" | "connected" | "denied" | "timed_out" | "disconnected";

export interface Payload {
  sequence: number;
  bytes: Uint8Array;
}

interface Challenge {
  body: Uint8Array;
  sendKey: Uint8Array;
  receiveKey: Uint8Array;
}

/** One netcode connection to one address. It has no socket and no clock. */
export class Connector {
  state: ConnectorState = "requesting";
  readonly #token: Token;
  readonly #salt: Uint8Array;
  readonly #send: (datagram: Uint8Array) => void;
  readonly #seen = new SequenceWindow();
  #challenge: Challenge | undefined;
  #sequence = 0n;
  #heardMs: number;
  #sentMs = -Infinity;

  /** The salt must be drawn anew for each connector, or a key and nonce could be used twice. */
  constructor(token: Token, salt: Uint8Array, send: (datagram: Uint8Array) => void, nowMs: number) {
    this.#token = token;
    this.#salt = salt;
    this.#send = send;
    this.#heardMs = nowMs;
  }

  /** When the server was last heard, or else when the attempt began. */
  get heardMs(): number {
    return this.#heardMs;
  }

  /** Whether the server has been silent for longer than the token's timeout. */
  isOverdue(nowMs: number): boolean {
    const { timeoutS } = this.#token;
    return timeoutS > 0 && nowMs - this.#heardMs > timeoutS * 1000;
  }

  /** Takes any bytes, and gives the payload in them if there is one. */
  receive(datagram: Uint8Array, nowMs: number): Payload | undefined {
    const packet = parseServerPacket(datagram);
    if (!packet) {
      return undefined;
    }
    if (packet.type <= packetType.challenge) {
      this.#receiveAnswer(packet, nowMs);
      return undefined;
    }
    const expected = this.state === "connected"
      || (this.state === "responding" && packet.type === packetType.keepAlive);
    const sequence = Number(packet.sequence);
    if (!expected || !this.#challenge || !this.#seen.isFresh(sequence)) {
      return undefined;
    }
    const bytes = openPacket(packet, this.#challenge.receiveKey, this.#token.protocolId);
    if (!bytes) {
      return undefined;
    }
    this.#seen.note(sequence);
    this.#heardMs = nowMs;
    this.state = packet.type === packetType.disconnect ? "disconnected" : "connected";
    return packet.type === packetType.payload ? { sequence, bytes } : undefined;
  }

  /** Sends what is due, and notices silence. */
  update(nowMs: number): void {
    if (!["requesting", "responding", "connected"].includes(this.state)) {
      return;
    }
    if (this.isOverdue(nowMs)) {
      this.state = "timed_out";
    } else if (nowMs - this.#sentMs >= resendMs) {
      this.#sentMs = nowMs;
      if (!this.#challenge) {
        this.#send(writeRequest(this.#token, this.#salt));
      } else if (this.state === "responding") {
        this.#seal(packetType.response, this.#challenge.body);
      } else {
        this.#seal(packetType.keepAlive, new Uint8Array(8));
      }
    }
  }

  sendPayload(bytes: Uint8Array, nowMs: number): void {
    if (this.state === "connected") {
      this.#sentMs = nowMs;
      this.#seal(packetType.payload, bytes);
    }
  }

  disconnect(): void {
    // While responding, the server may already count the client as connected.
    if (this.state === "connected" || this.state === "responding") {
      for (let copy = 0; copy < disconnectCopies; copy++) {
        this.#seal(packetType.disconnect, nothing);
      }
    }
    this.state = "disconnected";
  }

  #receiveAnswer(packet: SealedPacket, nowMs: number): void {
    const denied = packet.type === packetType.denied;
    if (this.state !== "requesting" && !(this.state === "responding" && denied)) {
      return;
    }
    const receiveKey = deriveKey(this.#token.serverKey, this.#salt, packet.serverNonce);
    const body = openPacket(packet, receiveKey, this.#token.protocolId);
    if (body && denied) {
      this.state = "denied";
    } else if (body) {
      const sendKey = deriveKey(this.#token.clientKey, this.#salt, packet.serverNonce);
      this.#challenge = { body, sendKey, receiveKey };
      this.state = "responding";
      this.#heardMs = nowMs;
      this.#sentMs = -Infinity;
    }
  }

  #seal(type: number, body: Uint8Array): void {
    if (this.#challenge) {
      const header = { type, sequence: this.#sequence++, serverNonce: nothing };
      this.#send(sealPacket(header, body, this.#challenge.sendKey, this.#token.protocolId));
    }
  }
}
