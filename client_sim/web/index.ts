// The library, for browsers and Node alike. docs/web-client.md is its manual.

export * as arena from "./arena.ts";
export { Client } from "./client.ts";
export { messageType, readMessage } from "./messages.ts";
export { eyeOf, hitboxCentre, hitboxesOf, rotationOf } from "./motion/hitboxes.ts";
export { joinAsGuest, type GuestPass } from "./net/guest.ts";
export { webSocket } from "./net/websocket.ts";
export type { ClientOptions, RequestOptions } from "./options.ts";
export { property, readChange } from "./properties.ts";
export { RequestError, type RequestFailure } from "./request_error.ts";
export type * from "./types.ts";
export { slide } from "./walls.ts";
export { distanceToWall3, overlapsWall, walk } from "./walls3.ts";
