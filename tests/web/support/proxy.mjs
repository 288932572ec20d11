import { connect, createServer } from "node:net";

/** A TCP proxy on loopback before a server's HTTP port, with a delay, cuts and a path prefix. */
export class Proxy {
  /** Added to each round trip. */
  delayMs = 0;
  /** @type {string} */
  address;
  /** If set, this is given each request's head, and may return a whole reply of its own. */
  intercept;
  #server = createServer({ noDelay: true }, (socket) => this.#accept(socket));
  #sockets = new Set();
  #silenced = new WeakSet();
  #isCut = false;
  #prefix;
  #port;

  /** @param {string} target Such as http://127.0.0.1:7780 */
  static async start(target, prefix = "") {
    const proxy = new Proxy();
    proxy.#port = Number(new URL(target).port);
    proxy.#prefix = prefix;
    await new Promise((done) => proxy.#server.listen(0, "127.0.0.1", done));
    proxy.address = `http://127.0.0.1:${proxy.#server.address().port}${prefix}`;
    return proxy;
  }

  /**
   * Ends every connection, and takes no new ones until `mend`.
   * @param {"close" | "silence"} how A silenced connection stays open, and never works again.
   */
  cut(how) {
    this.#isCut = true;
    for (const socket of this.#sockets) {
      this.#silenced.add(socket);
      if (how === "close") {
        socket.destroy();
      }
    }
  }

  mend() {
    this.#isCut = false;
  }

  close() {
    this.cut("close");
    return new Promise((done) => this.#server.close(done));
  }

  #accept(near) {
    if (this.#isCut) {
      near.destroy();
      return;
    }
    const far = connect({ host: "127.0.0.1", port: this.#port, noDelay: true });
    this.#relay(far, near, (chunk) => chunk);
    this.#relay(near, far, (chunk) => {
      const text = chunk.toString("latin1");
      const [, path] = /^[A-Z]+ (\/\S*) HTTP\/1/.exec(text) ?? [];
      if (!path) {
        return chunk;
      }
      const reply = path.startsWith(`${this.#prefix}/`)
        ? this.intercept?.(text)
        : "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n";
      if (reply) {
        near.end(reply);
        return Buffer.alloc(0);
      }
      return Buffer.from(text.replace(path, path.slice(this.#prefix.length)), "latin1");
    });
  }

  #relay(from, to, rewrite) {
    // One queue keeps the order, which timers of different lengths would not.
    const queue = [];
    const later = (act) => {
      queue.push(act);
      setTimeout(() => {
        const next = queue.shift();
        return this.#silenced.has(from) || next();
      }, this.delayMs / 2);
    };
    this.#sockets.add(from);
    from.on("error", () => from.destroy());
    from.on("data", (chunk) => later(() => to.write(rewrite(chunk))));
    from.on("close", () => {
      this.#sockets.delete(from);
      later(() => to.end());
    });
  }
}
