import { existsSync, readFileSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { migrationSql } from "../../../prisma/migration-sql.mjs";
import { schemaFor } from "../../../prisma/schema.mjs";
import { temporaryFolder, writeFiles } from "../../../test/support/repository.ts";
import { createEnvironment } from "../../../test/support/store.ts";
import { shippedMigrations } from "./migrations.ts";
import { openPostgresql } from "./postgresql.ts";
import { openSqlite } from "./sqlite.ts";

const first = { name: "0001-first.sql", sql: "CREATE TABLE notes (note TEXT); INSERT INTO notes VALUES ('kept');" };
const second = { name: "0002-second.sql", sql: "INSERT INTO notes VALUES ('added');" };
const broken = { name: "0002-second.sql", sql: "DELETE FROM notes; SELECT * FROM nothing;" };

/** Gives a function that opens one store with the given migrations, and returns the rows of a query. */
async function newDatabase() {
  const { TIA_HOME: home, TIA_DATABASE_URL: url } = await createEnvironment();
  return async (migrations, sql = "SELECT note FROM notes") => {
    const store = await (url ? openPostgresql(url, migrations, console) : openSqlite(home, migrations));
    return store.db.$queryRawUnsafe(sql).finally(store.close);
  };
}

test("each migration is applied once, and one that fails leaves nothing behind", async () => {
  const open = await newDatabase();
  await open([first]);
  await expect(open([first, broken])).rejects.toThrow("nothing");
  await open([first, second]);
  expect(await open([first, second])).toEqual([{ note: "kept" }, { note: "added" }]);
});

test("a store from a newer release is refused", async () => {
  const open = await newDatabase();
  await open([first, second]);
  await expect(open([first])).rejects.toMatchObject({ code: "store_too_new" });
});

describe("SQLite", () => {
  const open = async (home, migrations, sql) => {
    const store = await openSqlite(home, migrations);
    return store.db.$queryRawUnsafe(sql).finally(store.close);
  };

  test("is private, and is copied before a migration", async () => {
    const home = join(temporaryFolder(), "my #1 home?");
    await open(home, [first], "SELECT 1");
    expect(existsSync(join(home, "tia.db.before-0001-first"))).toBe(false);
    await open(home, [first, second], "SELECT 1");
    const paths = [home, join(home, "tia.db"), join(home, "tia.db.before-0002-second")];
    expect(paths.map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600, 0o600]);

    const restored = temporaryFolder();
    renameSync(paths[2], join(restored, "tia.db"));
    expect(await open(restored, [first], "SELECT note FROM notes")).toEqual([{ note: "kept" }]);
  });

  test("keeps child rows when a migration rebuilds their parent's table", async () => {
    const models = (field) => `${schemaFor("sqlite", [])}
      model Run { \n id Int @id \n ${field} \n results Result[] \n }
      model Result { \n id Int @id \n run Run @relation(fields: [id], references: [id], onDelete: Cascade) \n }`;
    const rows = "INSERT INTO Run VALUES (1); INSERT INTO Result VALUES (1);";
    const before = { name: "1.sql", sql: (await migrationSql("sqlite", schemaFor("sqlite", []), models(""))) + rows };
    const after = { name: "2.sql", sql: await migrationSql("sqlite", models(""), models("count Int @default(0)")) };
    const home = temporaryFolder();

    expect(after.sql).toContain('DROP TABLE "Run"');
    await open(home, [before], "SELECT 1");
    expect(await open(home, [before, after], "SELECT id FROM Result")).toEqual([{ id: 1 }]);
    expect(await open(home, [before, after], "PRAGMA foreign_keys")).toEqual([{ foreign_keys: 1 }]);
  });

  test("names a file that is no database", async () => {
    const home = temporaryFolder();
    writeFiles(home, { "tia.db": "Not a database. ".repeat(100) });
    await expect(openSqlite(home, [first])).rejects.toThrow(`${join(home, "tia.db")} is damaged`);
  });
});

test.each(["sqlite", "postgresql"])("the migrations for %s are up to date with the models", async (dialect) => {
  const migrated = readFileSync(`prisma/migrations/${dialect}/schema.prisma`, "utf8");
  expect((await migrationSql(dialect, migrated, schemaFor(dialect))).trim()).toBe("-- This is an empty migration.");
  expect(shippedMigrations(dialect)[0].name).toBe("0001-initial.sql");
});
