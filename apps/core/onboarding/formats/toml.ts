import { parse, stringify, TomlError } from "smol-toml";
import { TiaError } from "../../errors.ts";
import { type ConfigFormat, changedFields, ENTRY_NAME, type Fields, fieldsAt } from "./format.ts";

const read = (text: string): Fields => parse(text, { integersAsBigInt: "asNeeded" });

export const toml: ConfigFormat = {
  parse(text, path) {
    try {
      return read(text);
    } catch (error) {
      const line = error instanceof TomlError ? `, line ${error.line}` : "";
      throw new TiaError("invalid_config", `${path}${line}: not valid TOML; correct it.`);
    }
  },

  replaceEntry(text, table, old = {}, entry) {
    const lineEnd = text.includes("\r\n") ? "\r\n" : "\n";
    const statements = statementsOf(text === "" || text.endsWith("\n") ? text : text + lineEnd, table);
    const header = statements.find(({ isHeader, sets }) => isHeader && sets?.length === 0);
    if (!header) {
      const rest = statements.flatMap(({ text, sets }) => (sets ? [] : [text])).join("");
      const added = stringify({ [table]: { [ENTRY_NAME]: entry } }).replaceAll("\n", lineEnd);
      return rest + (/\S\s?\n$/.test(rest) ? lineEnd : "") + added;
    }
    const changed = changedFields(old, entry);
    const added = changed.filter((name) => name in entry).map((name) => `${name} = ${inline(entry[name])}${lineEnd}`);
    return statements
      .filter(({ sets }) => !sets?.some((name) => changed.includes(name)))
      .flatMap((statement) => (statement === header ? [statement.text, ...added] : [statement.text]))
      .join("");
  },
};

interface Statement {
  text: string;
  isHeader: boolean;
  /** For a part of TIA's entry, the fields that it sets. */
  sets?: string[];
}

/** The parser keeps no positions, so a statement is the fewest lines that it accepts. */
function statementsOf(source: string, table: string): Statement[] {
  const statements: Statement[] = [];
  let header = "";
  let text = "";
  for (const line of source.split(/(?<=\n)/)) {
    text += line;
    const isHeader = /^\s*\[/.test(text);
    try {
      const entry = /^\s*(#|$)/.test(text)
        ? undefined
        : fieldsAt(read(isHeader ? text : header + text), table, ENTRY_NAME);
      statements.push({ text, isHeader, sets: entry && Object.keys(entry) });
    } catch {
      continue;
    }
    if (isHeader) header = text;
    text = "";
  }
  return statements;
}

/** A value on one line, which the library writes only for what is no table. */
function inline(value: unknown): string {
  const table = fieldsAt(value);
  if (!table) return stringify({ value }).replace("value = ", "").trimEnd();
  const pairs = Object.entries(table).map(([name, value]) => `${JSON.stringify(name)} = ${inline(value)}`);
  return `{ ${pairs.join(", ")} }`;
}
