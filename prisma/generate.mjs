// Writes a Prisma client for each database, unless it is there for these models already.
import { execFile } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { DIALECTS, schemaFor } from "./schema.mjs";

const require = createRequire(import.meta.url);
const folder = fileURLToPath(new URL("../apps/core/store/generated", import.meta.url));

async function generate(dialect) {
  const schema = `// Prisma ${require("prisma/package.json").version}
generator client {
  provider = "prisma-client"
  output = "./${dialect}"
  moduleFormat = "esm"
  importFileExtension = "ts"
}
${schemaFor(dialect)}`;
  const done = join(folder, `${dialect}.prisma`);
  if (existsSync(done) && readFileSync(done, "utf8") === schema) return;

  const next = join(folder, `${dialect}.next.prisma`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(next, schema);
  await promisify(execFile)(
    process.execPath,
    [require.resolve("prisma/build/index.js"), "generate", "--schema", next],
    {
      // Prisma would download an engine that it does not use, unless this names a file.
      env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: "1" },
    },
  );
  renameSync(next, done);
}

await Promise.all(DIALECTS.map(generate));
