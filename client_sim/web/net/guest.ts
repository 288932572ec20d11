import { fromBase64 } from "../netcode/bytes.ts";

const timeoutMs = 10_000;

export interface GuestPass {
  token: Uint8Array;
  /** The whole `ws:` or `wss:` address at which to play. */
  webSocketUrl: string;
}

/** Asks a server's HTTP port for a guest's token. The error, if any, is fit to show a player. */
export async function joinAsGuest(server: string | URL): Promise<GuestPass> {
  if (!URL.canParse(server) || !/^https?:$/.test(new URL(server).protocol)) {
    throw new RangeError(`"${server}" is not a server's address, like http://127.0.0.1:7780`);
  }
  const url = new URL("/join", server);
  const response = await fetch(url, { method: "POST", signal: AbortSignal.timeout(timeoutMs) })
    .catch((cause: unknown) => {
      const hint = "it is down, or its net.allowed_origins lacks this page";
      throw new Error(`no answer from ${url.origin}: ${hint}`, { cause });
    });
  const answer: Record<string, unknown> = Object(await response.json().catch(() => null));
  if (!response.ok) {
    const cause = typeof answer.error === "string" ? answer.error : `status ${response.status}`;
    throw new Error(`${url.origin} gave no token: ${cause}`);
  }
  const token = typeof answer.token === "string" ? fromBase64(answer.token) : undefined;
  if (!token || typeof answer.websocket !== "string") {
    throw new Error(`${url} did not answer as an Ambit server does`);
  }
  return { token, webSocketUrl: new URL(answer.websocket, url).href.replace(/^http/, "ws") };
}
