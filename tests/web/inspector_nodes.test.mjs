// The inspector page on the runs of tests/inspector/cluster_run.hpp: three nodes of one world.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launchBrowser } from "./support/browser.mjs";
import { expectText, expectTick, watchCanvasText, withPage } from "./support/inspector_page.mjs";
import { eventually, Stage } from "./support/programs.mjs";

const first = 1_000_000_000;
const [ann, wolf] = ["10000000001", "10000000002"];

let browser;
let stage;
let inspector;

before(async () => {
  browser = await launchBrowser();
  stage = await Stage.create();
  const writer = stage.start("write_ticket_run", stage.logs, "--cluster");
  assert.equal(await writer.exited, 0, writer.stderr);
  ({ inspector } = await stage.view());
});

after(async () => {
  await browser?.close();
  await stage?.close();
});

test("names the regions, counts the ghosts, and goes from node to node", async () => {
  await withPage(browser, `${inspector}/#tick=${first + 35}`, async (page) => {
    await expectText(page, "#overview", /Node west \(node 1\)/);
    await expectText(page, "#legend", /ghosts · 1/);
    const drawn = await watchCanvasText(page);
    await page.keyboard.press("0");
    await eventually(async () => assert.match(await drawn(), /middle \(node 2\)/));

    await page.selectOption("#node", { label: "middle (node 2)" });
    await expectText(page, "#legend", /ghosts · 4/);
    await expectTick(page, first + 35);
    assert.ok(await page.locator("#notice").isHidden());

    await page.selectOption("#node", { label: "east (node 3)" });
    await expectText(page, "#notice", /Tick 1000000035 was not recorded; this is 1000000040/);
  });
});

test("leads from a ghost to its owner", async () => {
  const hash = `tick=${first + 69}&entity=${ann}&other=${wolf}`;
  await withPage(browser, `${inspector}/#${hash}`, async (page) => {
    await expectText(page, "#identity", /A ghost.*Owner middle \(node 2\)/);
    await page.getByText("Go to its owner").click();
    await expectText(page, "#why", /It is a ghost on node 2.*since the observer came from node 1/);
    await eventually(() => assert.match(page.url(), /run=middle%2Frun-/));
    await page.reload();
    await expectText(page, "#identity", /client 4711/);
  });
});
