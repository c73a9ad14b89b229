import type { Log } from "../config/log.ts";
import type { Settings } from "../config/settings.ts";
import { shippedMigrations } from "./migrations.ts";
import type { OpenStore } from "./store.ts";

/** Opens the database that the settings name, and brings its tables up to date. */
export async function openStore({ databaseUrl, home }: Settings, log: Log): Promise<OpenStore> {
  if (databaseUrl) {
    const { openPostgresql } = await import("./postgresql.ts");
    return openPostgresql(databaseUrl, shippedMigrations("postgresql"), log);
  }
  const { openSqlite } = await import("./sqlite.ts");
  return openSqlite(home, shippedMigrations("sqlite"));
}
