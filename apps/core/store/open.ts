import { setFlagsFromString } from "node:v8";
import type { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import { shippedMigrations } from "./migrations.ts";
import type { OpenStore } from "./store.ts";

/** Opens the database that the settings name, and brings its tables up to date. */
export async function openStore({ databaseUrl, home }: Settings, log: Log): Promise<OpenStore> {
  // V8 would soon optimise Prisma's WebAssembly, which costs a short process more time and memory than it saves.
  setFlagsFromString("--wasm-tiering-budget=100000000");
  if (databaseUrl) {
    const { openPostgresql } = await import("./postgresql.ts");
    return openPostgresql(databaseUrl, shippedMigrations("postgresql"), log);
  }
  const { openSqlite } = await import("./sqlite.ts");
  return openSqlite(home, shippedMigrations("sqlite"));
}
