// What a tab remembers across a reload.

import { fromBase64 } from "../netcode/bytes.ts";

export interface Seat {
  name: string;
  ticket: Uint8Array | undefined;
}

const keyFor = (server: string) => `ambit seat at ${server}`;

/** False if the browser gives the page no storage. */
export function saveSeat(server: string, { name, ticket }: Seat): boolean {
  try {
    const text = ticket && btoa(String.fromCharCode(...ticket));
    sessionStorage.setItem(keyFor(server), JSON.stringify({ name, ticket: text }));
    return true;
  } catch {
    return false;
  }
}

/** Removes it from storage, which a duplicated tab would inherit, ticket and all. */
export function takeSeat(server: string): Seat | undefined {
  try {
    const { name, ticket } = JSON.parse(sessionStorage.getItem(keyFor(server)) ?? "");
    sessionStorage.removeItem(keyFor(server));
    return { name: String(name), ticket: ticket ? fromBase64(ticket) : undefined };
  } catch {
    return undefined;
  }
}
