import type { Transport } from "../types.ts";

/** Beyond this much unsent, datagrams are dropped as a congested UDP link would drop them. */
const maxBufferedBytes = 16_384;

/** Plays over the WebSocket at a `ws:` or `wss:` address. Node has WebSocket from version 22. */
export function webSocket(address: string | URL): Transport {
  if (typeof WebSocket === "undefined") {
    throw new Error("this runtime has no WebSocket: use the udp transport, or Node 22");
  }
  return () => [(listener) => {
    const socket = new WebSocket(address);
    let opened = false;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => opened = true;
    socket.onmessage = ({ data }) => {
      if (data instanceof ArrayBuffer) {
        listener.receive(new Uint8Array(data));
      }
    };
    socket.onclose = ({ reason }) => {
      const what = opened ? "closed" : "could not be opened";
      listener.fail(`the WebSocket to ${address} ${what}${reason && `: ${reason}`}`);
    };
    return {
      send(datagram) {
        if (socket.readyState === WebSocket.OPEN && socket.bufferedAmount < maxBufferedBytes) {
          socket.send(datagram.slice());
        }
      },
      close: () => socket.close(),
    };
  }];
}
