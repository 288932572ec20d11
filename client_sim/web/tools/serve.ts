// Serves the built page on loopback, and prints its address.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { parseArgs } from "node:util";
import { pageFolder } from "./folders.ts";

const host = "127.0.0.1";
const usage = "usage: npm run play -- [--server http://127.0.0.1:7780] [--port N]";
const contentTypes = new Map([
  [".html", "text/html"],
  [".css", "text/css"],
  [".js", "text/javascript"],
]);

function fail(status: number, message: string): never {
  console.error(message);
  process.exit(status);
}

function readFlags(): { server: URL; port: number } {
  try {
    const { server, port } = parseArgs({
      options: {
        server: { type: "string", default: "http://127.0.0.1:7780" },
        port: { type: "string", default: "0" },
      },
    }).values;
    if (!URL.canParse(server) || !/^https?:$/.test(new URL(server).protocol)) {
      throw new Error(`--server must be an http or https address, not "${server}"`);
    }
    if (!/^\d+$/.test(port) || Number(port) > 0xffff) {
      throw new Error(`--port must be from 0 to 65535, not "${port}"`);
    }
    return { server: new URL(server), port: Number(port) };
  } catch (error) {
    return fail(2, `${(error as Error).message}; ${usage}`);
  }
}

const { server, port } = readFlags();
if (!existsSync(join(pageFolder, "index.html"))) {
  fail(2, "the page has not been built: run npm run build");
}

// A request picks from this table, so that no path of its own ever reaches the disk.
const files = new Map(readdirSync(pageFolder).map((name) => [`/${name}`, {
  type: contentTypes.get(extname(name)) ?? "application/json",
  body: readFileSync(join(pageFolder, name)),
}]));
const query = new URLSearchParams({ server: server.href.replace(/\/$/, "") });

const listener = createServer((request, response) => {
  const [path = "/"] = (request.url ?? "/").split("?");
  const file = files.get(path === "/" ? "/index.html" : path);
  if (request.url === "/") {
    response.writeHead(302, { location: `/?${query}` }).end();
  } else if (file) {
    response.writeHead(200, { "content-type": `${file.type}; charset=utf-8` }).end(file.body);
  } else {
    response.writeHead(404, { "content-type": "text/plain" }).end("not found\n");
  }
});
listener.on("error", (error) => fail(1, `${error.message}: choose another --port`));
listener.listen(port, host, () => {
  console.log(`play http://${host}:${(listener.address() as AddressInfo).port}/`);
});
