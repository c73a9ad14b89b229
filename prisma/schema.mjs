import { readdirSync, readFileSync } from "node:fs";

export const DIALECTS = ["sqlite", "postgresql"];

const folder = new URL("models/", import.meta.url);

/** The one data model, or the named files of it, as a Prisma schema for a database. */
export function schemaFor(dialect, files = readdirSync(folder).sort()) {
  const models = files.map((name) => readFileSync(new URL(name, folder), "utf8"));
  return [`datasource db {\n  provider = "${dialect}"\n}\n`, ...models].join("\n");
}
