import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { installedFile } from "../installation.ts";
import { catalogue } from "./catalogue.ts";
import { inputSchemaOf } from "./json-schemas.ts";

const PAGE = installedFile("docs/tools.md");
const MARK = "<!-- Written from the catalogue by: npx vitest run apps/core/tools/reference.test.ts -u -->\n";
const KEYS = { none: "none, from an allowed address", any: "any" };

const code = (text) => `\`${text}\``;
const row = (...cells) => `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
const table = (head, rows) =>
  [row(...head), row(...head.map(() => "---")), ...rows.map((cells) => row(...cells))].join("\n");

function typeOf(schema) {
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(" or ");
  return schema.type === "array" ? `list of ${typeOf(schema.items)}` : [schema.type].flat().join(" or ");
}

function sectionOf(tool) {
  const { properties, required = [] } = inputSchemaOf(tool);
  const rows = Object.entries(properties).map(([name, schema]) => [
    code(name) + (required.includes(name) ? " (required)" : ""),
    typeOf(schema),
    schema.description,
  ]);
  const fields = Object.keys(tool.output.shape).map(code).join(", ");
  const parts = [`## ${tool.name}`, tool.description, table(["argument", "type", "meaning"], rows)];
  return [...parts, ...(fields ? [`Result: ${fields}.`] : [])].join("\n\n");
}

test("docs/tools.md describes the catalogue", async () => {
  const overview = table(
    ["tool", "what for", "key scope"],
    catalogue.map(({ name, title, scope, scopeFor }) => [
      `[${code(name)}](#${name})`,
      title,
      scopeFor ? "by its arguments" : (KEYS[scope] ?? scope),
    ]),
  );
  const [introduction] = readFileSync(PAGE, "utf8").split(MARK);
  const page = [introduction + MARK, overview, ...catalogue.map(sectionOf)].join("\n\n").replace(`${MARK}\n`, MARK);
  await expect(`${page}\n`).toMatchFileSnapshot(PAGE);
});
