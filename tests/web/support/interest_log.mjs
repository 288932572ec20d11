import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";

/**
 * The events of a short run's interest log, which has not been rotated.
 * @param {string} logs A folder that holds one run.
 */
export async function readLog(logs) {
  const files = (await readdir(logs, { recursive: true })).filter((name) => /\.jsonl$/.test(name));
  const texts = await Promise.all(files.sort().map((name) => readFile(join(logs, name), "utf8")));
  // The last line of a live log may be unfinished.
  return texts.join("").split("\n").slice(0, -1).map((line) => JSON.parse(line));
}

/**
 * Every observer's set at the end of a tick, from the enters and leaves alone.
 * @param {{ tick: number, event: string, observer: number, entity: number }[]} events
 * @param {number} lastTick
 */
export function setsAt(events, lastTick) {
  /** @type {Map<number, Set<number>>} */
  const sets = new Map();
  for (const { tick, event, observer, entity } of events) {
    if (tick <= lastTick && event === "enter") {
      sets.set(observer, (sets.get(observer) ?? new Set()).add(entity));
    } else if (tick <= lastTick && event === "leave") {
      sets.get(observer).delete(entity);
    }
  }
  return sets;
}
