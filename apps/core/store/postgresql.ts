import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import type { Log } from "../config/log.ts";
import { databaseUnavailable } from "./failures.ts";
import * as generated from "./generated/postgresql/client.ts";
import type * as sqlite from "./generated/sqlite/client.ts";
import { applyMigrations, type Migration } from "./migrations.ts";
import { type OpenStore, type Store, TRANSACTION_OPTIONS } from "./store.ts";

// Both clients come from one model, but TypeScript cannot relate their generic methods. Queries are typed as for
// SQLite, whose client offers a subset of this one.
const PrismaClient = generated.PrismaClient as unknown as typeof sqlite.PrismaClient;

const CONNECT_TIMEOUT_MS = 10_000;
const LOCK = "SELECT pg_advisory_xact_lock(hashtextextended($1, 0))";

export async function openPostgresql(url: string, migrations: Migration[], log: Log): Promise<OpenStore> {
  const pool = new pg.Pool({
    connectionString: url,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: CONNECT_TIMEOUT_MS,
  });
  // The pool replaces a lost connection. An error event that nobody hears would end the process.
  pool.on("error", (error) => log.warn(`A database connection was lost: ${error.message}`));
  pool.on("connect", (client) => client.on("error", () => {}));
  try {
    await migrate(pool, migrations);
  } catch (error) {
    await pool.end();
    throw error;
  }

  const adapter = new PrismaPg(pool, { disposeExternalPool: false });
  const db = new PrismaClient({ adapter, transactionOptions: TRANSACTION_OPTIONS });
  return {
    db,
    dialect: "postgresql",
    transaction: (lock, work) => db.$transaction((db) => inTransaction(db).transaction(lock, work)),
    async close() {
      await db.$disconnect();
      await pool.end();
    },
  };
}

function inTransaction(db: Store["db"]): Store {
  const store: Store = {
    db,
    dialect: "postgresql",
    async transaction(lock, work) {
      await db.$executeRawUnsafe(LOCK, lock);
      return work(store);
    },
  };
  return store;
}

async function migrate(pool: pg.Pool, migrations: Migration[]): Promise<void> {
  const client = await pool.connect().catch((error) => {
    throw databaseUnavailable(error);
  });
  try {
    await client.query("BEGIN");
    await client.query(LOCK, ["migrations"]);
    await applyMigrations(
      { rows: async (sql) => (await client.query(sql)).rows, script: (sql) => client.query(sql) },
      migrations,
    );
    await client.query("COMMIT");
  } finally {
    // Closing the connection rolls back a migration that failed.
    client.release(true);
  }
}
