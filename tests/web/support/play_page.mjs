/** @typedef {import("playwright-core").Page} Page */

/**
 * Waits until the page is in play, and gives the player's entity and name.
 * @param {Page} page
 */
export async function playerOf(page) {
  await page.locator("#door").waitFor({ state: "hidden" });
  const found = await page.waitForFunction(() => {
    const { own, entities, isLinkDown } = globalThis.ambit;
    const entity = !isLinkDown && entities.get(own?.id);
    return entity && { entity: entity.id, name: entity.properties.get("name") };
  });
  return found.jsonValue();
}

/**
 * @param {Page} page
 * @param {string} name
 */
export async function join(page, name) {
  await page.getByRole("textbox", { name: "Your name" }).fill(name);
  await page.keyboard.press("Enter");
  return playerOf(page);
}
