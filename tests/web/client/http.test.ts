// Asking for a guest's token, of things that are and are not a server.

import assert from "node:assert/strict";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { test, type TestContext } from "node:test";
import { joinAsGuest } from "../../../client_sim/web/index.ts";

async function serve(context: TestContext, listener: RequestListener) {
  const server = createServer(listener);
  await new Promise<void>((done) => server.listen(0, "127.0.0.1", done));
  const close = () => server.close().closeAllConnections();
  context.after(close);
  return { host: `127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}

test("a path in the server's address is kept, for the token and for play", async (context) => {
  const asked: unknown[] = [];
  const { host } = await serve(context, (request, response) => {
    asked.push(request.url);
    response.end(JSON.stringify({ token: "AAAA", websocket: "/play" }));
  });
  for (const [path, prefix] of [["", ""], ["/", ""], ["/a/b", "/a/b"], ["/a/b/", "/a/b"]]) {
    const { webSocketUrl } = await joinAsGuest(`http://${host}${path}`);
    assert.deepEqual([asked.pop(), webSocketUrl], [`${prefix}/join`, `ws://${host}${prefix}/play`]);
  }
});

for (const [name, cause, listener] of [
  ["a proxy's 502", /status 502 from a proxy/, (_, reply) => reply.writeHead(502).end("<html>")],
  ["the server's refusal", /no token: full/, (_, reply) => {
    reply.writeHead(503).end(JSON.stringify({ error: "full" }));
  }],
  ["a web page", /did not answer as an Ambit server/, (_, reply) => reply.end("<html>")],
  ["a huge Content-Length", /answer is over 65536 bytes/, (_, reply) => {
    reply.writeHead(200, { "content-length": 2 ** 40 }).write("{");
  }],
  ["a long body with no length", /answer is over 65536 bytes/, (_, reply) => {
    reply.write(Buffer.alloc(1 << 20));
  }],
  ["a closed socket", /no answer from .*closed/, (request) => request.socket.end()],
] satisfies [string, RegExp, RequestListener][]) {
  test(`${name} is named`, async (context) => {
    const { host } = await serve(context, listener);
    await assert.rejects(joinAsGuest(`http://${host}`), cause);
  });
}

test("a port on which nothing listens is named", async (context) => {
  const { host, close } = await serve(context, () => {});
  close();
  await assert.rejects(joinAsGuest(`http://${host}`), /no answer from .*ECONNREFUSED/);
});
