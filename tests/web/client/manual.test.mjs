// The manual's backend and player, run as a studio would: elsewhere, on the built package.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { readLog } from "../support/interest_log.mjs";
import { projectRoot, Stage } from "../support/programs.mjs";

test("the server accepts the token that the manual's backend mints", async (context) => {
  const stage = await Stage.create();
  context.after(() => stage.close());
  const library = join(stage.folder, "node_modules/ambit-client");
  await cp(join(projectRoot, "build/web/library"), library, { recursive: true });
  const manual = await readFile(join(projectRoot, "docs/web-client.md"), "utf8");
  for (const [, file, code] of manual.matchAll(/^```js\n\/\/ (\S+)\n([^]*?)^```/gm)) {
    await writeFile(join(stage.folder, file), code);
  }

  const keyFile = await stage.keyFile();
  const server = await stage.server({
    "auth.key_file": keyFile,
    "world.size": 20,
    "world.npcs": 1,
  });
  const { stdout } = await promisify(execFile)(process.execPath, ["player.mjs"], {
    cwd: stage.folder,
    env: { KEY_FILE: keyFile, UDP_ADDRESS: server.udp },
    timeout: 60_000,
  });
  assert.match(stdout, /^npc \d+ comes into view\nyou left\n$/);

  assert.equal(await server.program.stop(), 0, server.program.stderr);
  const joins = (await readLog(stage.logs)).filter(({ event }) => event === "join");
  assert.deepEqual(joins.map(({ client_id }) => client_id), ["1234"]);
});
