// The library with what a browser cannot have: UDP, and a backend's tokens.

export * from "./index.ts";
export { mintToken, parseKey, type MintOptions } from "./mint.ts";
export { udp } from "./net/udp.ts";
