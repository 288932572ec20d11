import { equalBytes } from "@noble/ciphers/utils.js";
import type * as wire from "../generated/messages_pb.ts";
import type { EntryKey, PropertySpec, PropertyValue } from "../types.ts";
import type { Holdings } from "./holdings.ts";

/** About what a key, a place in a map and an empty value take. */
const overheadBytes = 256;

// A byte order mark is part of a player's text like any other character.
export const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });

type Listener<Key> = (key: Key, oldValue?: PropertyValue, value?: PropertyValue) => void;

function valueOf(spec: PropertySpec, sent?: wire.Property): PropertyValue | undefined {
  const number = Number(sent?.number ?? 0);
  switch (spec.type) {
    case "number":
      return number * spec.precision;
    case "flag":
      return number !== 0;
    case "text":
      return utf8.decode(sent?.data);
    case "bytes":
      return sent?.data.slice() ?? new Uint8Array();
    case "entity":
      return number;
    default:
      return undefined;
  }
}

function isSame(a?: PropertyValue, b?: PropertyValue): boolean {
  return typeof a === "object" && typeof b === "object" ? equalBytes(a, b) : Object.is(a, b);
}

function bytesOf(value?: PropertyValue): number {
  const isLong = typeof value === "object" || typeof value === "string";
  return value === undefined ? 0 : overheadBytes + (isLong ? value.length : 0);
}

/** Values by key, as the game sees them: an entity's properties, or a collection's entries. */
export class ValueTable<Key extends EntryKey> {
  readonly shown = new Map<Key, PropertyValue>();
  readonly #holdings: Holdings;
  readonly #onChange: Listener<Key>;
  /** For each reference that names an entity, held or not: how to stop watching it. */
  readonly #watches = new Map<Key, () => void>();

  constructor(holdings: Holdings, onChange: Listener<Key>) {
    this.#holdings = holdings;
    this.#onChange = onChange;
  }

  /** With nothing sent, the value is 0 or empty. */
  set(key: Key, spec: PropertySpec, sent?: wire.Property): void {
    this.#unwatch(key);
    const value = valueOf(spec, sent);
    if (spec.type === "entity" && typeof value === "number" && value !== 0) {
      const show = () => this.#show(key, this.#holdings.has(value) ? value : 0);
      this.#watches.set(key, this.#holdings.watch(value, show));
      show();
    } else {
      this.#show(key, value);
    }
  }

  erase(key: Key): void {
    this.#unwatch(key);
    this.#show(key, undefined);
  }

  /** The entity has left. Its last values stay readable, and change no more. */
  release(): void {
    for (const [key, value] of this.shown) {
      this.#unwatch(key);
      this.#holdings.charge(-bytesOf(value));
    }
  }

  #unwatch(key: Key): void {
    this.#watches.get(key)?.();
    this.#watches.delete(key);
  }

  #show(key: Key, value: PropertyValue | undefined): void {
    const oldValue = this.shown.get(key);
    if (isSame(oldValue, value)) {
      return;
    }
    this.#holdings.charge(bytesOf(value) - bytesOf(oldValue));
    if (value === undefined) {
      this.shown.delete(key);
    } else {
      this.shown.set(key, value);
    }
    this.#onChange(key, oldValue, value);
  }
}
