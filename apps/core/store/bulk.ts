import { setImmediate as nextTurn } from "node:timers/promises";
import type { Store } from "./store.ts";

interface Values {
  text: string;
  integer: number;
  real: number;
  boolean: boolean;
  timestamp: Date;
}

const POSTGRESQL_TYPES = {
  text: "text",
  integer: "bigint",
  real: "float8",
  boolean: "boolean",
  timestamp: "timestamp",
};

/** SQLite works on the main thread, so other requests get a turn between batches. */
const BATCH_ROWS = 5000;

/**
 * Inserts rows from a JSON parameter, which is many times quicker than `createMany`, and returns how many went in.
 * `table` and `columns` are the database's own names. Call it in a transaction to insert all or nothing.
 */
export async function insertMany<const Columns extends Record<string, keyof Values>>(
  { db, dialect }: Store,
  table: string,
  columns: Columns,
  rows: readonly { [Name in keyof Columns]: Values[Columns[Name]] | null | undefined }[],
  { skipDuplicates = false } = {},
): Promise<number> {
  const names = Object.keys(columns);
  const values = Object.values(columns).map((type, index) =>
    dialect === "sqlite" ? `value ->> ${index}` : `(value ->> ${index})::${POSTGRESQL_TYPES[type]}`,
  );
  const source = dialect === "sqlite" ? "json_each(?)" : "jsonb_array_elements($1::text::jsonb)";
  const sql = `INSERT INTO "${table}" ("${names.join('", "')}") SELECT ${values.join(", ")} FROM ${source}
    WHERE true ${skipDuplicates ? "ON CONFLICT DO NOTHING" : ""}`;

  let inserted = 0;
  for (let start = 0; start < rows.length; start += BATCH_ROWS) {
    if (start > 0) await nextTurn();
    const batch = rows.slice(start, start + BATCH_ROWS).map((row) => names.map((name) => jsonValue(row[name])));
    inserted += await db.$executeRawUnsafe(sql, JSON.stringify(batch));
  }
  return inserted;
}

function jsonValue(value: unknown): unknown {
  // The form in which Prisma keeps a time in SQLite, where times are compared as text.
  if (value instanceof Date) return value.toISOString().replace("Z", "+00:00");
  return typeof value === "string" ? storableText(value) : value;
}

/** PostgreSQL refuses NUL and half a surrogate pair, which test output can hold. */
export const storableText = (text: string): string => text.replace(/[\0\p{Surrogate}]/gu, "\uFFFD");
