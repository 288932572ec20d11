// The library, for browsers and Node alike. docs/web-client.md is its manual.

export * as arena from "./arena.ts";
export { Client, type ClientOptions } from "./client.ts";
export { joinAsGuest, type GuestPass } from "./net/guest.ts";
export { webSocket } from "./net/websocket.ts";
export type * from "./types.ts";
export { slide } from "./walls.ts";
