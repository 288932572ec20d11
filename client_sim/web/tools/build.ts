// Bundles the page, and the library as a package that needs no other.

import { copyFile, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build, type BuildOptions } from "esbuild";
import { libraryFolder, pageFolder, sourceFolder } from "./folders.ts";

const common: BuildOptions = {
  absWorkingDir: sourceFolder,
  bundle: true,
  format: "esm",
  target: "es2023",
  sourcemap: true,
};

for (const folder of [pageFolder, libraryFolder]) {
  await rm(folder, { recursive: true, force: true });
}

await build({
  ...common,
  entryPoints: ["play/main.ts", "play/style.css", "play/index.html"],
  loader: { ".html": "copy" },
  minify: true,
  outdir: pageFolder,
});

await build({
  ...common,
  entryPoints: ["index.ts", "node.ts"],
  external: ["node:*"],
  splitting: true,
  outdir: libraryFolder,
});

const entry = (name: string) => ({ types: `./types/${name}.d.ts`, default: `./${name}.js` });
const manifest = {
  name: "ambit-client",
  version: "1.0.0",
  description: "A client for Ambit servers, for browsers and Node",
  license: "MIT",
  type: "module",
  exports: { ".": entry("index"), "./node": entry("node") },
  peerDependencies: { "@bufbuild/protobuf": "^2.0.0" },
  peerDependenciesMeta: { "@bufbuild/protobuf": { optional: true } },
};
await writeFile(join(libraryFolder, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
await copyFile(join(sourceFolder, "../../LICENSE"), join(libraryFolder, "LICENSE"));
