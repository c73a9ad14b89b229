import { InvalidArgumentError } from "commander";
import { SCOPES, type Scope } from "../core/access/caller.ts";
import type { NewKey } from "../core/access/keys.ts";
import { locate } from "../core/config/locations.ts";
import type { Store } from "../core/store/store.ts";
import type { AddCommand } from "./terminal.ts";

const ACTOR = "tia keys";
const DAY_MS = 86_400_000;

function parseScopes(text: string): Scope[] {
  const names = new Set(text.toLowerCase().split(/\s*,\s*/));
  const scopes = SCOPES.filter((scope) => names.has(scope));
  if (scopes.length < names.size) throw new InvalidArgumentError(`Use ${SCOPES.join(", ")}, with commas between them.`);
  return scopes;
}

function parseCount(text: string): number {
  if (!/^[1-9]\d{0,4}$/.test(text)) throw new InvalidArgumentError("Give a whole number from 1 to 99999.");
  return Number(text);
}

const timeOf = (date: Date | null) => date?.toISOString().replace(/\.\d+Z$/, "Z") ?? "never";

function table(rows: string[][]): string {
  const widthOf = (column: number) => rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0);
  const widths = rows[0]?.map((_, column) => widthOf(column)) ?? [];
  const line = (row: string[]) => row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  // Callers chose some of this text, and it must not steer the terminal.
  return rows
    .map(
      (row) =>
        `${line(row)
          .replace(/\p{Cc}/gu, " ")
          .trimEnd()}\n`,
    )
    .join("");
}

export const keysCommand: AddCommand = (program, terminal) => {
  const keys = program.command("keys").description("manage API keys, on the server's machine and in its folder");

  async function withKeys<Result>(
    work: (keys: typeof import("../core/access/keys.ts"), store: Store) => Promise<Result>,
  ): Promise<Result> {
    const { openService } = await import("../server/service.ts");
    const service = openService(locate(terminal.env, terminal.cwd), terminal.err, "warn");
    // In another folder, or as another user, this is not the server's database.
    terminal.err(
      `Using ${service.settings.databaseUrl ? "TIA_DATABASE_URL" : `the database in ${service.settings.home}`}.\n`,
    );
    return work(await import("../core/access/keys.ts"), await service.store()).finally(service.close);
  }
  const printJson = (value: unknown) => terminal.out(`${JSON.stringify(value, null, 2)}\n`);

  /** Only the key goes to standard output, so that a script can take it. */
  function printKey({ secret, ...key }: NewKey, json = false) {
    if (json) return printJson({ ...key, api_key: secret });
    terminal.err(`Key ${key.id} for ${key.name} (${key.scopes.join(", ")}). It is shown only now:\n`);
    terminal.out(`${secret}\n`);
  }

  keys
    .command("create")
    .description("make a key, and print it once")
    .argument("[name]", "whose it is")
    .option("--name <name>", "the same as the argument", "unnamed")
    .option("--scopes <list>", "any of read, write and ci (default: read,write)", parseScopes)
    .option("--expires-in <days>", "days until it stops working (default: never)", parseCount)
    .option("--json", "print JSON")
    .action(async (name, options: { name: string; scopes?: Scope[]; expiresIn?: number; json?: boolean }) => {
      const { scopes = ["read", "write"], expiresIn } = options;
      const expiresAt = expiresIn ? new Date(Date.now() + expiresIn * DAY_MS) : undefined;
      const request = { name: name ?? options.name, scopes, expiresAt };
      printKey(await withKeys(({ createKey }, store) => createKey(store, request, ACTOR)), options.json);
    });

  keys
    .command("list")
    .description("list the keys, with their last use")
    .option("--json", "print JSON")
    .action(async ({ json }: { json?: boolean }) => {
      const list = await withKeys(({ listKeys }, store) => listKeys(store));
      if (json) return printJson(list);
      if (list.length === 0) return terminal.out('There are no keys. "tia keys create NAME" makes one.\n');
      const rows = list.map(({ id, name, scopes, state, created_at, expires_at, last_used_at }) => [
        ...[id, name, scopes.join(), state],
        ...[created_at, expires_at, last_used_at].map(timeOf),
      ]);
      terminal.out(table([["ID", "NAME", "SCOPES", "STATE", "CREATED", "EXPIRES", "LAST USED"], ...rows]));
    });

  keys
    .command("revoke")
    .description("stop a key from working, at once")
    .argument("<key>", "its id or name")
    .action(async (key: string) => {
      const { id, name } = await withKeys(({ revokeKey }, store) => revokeKey(store, key, ACTOR));
      terminal.out(`Revoked the key ${id} of ${name}.\n`);
    });

  keys
    .command("rotate")
    .description("revoke a key, and print a new one with the same name and scopes")
    .argument("<key>", "its id or name")
    .option("--json", "print JSON")
    .action(async (key: string, { json }: { json?: boolean }) => {
      printKey(await withKeys(({ rotateKey }, store) => rotateKey(store, key, ACTOR)), json);
    });

  keys
    .command("audit")
    .description("print the audit log of keys, resets and uploads, newest first")
    .option("--limit <count>", "how many events", parseCount, 50)
    .option("--json", "print JSON")
    .action(async ({ limit, json }: { limit: number; json?: boolean }) => {
      const { auditEvents } = await import("../core/access/audit.ts");
      const events = await withKeys((_, store) => auditEvents(store, limit));
      if (json) return printJson(events);
      const rows = events.map((e) => [timeOf(e.at), e.action, e.actor, e.address ?? "", e.subject, e.detail ?? ""]);
      terminal.out(table([["TIME", "ACTION", "BY", "FROM", "SUBJECT", "DETAIL"], ...rows]));
    });
};
