import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import * as engine from "@prisma/schema-engine-wasm/schema_engine_bg";

// Node 20 cannot import a .wasm file, so the engine is put together here.
const bindings = createRequire(import.meta.url).resolve("@prisma/schema-engine-wasm/schema_engine_bg");
const { instance } = await WebAssembly.instantiate(readFileSync(bindings.replace(/\.js$/, ".wasm")), {
  "./schema_engine_bg.js": engine,
});
engine.__wbg_set_wasm(instance.exports);
instance.exports.__wbindgen_start();

/** The SQL that takes a database from one Prisma schema to another. No database is asked. */
export async function migrationSql(dialect, before, after) {
  const names = { provider: dialect === "sqlite" ? "sqlite" : "postgres", adapterName: "no-database" };
  const connect = async () => ({
    ...names,
    queryRaw: async () => ({ columnNames: [], columnTypes: [], rows: [] }),
    executeRaw: async () => 0,
    executeScript: async () => {},
    dispose: async () => {},
  });
  const adapter = bindMigrationAwareSqlAdapterFactory({ ...names, connect, connectToShadowDb: connect });
  const schemaEngine = await engine.SchemaEngine.new({ datamodels: [["schema.prisma", after]] }, () => {}, adapter);
  const target = (content) => ({ tag: "schemaDatamodel", files: [{ path: "schema.prisma", content }] });
  const { stdout } = await schemaEngine.diff({
    from: target(before),
    to: target(after),
    script: true,
    exitCode: null,
    filters: { externalTables: [], externalEnums: [] },
  });
  return `${stdout.trim()}\n`;
}
