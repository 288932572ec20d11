// The play page in headless Chromium, against the real server with `arena.height`.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launchBrowser, openPage } from "./support/browser.mjs";
import { readLog } from "./support/interest_log.mjs";
import { join } from "./support/play_page.mjs";
import { eventually, Stage } from "./support/programs.mjs";
import { towersServer } from "./support/towers.mjs";

const viewport = { width: 800, height: 600 };
/** The scale at which the page starts in a window of this size. */
const pixelsPerM = 12;
let browser;
let stage;
let server;
let page;
let problems;

before(async () => {
  browser = await launchBrowser();
  stage = await Stage.create();
  server = await towersServer(stage, { "arena.damage": false });
  const address = await stage.playPage(server.players);
  // The other team's player stays at the start.
  await join((await openPage(browser, address, { viewport })).page, "Bo");
  ({ page, problems } = await openPage(browser, address, { viewport }));
  await join(page, "Ada");
});

after(async () => {
  await browser?.close();
  await stage?.close();
});

/** Holds a key until a test of the player's body passes. */
async function holdUntil(key, condition) {
  await page.keyboard.down(key);
  await eventually(async () => {
    const own = await page.evaluate(() => globalThis.ambit.own);
    assert.ok(condition(own), `${key} has led to z ${own.z} and posture ${own.posture}`);
  });
  await page.keyboard.up(key);
}

test("jumps, crouches and climbs by the keys, and shows the height", async () => {
  assert.ok(await page.getByText("jump").isVisible());
  await holdUntil("Space", ({ z }) => z > 0.5);
  await holdUntil("c", ({ z, posture }) => z === 0 && posture === 1);
  // Crouched, it is slow enough to stop within sight of the start.
  await page.keyboard.down("c");
  await holdUntil("d", ({ z }) => z >= 1);
  await page.keyboard.up("c");
  await eventually(async () => assert.match(await page.textContent("#height"), /^[1-6]\.\d m$/));
});

test("aims down at the head or the torso, by where on a body the pointer is", async () => {
  for (const [part, offM] of [["head", 0], ["torso", 0.35]]) {
    await eventually(async () => {
      const { x, y } = await page.evaluate(() => {
        const { own, others: [foe] } = globalThis.ambit.draw();
        return { x: foe.x - own.x, y: foe.y - own.y };
      });
      await page.mouse.click(
        viewport.width / 2 + x * pixelsPerM, viewport.height / 2 + (y + offM) * pixelsPerM);
      const verdicts = await page.locator("#verdicts .hit").allTextContents();
      assert.ok(verdicts.some((text) => text.includes(`in the ${part}`)), verdicts.join());
    });
    await eventually(async () => {
      const shots = (await readLog(stage.logs)).filter(({ event }) => event === "shot");
      assert.ok(shots.some(({ hitbox }) => hitbox === part), JSON.stringify(shots));
    });
  }
  assert.deepEqual(problems, [`a request to ${server.players}/join`]);
});
