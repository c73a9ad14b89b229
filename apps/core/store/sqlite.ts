import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { type Client, createClient, type Transaction } from "@libsql/client/sqlite3";
import { PrismaLibSql } from "@prisma/adapter-libsql";
import { homeFolder } from "../config/locations.ts";
import { codeOf, TiaError } from "../errors.ts";
import { PrismaClient } from "./generated/sqlite/client.ts";
import { APPLIED_MIGRATIONS, applyMigrations, type Migration, pendingMigrations } from "./migrations.ts";
import { type OpenStore, type Store, TRANSACTION_OPTIONS } from "./store.ts";

/** How long a write waits for another process's transaction. */
const BUSY_TIMEOUT_MS = 30_000;

export async function openSqlite(home: string, migrations: Migration[]): Promise<OpenStore> {
  const path = join(homeFolder(home), "tia.db");
  const config = { url: pathToFileURL(path).href, timeout: BUSY_TIMEOUT_MS };
  const client = createClient(config);
  try {
    // SQLite gives its side files the same mode.
    chmodSync(path, 0o600);
    await useWriteAheadLog(client);
    await migrate(client, path, migrations);
  } catch (error) {
    client.close();
    if (!/^SQLITE_(NOTADB|CORRUPT)/.test(codeOf(error) ?? "")) throw error;
    throw new TiaError("store_damaged", `${path} is damaged. Restore a backup, or move it away to start again.`);
  }

  const adapter = new PrismaLibSql(config);
  adapter.createClient = () => withOneConnection(client);
  const db = new PrismaClient({ adapter, transactionOptions: TRANSACTION_OPTIONS });
  return {
    db,
    dialect: "sqlite",
    // Every transaction holds the file's one write lock, so the lock's name is not needed.
    transaction: (_lock, work) => db.$transaction((db) => work(inTransaction(db))),
    async close() {
      await db.$disconnect();
      client.close();
    },
  };
}

function inTransaction(db: Store["db"]): Store {
  const store: Store = { db, dialect: "sqlite", transaction: (_lock, work) => work(store) };
  return store;
}

/** SQLite does not wait for the lock that this takes, so processes that start together must try again. */
async function useWriteAheadLog(client: Client): Promise<void> {
  for (const deadline = Date.now() + BUSY_TIMEOUT_MS; ; await sleep(20)) {
    try {
      return await client.executeMultiple("PRAGMA journal_mode = WAL");
    } catch (error) {
      if (codeOf(error) !== "SQLITE_BUSY" || Date.now() > deadline) throw error;
    }
  }
}

async function migrate(client: Client, path: string, migrations: Migration[]): Promise<void> {
  const table = await client.execute("SELECT 1 FROM sqlite_master WHERE name = 'tia_migrations'");
  const applied = table.rows.length > 0 ? (await client.execute(APPLIED_MIGRATIONS)).rows : [];
  if (pendingMigrations(migrations, applied).length === 0) return;

  // A migration may rebuild a table, and dropping the old one must not cascade. The transaction takes this
  // connection with it, and the client opens a new one.
  await client.execute("PRAGMA foreign_keys = OFF");
  const transaction = await client.transaction("write");
  try {
    await applyMigrations(
      { rows: async (sql) => (await transaction.execute(sql)).rows, script: (sql) => transaction.executeMultiple(sql) },
      migrations,
      async (before) => {
        const copy = `${path}.before-${before}`;
        rmSync(copy, { force: true });
        await client.execute("VACUUM INTO ?", [copy]);
        chmodSync(copy, 0o600);
      },
    );
    await transaction.commit();
  } finally {
    transaction.close();
  }
}

/**
 * As shipped, each transaction opens a connection that is never closed, and takes the write lock too late to wait
 * for it. The adapter already lets nothing else use the connection during a transaction.
 */
function withOneConnection(client: Client): Client {
  const rollback = () => client.executeMultiple("");
  const transaction: Transaction = {
    execute: (statement) => client.execute(statement),
    batch: (statements) => client.batch(statements),
    executeMultiple: (sql) => client.executeMultiple(sql),
    // `executeMultiple` rolls back a transaction that it leaves open, and so one whose commit failed.
    commit: () => client.executeMultiple("COMMIT"),
    rollback,
    close: rollback,
    closed: false,
  };
  client.transaction = async () => {
    await client.execute("BEGIN IMMEDIATE");
    return transaction;
  };
  return client;
}
