import { fromBase64 } from "../netcode/bytes.ts";
import { ask, refusalOf } from "./http.ts";

const timeoutMs = 10_000;

export interface GuestPass {
  token: Uint8Array;
  /** The whole `ws:` or `wss:` address at which to play. */
  webSocketUrl: string;
}

/**
 * Asks a server's HTTP port for a guest's token. The address may have a path, where a proxy serves
 * the port under one. The error, if any, is fit to show a player.
 */
export async function joinAsGuest(server: string | URL): Promise<GuestPass> {
  if (!URL.canParse(server) || !/^https?:$/.test(new URL(server).protocol)) {
    throw new RangeError(`"${server}" is not a server's address, like http://127.0.0.1:7780`);
  }
  const url = new URL(server);
  url.pathname = url.pathname.replace(/\/?$/, "/join");
  const answer = await ask(url, "POST", timeoutMs);
  if (answer.status >= 300) {
    throw new Error(`${url} gave no token: ${refusalOf(answer)}`);
  }
  const { token: text, websocket } = answer.json;
  const token = typeof text === "string" ? fromBase64(text) : undefined;
  if (!token || typeof websocket !== "string" || !URL.canParse(websocket, url)) {
    throw new Error(`${url} did not answer as an Ambit server does`);
  }
  // The server does not know the proxy's prefix, so its "/play" is taken to be beside "join".
  const play = new URL(websocket.replace(/^\/(?!\/)/, "./"), url);
  return { token, webSocketUrl: play.href.replace(/^http/, "ws") };
}
