import { fileURLToPath } from "node:url";

export const sourceFolder = fileURLToPath(new URL("..", import.meta.url));
export const pageFolder = fileURLToPath(new URL("../../../build/web/play", import.meta.url));
export const libraryFolder = fileURLToPath(new URL("../../../build/web/library", import.meta.url));
