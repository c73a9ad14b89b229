import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { TiaError } from "../errors.ts";
import { installedFile } from "../installation.ts";
import { decodeText } from "../text.ts";
import type { Store } from "./store.ts";

export interface Migration {
  name: string;
  sql: string;
}

/** A connection inside a transaction that no other process is in. */
interface LockedConnection {
  rows(sql: string): Promise<Record<string, unknown>[]>;
  script(sql: string): Promise<unknown>;
}

export const APPLIED_MIGRATIONS = "SELECT name, checksum FROM tia_migrations";

export function shippedMigrations(dialect: Store["dialect"]): Migration[] {
  const folder = installedFile(`prisma/migrations/${dialect}`);
  return readdirSync(folder)
    .filter((name) => name.endsWith(".sql"))
    .sort()
    .map((name) => ({ name, sql: decodeText(readFileSync(join(folder, name))) }));
}

const checksumOf = ({ sql }: Migration) => createHash("sha256").update(sql).digest("hex");

export function pendingMigrations(migrations: Migration[], applied: Record<string, unknown>[]): Migration[] {
  const checksums = new Map<unknown, string>(migrations.map((migration) => [migration.name, checksumOf(migration)]));
  const unknown = applied.find((row) => checksums.get(row.name) !== row.checksum);
  if (unknown) {
    throw new TiaError(
      "store_too_new",
      `The database has the migration ${unknown.name} from a newer release of TIA. Upgrade TIA, or restore a backup.`,
    );
  }
  return migrations.filter(({ name }) => !applied.some((row) => row.name === name));
}

/** Applies what is missing. `backUp` runs first if there is data to lose, with the name of the first migration. */
export async function applyMigrations(
  connection: LockedConnection,
  migrations: Migration[],
  backUp?: (before: string) => Promise<void>,
): Promise<void> {
  await connection.script("CREATE TABLE IF NOT EXISTS tia_migrations (name TEXT PRIMARY KEY, checksum TEXT NOT NULL)");
  const applied = await connection.rows(APPLIED_MIGRATIONS);
  const pending = pendingMigrations(migrations, applied);
  if (pending[0] && applied.length > 0) await backUp?.(pending[0].name.replace(/\.sql$/, ""));
  for (const migration of pending) {
    await connection.script(migration.sql);
    await connection.script(`INSERT INTO tia_migrations VALUES ('${migration.name}', '${checksumOf(migration)}')`);
  }
}
