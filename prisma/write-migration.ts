// `npm run migration -- NAME` writes the SQL, for both databases, for what changed in the models since the last one.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { migrationSql } from "./migration-sql.mjs";
import { DIALECTS, emptySchema, schemaFor } from "./schema.mjs";

const name = process.argv[2] ?? "";
if (!/^[a-z][a-z0-9-]*$/.test(name)) throw new Error("Name the change: npm run migration -- add-labels");
const root = fileURLToPath(new URL(".", import.meta.url));

for (const dialect of DIALECTS) {
  const folder = join(root, "migrations", dialect);
  mkdirSync(folder, { recursive: true });
  const migrated = join(folder, "schema.prisma");
  const before = existsSync(migrated) ? readFileSync(migrated, "utf8") : emptySchema(dialect);
  const number = readdirSync(folder).filter((file) => file.endsWith(".sql")).length + 1;
  const sql = await migrationSql(dialect, before, schemaFor(dialect));
  writeFileSync(join(folder, `${String(number).padStart(4, "0")}-${name}.sql`), sql);
  writeFileSync(migrated, schemaFor(dialect));
}
