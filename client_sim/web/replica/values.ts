import type * as wire from "../generated/messages_pb.ts";
import { ProtocolError } from "../session/protocol_error.ts";
import type { Change, EntryKey, Kind, PropertySpec, PropertyValue } from "../types.ts";
import type { Holdings } from "./holdings.ts";
import { utf8, ValueTable } from "./value_table.ts";

const maxKeyBytes = 64;
/** While it catches up, a client may hold this many times a collection's `maxEntries`. */
const catchUpFactor = 3;

type Listener = (change: Omit<Change, "entity">) => void;

function keyOf({ key }: wire.EntryChanges_Entry): EntryKey {
  if (key.case === "text" && key.value.length <= maxKeyBytes) {
    return utf8.decode(key.value);
  }
  if (key.case === "number" && key.value <= Number.MAX_SAFE_INTEGER) {
    return Number(key.value);
  }
  throw new ProtocolError("an entry's key is missing or too long");
}

/** One entity's properties and collections. */
export class Values {
  readonly kind: Kind;
  readonly #holdings: Holdings;
  readonly #onChange: Listener;
  readonly #properties: ValueTable<string>;
  readonly #collections = new Map<PropertySpec, ValueTable<EntryKey>>();
  /** Of the newest packet whose properties were applied. */
  #sequence = -1;

  constructor(kind: Kind, holdings: Holdings, onChange: Listener) {
    this.kind = kind;
    this.#holdings = holdings;
    this.#onChange = onChange;
    this.#properties = new ValueTable(holdings, (name, oldValue, value) => {
      // A property's first value comes with the enter, and is no change.
      if (oldValue !== undefined) {
        onChange({ name, key: undefined, oldValue, value });
      }
    });
  }

  get properties(): ReadonlyMap<string, PropertyValue> {
    return this.#properties.shown;
  }

  entries(spec: PropertySpec): ReadonlyMap<EntryKey, PropertyValue> {
    return this.#collection(spec).shown;
  }

  /** An enter replaces every property, and a change only those that it lists. */
  takeProperties(sent: readonly wire.Property[], isEnter: boolean, sequence: number): void {
    if (sequence <= this.#sequence || (!isEnter && sent.length === 0)) {
      return;
    }
    this.#sequence = sequence;
    this.kind.properties.forEach((spec, index) => {
      const listed = sent.findLast((property) => property.index === index);
      if (spec.maxEntries === 0 && (listed || isEnter)) {
        this.#properties.set(spec.name, spec, listed);
      }
    });
  }

  takeEntries({ property, reset, entries }: wire.EntryChanges): void {
    const spec = this.kind.properties[property];
    if (!spec?.maxEntries) {
      throw new ProtocolError(`property ${property} of kind "${this.kind.name}" is no collection`);
    }
    const table = this.#collection(spec);
    if (reset) {
      // An entry that is erased and at once set again has not been away, as the game sees it.
      const listed = new Set(entries.map(keyOf));
      [...table.shown.keys()].filter((key) => !listed.has(key)).forEach((key) => table.erase(key));
    }
    for (const entry of entries) {
      if (entry.value) {
        table.set(keyOf(entry), spec, entry.value);
      } else {
        table.erase(keyOf(entry));
      }
    }
    if (table.shown.size > catchUpFactor * spec.maxEntries) {
      throw new ProtocolError(`the collection "${spec.name}" has far more entries than it may`);
    }
  }

  eraseEntries(): void {
    for (const table of this.#collections.values()) {
      table.shown.forEach((_, key) => table.erase(key));
    }
  }

  release(): void {
    this.#properties.release();
    this.#collections.forEach((table) => table.release());
  }

  #collection(spec: PropertySpec): ValueTable<EntryKey> {
    let table = this.#collections.get(spec);
    if (!table) {
      table = new ValueTable(this.#holdings, (key, oldValue, value) => {
        this.#onChange({ name: spec.name, key, oldValue, value });
      });
      this.#collections.set(spec, table);
    }
    return table;
  }
}
