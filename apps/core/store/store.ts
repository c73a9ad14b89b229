import type { Prisma } from "./generated/sqlite/client.ts";

/** The database, or one transaction in it. The two generated clients have the same types. */
export interface Store {
  db: Prisma.TransactionClient;
  dialect: "sqlite" | "postgresql";
  /**
   * Runs `work` in a transaction, while no other transaction in any process holds `lock`. On SQLite it holds the
   * only connection: use only the store that `work` is given, and do no slow work in it.
   */
  transaction<Result>(lock: string, work: (store: Store) => Promise<Result>): Promise<Result>;
}
