import { codeOf, messageOf, TiaError } from "../errors.ts";

/** The system's, SQLite's and PostgreSQL's words, which Prisma passes on as text. */
const DISK_FULL = /ENOSPC|EDQUOT|SQLITE_FULL|database or disk is full|No space left on device/;
const UNREACHABLE_CODES = /^(P100[128]|P1017|P2024|P2037|57P0[123])$/;
const UNREACHABLE =
  /Connection terminated|terminating connection|database system is|not queryable|timeout exceeded when/;

const lastLine = (error: unknown) => messageOf(error).trim().split("\n").at(-1) || codeOf(error);

export const databaseUnavailable = (cause: unknown): TiaError =>
  new TiaError(
    "database_unavailable",
    `The database does not answer (${lastLine(cause)}). Try again; if it lasts, check the database and TIA_DATABASE_URL.`,
    { cause },
  );

/** A full disk or a lost database, in words that say what to do. Any other error comes back as it is. */
export function explainFailure(error: unknown): unknown {
  if (!(error instanceof Error) || error instanceof TiaError) return error;
  const code = codeOf(error) ?? "";
  if (DISK_FULL.test(error.message)) {
    return new TiaError(
      "disk_full",
      "The disk of TIA_HOME or of the database is full. Free some space and try again.",
      {
        cause: error,
      },
    );
  }
  const socketError = error.name.startsWith("Prisma") && /^E[A-Z_]+$/.test(code);
  return socketError || UNREACHABLE_CODES.test(code) || UNREACHABLE.test(error.message)
    ? databaseUnavailable(error)
    : error;
}
