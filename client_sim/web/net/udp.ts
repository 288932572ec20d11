import { createSocket } from "node:dgram";
import type { Address, Link, LinkListener, Transport } from "../types.ts";

/** Errors that mean no more than a lost datagram. If they last, the timeout ends the link. */
const passingErrors = ["ECONNREFUSED", "ECONNRESET", "EHOSTUNREACH", "ENETUNREACH", "ENOBUFS"];

function open({ host, port }: Address, listener: LinkListener): Link {
  const socket = createSocket(host.includes(":") ? "udp6" : "udp4");
  let connected = false;
  let closing = false;
  let sending = 0;
  /** The latest datagram from before the socket was ready. Sending it saves a resend's wait. */
  let early: Uint8Array | undefined;
  const report = (error?: NodeJS.ErrnoException | null) => {
    if (error && !passingErrors.includes(error.code ?? "")) {
      listener.fail(`UDP to ${host} port ${port} failed: ${error.message}`);
    }
  };
  const closeOnceSent = () => {
    if (closing && sending === 0) {
      socket.close();
    }
  };
  const send = (datagram: Uint8Array) => {
    if (!connected) {
      early = datagram;
    } else if (!closing) {
      sending++;
      socket.send(datagram, (error) => {
        sending--;
        closeOnceSent();
        report(error);
      });
    }
  };
  socket.on("error", report);
  socket.on("connect", () => {
    connected = true;
    if (early) {
      send(early);
    }
  });
  socket.on("message", (datagram) => listener.receive(datagram));
  socket.connect(port, host);
  return {
    send,
    close() {
      closing = true;
      closeOnceSent();
    },
  };
}

/** Plays over UDP, at the first of the token's addresses that lets the client in. */
export function udp(): Transport {
  return (addresses) => addresses.map((address) => (listener) => open(address, listener));
}
