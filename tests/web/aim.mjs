// Measures the play page as a person meets it: a strafing player shoots at strafing bots through
// 150 ms of delay, and then the link is cut and the page reloaded. It is not part of `npm test`.
//
//   node tests/web/aim.mjs [CLICKS] [SEED]

import { setTimeout as sleep } from "node:timers/promises";
import { launchBrowser, openPage } from "./support/browser.mjs";
import { shoot } from "./support/marksman.mjs";
import { join, playerOf } from "./support/play_page.mjs";
import { Stage } from "./support/programs.mjs";
import { Proxy } from "./support/proxy.mjs";

const [count = 1000, seed = 1] = process.argv.slice(2).map(Number);
const browser = await launchBrowser();
const stage = await Stage.create();
let proxy;
try {
  const settings = { "world.size": 60, "arena.damage": false, "net.timeout_s": 5 };
  const { players } = await stage.server(settings);
  const bots = ["--bots", 10, "--scenario", "combat", "--seed", seed, "--no-referee"];
  stage.start("ambit-sim", "--server", players, ...bots);
  proxy = await Proxy.start(players);
  proxy.delayMs = 150;
  const viewport = { width: 1366, height: 650 };
  const { page } = await openPage(browser, await stage.playPage(proxy.address), { viewport });
  console.log("joined as", await join(page, "Ada"));
  await sleep(2000);

  const counts = await shoot(page, stage.logs, { count, seed, kind: "player" });
  const share = 100 * counts.hit / (counts.hit + counts.missed);
  console.log(counts, `${share.toFixed(2)}% of the shots that nothing blocked hit their target`);
  console.log("round trip", await page.textContent("#round-trip"));

  for (const how of ["close", "silence"]) {
    proxy.cut(how);
    await sleep(2000);
    proxy.mend();
    const mendedMs = Date.now();
    console.log(`after a cut (${how})`, await playerOf(page), `${Date.now() - mendedMs} ms later`);
  }
  const reloadedMs = Date.now();
  await page.reload();
  console.log("after a reload", await playerOf(page), `${Date.now() - reloadedMs} ms later`);
} finally {
  await browser.close();
  await proxy?.close();
  await stage.close();
}
