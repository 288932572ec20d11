import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { projectRoot } from "./programs.mjs";

/** Stairs start 4 m east of here, and lead to a roof at 6 m. A bridge goes on from x = 91. */
export const start = { x: 62, y: 62 };

/**
 * Starts a server with height on the towers map, with every spawn point moved to `start`.
 * @param {import("./programs.mjs").Stage} stage
 */
export async function towersServer(stage, settings = {}) {
  const map = JSON.parse(await readFile(join(projectRoot, "config/maps/towers.tmj"), "utf8"));
  for (const spawn of map.layers.find(({ name }) => name === "spawns").objects) {
    Object.assign(spawn, { x: start.x * map.tilewidth, y: start.y * map.tileheight });
  }
  const path = join(stage.folder, "towers.tmj");
  await writeFile(path, JSON.stringify(map));
  return stage.server({ "world.map": path, "world.npcs": 0, "arena.height": true, ...settings });
}
