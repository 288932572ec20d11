import type { Transport } from "../types.ts";
import { whyNoWebSocket } from "./http.ts";

/** Beyond this much unsent, datagrams are dropped as a congested UDP link would drop them. */
const maxBufferedBytes = 16_384;

/** A node's HTTP address may have a path, where a proxy serves the port under one. */
function playAddressOf(nodeUrl: string): string {
  if (!/^https?:\/\//i.test(nodeUrl) || !URL.canParse(nodeUrl)) {
    throw new RangeError("its url is not an http or https address");
  }
  const url = new URL(nodeUrl);
  url.pathname = url.pathname.replace(/\/?$/, "/play");
  return url.href.replace(/^http/, "ws");
}

/**
 * Plays over the WebSocket at a `ws:` or `wss:` address, and later at those of the nodes that a
 * cluster names. Node has WebSocket from version 22.
 */
export function webSocket(address: string | URL): Transport {
  if (typeof WebSocket === "undefined") {
    throw new Error("this runtime has no WebSocket: use the udp transport, or Node 22");
  }
  let hasWorked = false;
  return (_addresses, nodeUrl) => [(listener) => {
    const target = nodeUrl === undefined ? address : playAddressOf(nodeUrl);
    const socket = new WebSocket(target);
    let opened = false;
    let closing = false;
    /** The latest datagram from before the socket opened. Sending it then saves a resend's wait. */
    let early: Uint8Array<ArrayBuffer> | undefined;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      opened = hasWorked = true;
      if (early) {
        socket.send(early);
      }
    };
    socket.onmessage = ({ data }) => {
      if (data instanceof ArrayBuffer) {
        listener.receive(new Uint8Array(data));
      }
    };
    socket.onclose = async ({ reason }) => {
      const what = opened ? "closed" : "could not be opened";
      // A client that is resuming needs its next attempt more than it needs the cause.
      const why = hasWorked || closing ? reason : await whyNoWebSocket(socket.url);
      listener.fail(`the WebSocket to ${target} ${what}${why && `: ${why}`}`);
    };
    return {
      send(datagram) {
        if (!opened) {
          early = datagram.slice();
        } else if (socket.readyState === socket.OPEN && socket.bufferedAmount < maxBufferedBytes) {
          socket.send(datagram.slice());
        }
      },
      close() {
        closing = true;
        socket.close();
      },
    };
  }];
}
