// The play page in headless Chromium, against the real server and bots, and judged by the log.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launchBrowser, openPage } from "./support/browser.mjs";
import { readLog, setsAt } from "./support/interest_log.mjs";
import { eventually, Stage } from "./support/programs.mjs";

const viewport = { width: 800, height: 600 };
const worldSize = 40;
const name = "<b>Zoë</b>";
let browser;
let stage;
let server;
let page;
let problems;
/** The page's observer and entity. */
let player;

before(async () => {
  browser = await launchBrowser();
  stage = await Stage.create();
  server = await stage.server({
    "world.size": worldSize,
    "world.npcs": 100,
    "interest.enter_radius": 12,
    "arena.damage": false,
  });
  stage.start("ambit-sim", "--server", server.players, "--bots", 12, "--no-referee");
  const address = await stage.playPage(server.players);
  ({ page, problems } = await openPage(browser, address, { viewport }));
});

after(async () => {
  await browser?.close();
  await stage?.close();
});

function position() {
  return page.evaluate(() => ({ x: globalThis.ambit.own.x, y: globalThis.ambit.own.y }));
}

/** How far the page's own position is from the one in the server's recording. */
async function distanceFromServer(entity) {
  const tick = await page.evaluate(() => globalThis.ambit.tick);
  const { x, y } = await position();
  const { entities } = await eventually(async () => {
    const reply = await fetch(`${server.inspector}/api/frame?tick=${tick}`);
    assert.ok(reply.ok);
    return reply.json();
  });
  const place = entities.id.indexOf(String(entity));
  return Math.hypot(entities.x[place] - x, entities.y[place] - y);
}

/** A shot that starts inside another body hits that one, wherever it is aimed. */
async function stepClearOfOthers() {
  const isInside = await page.evaluate(() => {
    const { own, others } = globalThis.ambit.draw();
    return others.some(({ x, y }) => Math.hypot(x - own.x, y - own.y) < 0.6);
  });
  if (isInside) {
    await page.keyboard.press((await position()).y < worldSize / 2 ? "s" : "w", { delay: 250 });
  }
}

function logThrough(tick) {
  return eventually(async () => {
    const log = await readLog(stage.logs);
    assert.ok(log.at(-1).tick > tick);
    return log;
  });
}

/** Runs in the page: the set at each tick, until one bot has both entered and left. */
async function watchABotPass() {
  const { ambit } = globalThis;
  const sets = new Map();
  const entered = new Set();
  for (let earlier; ambit.tick > 0;) {
    const others = [...ambit.entities.values()].filter(({ id }) => id !== ambit.own.id);
    sets.set(ambit.tick, others.map(({ id }) => id));
    const bots = others.filter(({ kind }) => kind.name === "player").map(({ id }) => id);
    bots.filter((id) => earlier && !earlier.includes(id)).forEach((id) => entered.add(id));
    const bot = [...entered].find((id) => !bots.includes(id));
    if (bot !== undefined) {
      return { bot, sets: [...sets] };
    }
    earlier = bots;
    await new Promise((wake) => setTimeout(wake, 10));
  }
}

test("joins as a guest, under a name that stays text", async () => {
  await page.getByRole("textbox", { name: "Your name" }).fill(name);
  await page.getByRole("button", { name: "Join" }).click();
  await page.locator("#door").waitFor({ state: "hidden" });
  await eventually(async () => assert.equal(await page.textContent("#player"), name));
  player = await page.evaluate(() => {
    const { own, world } = globalThis.ambit;
    return { entity: own.id, observer: world.observer, clientId: String(world.clientId) };
  });
  await eventually(async () => {
    const join = (await readLog(stage.logs)).find(({ client_id }) => client_id === player.clientId);
    assert.equal(join.observer, player.observer);
  });
});

test("shows a node only when the client has one", async () => {
  assert.equal(await page.locator("#node").isVisible(), false);
  await page.evaluate(() => Object.defineProperty(globalThis.ambit, "node", { value: 12 }));
  await page.locator("#node").getByText("12").waitFor();
});

test("walks by the keys, and the server agrees where to", async () => {
  const start = await position();
  const [key, sign] = start.x < worldSize / 2 ? ["d", 1] : ["a", -1];
  await page.keyboard.down(key);
  await eventually(async () => assert.ok(sign * ((await position()).x - start.x) > 5));
  await page.keyboard.up(key);
  await eventually(async () => assert.ok(await distanceFromServer(player.entity) < 0.02));
  const end = await position();
  assert.ok(sign * (end.x - start.x) > 1, `it went from ${start.x} to ${end.x}`);
  assert.equal(end.y, start.y);
});

test("sees a bot enter and leave, with the log's set each tick", { timeout: 180e3 }, async () => {
  // The server drops packets for a browser that stalls, so one spell may rightly lag the log.
  await eventually(async () => {
    const { bot, sets } = await page.evaluate(watchABotPass);
    const log = await logThrough(sets.at(-1)[0]);
    for (const [tick, ids] of sets) {
      assert.deepEqual(new Set(ids), setsAt(log, tick).get(player.observer), `at tick ${tick}`);
    }
    assert.ok(log.some(({ event, observer }) => event === "join" && observer === bot));
  });
});

test("hits what it aims at with the mouse", async () => {
  // Most NPCs stand still, so the aim holds however slowly the browser answers.
  const aimedAt = new Set();
  const announced = new Set();
  let attempts = 0;
  await eventually(async () => {
    await stepClearOfOthers();
    // A teammate may stand in the way of any one enemy, so each attempt takes the next.
    const { id, aim } = await page.evaluate((attempt) => {
      const { ambit } = globalThis;
      const { own, others } = ambit.draw();
      const away = ({ x, y }) => Math.hypot(x - own.x, y - own.y);
      const team = ambit.entities.get(own.id).properties.get("team");
      const foes = others.filter(({ entity }) => entity.kind.name === "npc"
        && entity.properties.get("team") !== team).sort((a, b) => away(a) - away(b));
      const { entity, x, y } = foes[attempt % foes.length];
      return { id: entity.id, aim: Math.atan2(y - own.y, x - own.x) };
    }, attempts++);
    aimedAt.add(id);
    await page.mouse.click(
      viewport.width / 2 + 100 * Math.cos(aim), viewport.height / 2 + 100 * Math.sin(aim));
    // The page keeps only its latest verdicts, and the log is written later than they come.
    for (const text of await page.locator("#verdicts .hit").allTextContents()) {
      announced.add(Number(/^Hit #(\d+)/.exec(text)?.[1]));
    }
    const hits = (await readLog(stage.logs)).filter(({ event, verdict, observer }) =>
      event === "shot" && verdict === "hit" && observer === player.observer);
    assert.ok(hits.some(({ target }) => aimedAt.has(target) && announced.has(target)));
  });
  await eventually(async () => assert.match(await page.textContent("#hits"), /^[1-9]\d* in /));
});

test("says that the server has stopped, and has had no error", async () => {
  assert.equal(await server.program.stop(), 0, server.program.stderr);
  await page.getByRole("alert").getByText("The server has stopped").waitFor();
  assert.deepEqual(problems, [`a request to ${server.players}/join`]);
});
