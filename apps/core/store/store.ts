import type { Prisma } from "./generated/sqlite/client.ts";

/** The database, or one transaction in it. */
export interface Store {
  db: Omit<Prisma.TransactionClient, "$transaction">;
  dialect: "sqlite" | "postgresql";
  /**
   * Runs `work` in a transaction, while no other transaction in any process holds `lock`. On SQLite it holds the
   * only connection: use only the store that `work` is given, and do no slow work in it.
   */
  transaction<Result>(lock: string, work: (store: Store) => Promise<Result>): Promise<Result>;
}

export interface OpenStore extends Store {
  close(): Promise<void>;
}

/** Prisma's defaults, 2 s to start and 5 s in all, are too short for recording a large run. */
export const TRANSACTION_OPTIONS = { maxWait: 60_000, timeout: 600_000 };
