import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { defineConfig } from "tsdown";

const sources = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts") && !path.endsWith(".test.ts"))
    .map((path) => join(folder, path))
    .sort();

/** Names this build's caches, so that a changed analyser never reads what another one wrote. */
const analyserVersion = [...sources("apps/core/languages"), ...sources("apps/core/selection"), "package.json"]
  .reduce((hash, path) => hash.update(readFileSync(path)), createHash("sha1"))
  .digest("hex")
  .slice(0, 12);

/** A file named `NAME.entry.ts` runs in a thread or process of its own, as `dist/NAME.cjs`. */
const entries = sources("apps").filter((path) => path.endsWith(".entry.ts"));

export default defineConfig({
  entry: Object.fromEntries(entries.map((path) => [basename(path, ".entry.ts"), path])),
  platform: "node",
  target: "node20.19",
  // Node 20 loads CommonJS so much sooner that a warm selection is a tenth quicker.
  format: "cjs",
  checks: { legacyCjs: false },
  dts: false,
  logLevel: "warn",
  define: { "process.env.TIA_ANALYSER_VERSION": JSON.stringify(analyserVersion) },
  deps: {
    // Loading these file by file would cost more than a whole warm selection.
    alwaysBundle: [
      /^(zod|commander|picomatch|env-paths|jsonc-parser|smol-toml|yaml|lru-cache)(\/|$)/,
      /^@modelcontextprotocol\/(server|core|node)(\/|$)/,
      /^(@prisma\/|@libsql\/client|(croner|p-limit)$)/,
    ],
    neverBundle: ["libsql", "pg", /wasm-base64/],
    onlyBundle: false,
  },
  inputOptions: { resolve: { mainFields: ["module", "main"], alias: { "@libsql/client$": "@libsql/client/sqlite3" } } },
  copy: [
    "node_modules/tree-sitter-go/tree-sitter-go.wasm",
    "node_modules/tree-sitter-java/tree-sitter-java.wasm",
    "node_modules/tree-sitter-python/tree-sitter-python.wasm",
    "node_modules/@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm",
    // Scripts that other programs load, such as a test runner's plug-in, and the dashboard's files.
    ...readdirSync("apps", { recursive: true, encoding: "utf8" })
      .filter((path) => basename(join(path, "..")) === "assets")
      .map((path) => join("apps", path)),
  ].map((from) => ({ from, to: "dist/assets" })),
});
