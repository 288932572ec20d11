// The built package's types, as a studio's strict project meets them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cp, symlink, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { projectRoot, Stage } from "../support/programs.mjs";

const plain = `
import { arena, property, slide, walk } from "ambit-client";
import type { Body, Entity, Kind, World } from "ambit-client";
declare const [world, entity]: [World, Entity];
const body: Body = { id: 1, x: 0, y: 0, heading: 0, space: 0, state: new Uint8Array() };
slide(arena.game.predict!(body, { move: body, aim: 0 }, world), body, 1, world);
// What a flat game writes for itself needs no member that comes with height.
export const kind: Kind = {
  name: "", hitboxes: [], properties: [], solidRadius: 0, deck: undefined, flight: undefined,
};
export const { z } = walk(body, { x: 0, y: 0, z: 1 }, { radius: 1, height: 2 }, world).feet;
export const health: number = entity.get(property("health", "number"));
`;

const withMessages = `
import { property, type Client, type Entity } from "ambit-client";
import { ItemSchema, UseSchema } from "./island_pb.js";
declare const [client, entity]: [Client<never>, Entity];
const item = await client.request(UseSchema, { entity: 1n }, { reply: ItemSchema });
export const count: number = item.count;
// @ts-expect-error An id is a bigint.
client.send(UseSchema, { entity: 1 });
// @ts-expect-error An item has no weight.
entity.entries(property("inventory", ItemSchema)).get(0)?.weight;
`;

test("the types need Protobuf-ES only in a game that has messages", async (context) => {
  const stage = await Stage.create();
  context.after(() => stage.close());
  const here = (path) => join(stage.folder, path);
  const check = async (code) => {
    await writeFile(here("game.ts"), code);
    const tsc = join(projectRoot, "node_modules/typescript/bin/tsc");
    const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2023"];
    const options = { cwd: stage.folder, encoding: "utf8" };
    const { stdout, status } = spawnSync(process.execPath, [tsc, ...flags, "game.ts"], options);
    assert.deepEqual([stdout, status], ["", 0]);
  };
  await writeFile(here("package.json"), "{\"type\": \"module\"}");
  const library = join(projectRoot, "build/web/library");
  await cp(library, here("node_modules/ambit-client"), { recursive: true });
  await check(plain);

  await symlink(join(projectRoot, "node_modules/@bufbuild"), here("node_modules/@bufbuild"));
  await cp(join(projectRoot, "client_sim/web/generated/island_pb.ts"), here("island_pb.ts"));
  await check(withMessages);
});
