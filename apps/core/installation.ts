import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

/** A file of the installed package, such as `dist/assets/x.wasm`: the same from the sources and from the bundle. */
export function installedFile(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve("tia/package.json")), path);
}
