import type { Address } from "../types.ts";
import { Reader, Writer } from "./bytes.ts";

const ipv4 = 1;
const ipv6 = 2;
const maxAddressBytes = 19;

/** The eight groups of an IPv6 address in brackets. URL checks it and writes it in hex alone. */
function ipv6Groups(host: string): number[] | undefined {
  if (!URL.canParse(`http://${host}`)) {
    return undefined;
  }
  const [head = [], tail = []] = new URL(`http://${host}`).hostname.slice(1, -1).split("::")
    .map((half) => half.split(":").filter(Boolean).map((group) => parseInt(group, 16)));
  return [...head, ...Array<number>(8 - head.length - tail.length).fill(0), ...tail];
}

/** Takes `192.0.2.1:7777` or `[2001:db8::1]:7777`, and throws for anything else. */
export function writeAddress(writer: Writer, text: string): void {
  const [, four, six, digits] = /^(?:((?:\d+\.){3}\d+)|(\[[\w:.]+\])):(\d+)$/.exec(text) ?? [];
  const port = Number(digits);
  const octets = four?.split(".").map(Number);
  const groups = six === undefined ? undefined : ipv6Groups(six);
  const portFits = port >= 1 && port <= 0xffff;
  if (portFits && octets?.every((octet) => octet <= 0xff)) {
    writer.u8(ipv4).bytes(octets).u16(port);
  } else if (portFits && groups) {
    writer.u8(ipv6);
    groups.forEach((group) => writer.u16(group));
    writer.u16(port);
  } else {
    throw new RangeError(
      `${JSON.stringify(text)} is not an IP address and port, like 192.0.2.1:7777 or [::1]:7777`,
    );
  }
}

export function readAddress(reader: Reader): Address {
  const family = reader.u8();
  if (family !== ipv4 && family !== ipv6) {
    throw new RangeError(`the token has an address of unknown type ${family}`);
  }
  const host = family === ipv4
    ? reader.bytes(4).join(".")
    : Array.from({ length: 8 }, () => reader.u16().toString(16)).join(":");
  return { host, port: reader.u16() };
}

/** The address as a token would give it, or undefined for text that `writeAddress` refuses. */
export function parseAddress(text: string): Address | undefined {
  const writer = new Writer(maxAddressBytes);
  try {
    writeAddress(writer, text);
  } catch {
    return undefined;
  }
  return readAddress(new Reader(writer.buffer));
}
