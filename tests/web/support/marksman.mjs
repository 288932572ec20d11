// A player for the play page, who knows only what is drawn and uses only the keys and the mouse.

import assert from "node:assert/strict";
import { readLog } from "./interest_log.mjs";
import { eventually } from "./programs.mjs";

/**
 * Runs in the page. It strafes, and clicks points chosen evenly from the discs that the canvas drew
 * for living bodies in range. The events are made here, since one sent from outside the browser
 * would arrive some frames after the one that it was aimed at.
 */
async function strafeAndClick({ count, seed, kind }) {
  const { ambit } = globalThis;
  const view = document.getElementById("view");
  const pen = view.getContext("2d");
  const roll = () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
  const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

  // The latest frame's opaque discs, in pixels, are taken from the canvas's own calls. The mark of
  // a hit has a body's centre too, but is translucent.
  let frame;
  let circles = [];
  let traced;
  const draw = ambit.draw.bind(ambit);
  ambit.draw = () => {
    circles = [];
    return frame = draw();
  };
  pen.arc = (x, y, radius, ...angles) => {
    const { a: scale, e, f } = pen.getTransform();
    const pixels = (value) => value / devicePixelRatio;
    const at = { x: pixels(scale * x + e), y: pixels(scale * y + f) };
    traced = { x, y, at, radius: pixels(scale * radius) };
    CanvasRenderingContext2D.prototype.arc.call(pen, x, y, radius, ...angles);
  };
  pen.fill = () => {
    if (traced && pen.globalAlpha === 1) {
      circles.push(traced);
    }
    traced = undefined;
    CanvasRenderingContext2D.prototype.fill.call(pen);
  };
  const key = (type, code) => dispatchEvent(new KeyboardEvent(type, { code }));
  const click = (clientX, clientY) => {
    const init = { clientX, clientY, bubbles: true };
    view.dispatchEvent(new PointerEvent("pointerdown", init));
    view.dispatchEvent(new MouseEvent("mousedown", init));
    view.dispatchEvent(new MouseEvent("mouseup", init));
  };

  const keys = ["KeyA", "KeyD", "KeyW", "KeyS"];
  let held;
  const strafe = () => {
    const { own: { x, y }, world: { bounds } } = ambit;
    const room = [x - bounds.minX, bounds.maxX - x, y - bounds.minY, bounds.maxY - y];
    const free = keys.filter((code, i) => code !== held && room[i] > 6);
    key("keyup", held);
    key("keydown", held = free[Math.floor(roll() * free.length)]);
  };
  strafe();
  const strafing = setInterval(strafe, 700);

  const clicks = [];
  while (clicks.length < count) {
    await sleep(240 + 40 * roll());
    const { own, others = [] } = frame ?? {};
    const away = (body) => Math.hypot(body.x - own.x, body.y - own.y);
    const bodies = others.filter(({ entity }) => entity.properties.get("health") > 0);
    const choices = bodies.filter((body) => body.entity.kind.name === kind)
      .map((body) => ({ body, circle: circles.find(({ x, y }) => x === body.x && y === body.y) }))
      .filter(({ body, circle }) => circle && away(body) < ambit.world.constants.get("rifle.range"))
      .filter(({ circle: { at } }) => document.elementFromPoint(at.x, at.y) === view);
    const { body, circle } = choices[Math.floor(roll() * choices.length)] ?? {};
    if (body) {
      const [share, angle] = [Math.sqrt(roll()), 2 * Math.PI * roll()];
      const { at, radius } = circle;
      click(at.x + share * radius * Math.cos(angle), at.y + share * radius * Math.sin(angle));
      const nearer = bodies.filter((other) => away(other) < away(body) + 0.5);
      const ids = nearer.map(({ entity }) => entity.id);
      clicks.push({ target: body.entity.id, nearer: ids, moment: frame.moment });
    }
  }
  clearInterval(strafing);
  key("keyup", held);
  Reflect.deleteProperty(ambit, "draw");
  ["arc", "fill"].forEach((name) => Reflect.deleteProperty(pen, name));
  return clicks;
}

/**
 * Shoots at bodies of a kind, and counts the clicks by what the server's log says of each:
 * `hit` its target, `blocked` by a body in front of it, `missed`, or `unfired`.
 * @param {import("playwright-core").Page} page
 * @param {string} logs
 * @param {{ count: number, seed: number, kind: string }} plan
 */
export async function shoot(page, logs, plan) {
  const clicks = await page.evaluate(strafeAndClick, plan);
  const observer = await page.evaluate(() => globalThis.ambit.world.observer);
  const shots = await eventually(async () => {
    const log = await readLog(logs);
    assert.ok(log.at(-1).tick > clicks.at(-1).moment + 60);
    return log.filter((line) => line.event === "shot" && line.observer === observer);
  });
  const counts = { hit: 0, blocked: 0, missed: 0, unfired: 0 };
  for (const { target, nearer, moment } of clicks) {
    // Clicks are over seven ticks apart.
    const shot = shots.find(({ claimed }) => Math.abs(claimed - moment) < 3);
    if (!shot) {
      counts.unfired++;
    } else if (shot.verdict === "hit" && nearer.includes(shot.target)) {
      counts[shot.target === target ? "hit" : "blocked"]++;
    } else {
      counts.missed++;
    }
  }
  return counts;
}
