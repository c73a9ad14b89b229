import { readdirSync, readFileSync } from "node:fs";

export const DIALECTS = ["sqlite", "postgresql"];

const folder = new URL("models/", import.meta.url);

export const emptySchema = (dialect) => `datasource db {\n  provider = "${dialect}"\n}\n`;

/** The one data model as a Prisma schema for a database. */
export function schemaFor(dialect) {
  const models = readdirSync(folder)
    .sort()
    .map((name) => readFileSync(new URL(name, folder), "utf8"));
  return [emptySchema(dialect), ...models].join("\n");
}
