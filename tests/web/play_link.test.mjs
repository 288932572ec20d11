// The play page in headless Chromium, behind a proxy that adds a path, 150 ms, and faults.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launchBrowser, openPage } from "./support/browser.mjs";
import { readLog } from "./support/interest_log.mjs";
import { shoot } from "./support/marksman.mjs";
import { join, playerOf } from "./support/play_page.mjs";
import { eventually, Stage } from "./support/programs.mjs";
import { Proxy } from "./support/proxy.mjs";

const viewport = { width: 1366, height: 650 };
let browser;
let stage;
let proxy;
let page;
let player;

before(async () => {
  browser = await launchBrowser();
  stage = await Stage.create();
  const settings = { "world.size": 40, "world.npcs": 9, "arena.damage": false, "net.grace_s": 60 };
  proxy = await Proxy.start((await stage.server(settings)).players, "/games/ambit");
  proxy.delayMs = 150;
  ({ page } = await openPage(browser, await stage.playPage(proxy.address), { viewport }));
});

after(async () => {
  await browser?.close();
  await proxy?.close();
  await stage?.close();
});

const reply = (status, headers = "") => `HTTP/1.1 ${status}\r\n${headers}Content-Length: 0\r\n\r\n`;
const verdicts = () => page.locator("#verdicts li").allTextContents();

async function logged(event) {
  return (await readLog(stage.logs)).filter((line) => line.event === event);
}

test("names the cause when a proxy is in the way, and Enter tries again", async () => {
  const anyOrigin = "Access-Control-Allow-Origin: *\r\n";
  for (const [intercept, cause] of [
    [() => reply("502 Bad Gateway"), /a proxy's own error, such as 502/],
    [() => reply("502 Bad Gateway", anyOrigin), /status 502 from a proxy/],
    [(head) => /^upgrade:/im.test(head) && reply("400 Bad Request"), /the upgrade was refused/],
  ]) {
    proxy.intercept = intercept;
    await page.keyboard.press("Enter");
    await page.getByRole("alert").getByText(cause).waitFor();
  }
  proxy.intercept = undefined;
});

test("a name stops growing at 64 bytes, between two characters, and is accepted", async () => {
  const field = page.getByRole("textbox", { name: "Your name" });
  await field.fill(`${"a".repeat(60)}👩‍🚀`);
  assert.equal(await field.inputValue(), "a".repeat(60));
  player = await join(page, "あ".repeat(23));
  assert.equal(player.name, "あ".repeat(21));
});

test("a strafing player hits the bodies that it clicks, as they are drawn", async () => {
  // A browser that stalls loses inputs, and with them its aim, so one volley may rightly fail.
  let seed = 0;
  await eventually(async () => {
    const counts = await shoot(page, stage.logs, { count: 20, seed: ++seed, kind: "npc" });
    assert.ok(counts.hit >= 10 && counts.missed === 0, JSON.stringify(counts));
  });
});

test("a shot that a teammate stops is not shown as a hit", async () => {
  let seed = 100;
  await eventually(async () => {
    await shoot(page, stage.logs, { count: 2, seed: ++seed, kind: "npc" });
    assert.match((await verdicts()).join(), /is on your team/);
  });
  const teams = await page.evaluate(() => {
    const { entities, own } = globalThis.ambit;
    const team = (id) => entities.get(id).properties.get("team");
    return Object.fromEntries([...entities.keys()].map((id) => [id, team(id) === team(own.id)]));
  });
  for (const text of await verdicts()) {
    const [, hit, id] = /^(Hit )?#(\d+)/.exec(text) ?? [];
    assert.ok(!id || teams[id] === !hit, text);
  }
});

/** Runs in the page: fires, and says whether the frame that counts the shot also shows it. */
async function showsShotAtOnce() {
  const view = document.getElementById("view");
  const pen = view.getContext("2d");
  const shots = () => document.getElementById("hits").textContent.split(" in ")[1];
  const before = shots();
  let hasTracer = false;
  // Of all that is white, only the player's own tracer fades.
  pen.stroke = () => hasTracer ||= pen.strokeStyle === "#e3e9f3" && pen.globalAlpha < 1;
  view.dispatchEvent(new MouseEvent("mousedown", { bubbles: true }));
  while (shots() === before) {
    hasTracer = false;
    await new Promise(requestAnimationFrame);
  }
  view.dispatchEvent(new MouseEvent("mouseup", { bubbles: true }));
  Reflect.deleteProperty(pen, "stroke");
  return hasTracer;
}

test("the player's own tracer does not wait for the server", async () => {
  await eventually(async () => {
    // Earlier tracers fade meanwhile.
    await page.waitForTimeout(700);
    assert.ok(await page.evaluate(showsShotAtOnce));
  });
});

test("the rifle waits for a rocket's cooldown, and no shot is refused", async () => {
  await page.keyboard.press("2");
  await page.mouse.move(900, 300);
  await page.mouse.down();
  await page.locator("#verdicts .launched").first().waitFor();
  await page.keyboard.press("1");
  await eventually(async () => {
    const shots = await logged("shot");
    const rocket = shots.findIndex(({ weapon }) => weapon === "rocket");
    assert.ok(rocket >= 0 && shots.slice(rocket).some(({ weapon }) => weapon === "rifle"));
  });
  await page.mouse.up();
  assert.deepEqual((await logged("shot")).filter(({ verdict }) => verdict === "refused"), []);
});

test("Space does not press a weapon's button, and a right click opens no menu", async () => {
  await page.getByRole("button", { name: "Melee" }).click();
  await page.keyboard.press("1");
  await page.keyboard.press("Space");
  await page.evaluate(() => new Promise(requestAnimationFrame));
  assert.equal(await page.getAttribute("#rifle", "aria-pressed"), "true");
  const opensMenu = await page.locator("#view").evaluate((view) => (
    view.dispatchEvent(new MouseEvent("contextmenu", { bubbles: true, cancelable: true }))
  ));
  assert.equal(opensMenu, false);
});

for (const how of ["close", "silence"]) {
  test(`a cut link (${how}) shows a notice, and the player keeps their entity`, async () => {
    proxy.cut(how);
    await page.getByText("The link is down").waitFor();
    proxy.mend();
    await page.getByText("Back in the game").waitFor();
    assert.deepEqual(await playerOf(page), player);
  });
}

test("a reload keeps the entity and the name, twice", async () => {
  for (let reloads = 0; reloads < 2; reloads++) {
    await page.reload();
    assert.deepEqual(await playerOf(page), player);
  }
  assert.equal((await logged("join")).length, 1);
});

test("after Leave, Enter joins as a new player", async () => {
  await page.getByRole("button", { name: "Leave" }).click();
  await page.getByRole("alert").getByText("You left the game").waitFor();
  await page.keyboard.press("Enter");
  const next = await playerOf(page);
  assert.ok(next.entity !== player.entity && next.name === player.name);
  player = next;
});

test("a reload whose ticket is denied or unanswered joins as a new guest", async () => {
  for (const isForged of [false, true]) {
    await page.evaluate((isForged) => {
      const { ambit } = globalThis;
      const { ticket } = ambit;
      // This byte is in the private token.
      ticket[100] ^= Number(isForged);
      addEventListener("pagehide", () => ambit.close());
      Object.defineProperty(ambit, "ticket", { value: ticket });
    }, isForged);
    await page.reload();
    const next = await playerOf(page);
    assert.ok(next.entity !== player.entity && next.name === player.name);
    player = next;
  }
});
