import { mkdtemp, readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:net";
import { join } from "node:path";
import { eventually, findInstalled } from "./programs.mjs";

/**
 * Different ports that were free on loopback a moment ago, since nginx cannot be given port 0.
 * @param {number} count
 * @returns {Promise<number[]>}
 */
export async function freePorts(count) {
  const servers = Array.from({ length: count }, () => createServer());
  await Promise.all(servers.map((each) => new Promise((up) => each.listen(0, "127.0.0.1", up))));
  const ports = servers.map((each) => each.address().port);
  await Promise.all(servers.map((each) => new Promise((done) => each.close(done))));
  return ports;
}

/**
 * Runs nginx as one foreground process, which the stage ends, and waits until it is listening.
 * @param {import("./programs.mjs").Stage} stage
 * @param {string} http What a file in /etc/nginx/conf.d would hold.
 */
export async function startNginx(stage, http) {
  for (const [line] of http.matchAll(/\blisten\s[^;]*;/g)) {
    if (!line.startsWith("listen 127.0.0.1:")) {
      throw new Error(`nginx may listen only on loopback: ${line}`);
    }
  }
  const folder = await mkdtemp(join(stage.folder, "nginx-"));
  const temporary = ["client_body", "proxy", "fastcgi", "scgi", "uwsgi"]
    .map((name) => `${name}_temp_path ${join(folder, name)};`);
  const [config, pidFile] = [join(folder, "nginx.conf"), join(folder, "pid")];
  await writeFile(config, `
    daemon off;
    master_process off;
    pid ${pidFile};
    events {}
    http {
      types { text/html html; text/css css; application/javascript js; }
      access_log off;
      ${temporary.join("\n")}
      ${http}
    }`);
  const nginx = stage.start(findInstalled("nginx"), "-p", folder, "-e", "stderr", "-c", config);
  // nginx writes this file once it has bound its ports.
  await eventually(() => readFile(pidFile), 20_000).catch(() => {
    throw new Error(`nginx did not start:\n${nginx.stderr}`);
  });
  return nginx;
}
