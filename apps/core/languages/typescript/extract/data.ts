import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import shell from "shell-quote";
import { messageOf } from "../../../errors.ts";
import { hashText } from "../../hash.ts";
import type { Extract, Facts } from "../../language.ts";
import type { Body, Outline } from "../facts.ts";
import { DEPENDENCY_FIELDS, entriesAt, isFields, textsAt, type Value } from "../value.ts";

/** Fields of package.json that no test run reads, unless code imports the file. */
const DESCRIPTIVE = new Set([
  ...["version", "description", "keywords", "homepage", "bugs", "license", "author", "contributors", "maintainers"],
  ...["funding", "repository", "private", "publishConfig", "prettier", "eslintConfig", "lint-staged"],
]);

/** JSON with comments and trailing commas. Throws on anything else. */
export function parseJson(text: string): Value {
  const errors: ParseError[] = [];
  const value: Value | undefined = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw new SyntaxError(`${printParseErrorCode(errors[0].error)} at offset ${errors[0].offset}`);
  return value ?? {};
}

/** The words of each command in a script. */
function commandsIn(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const word of shell.parse(script.replace(/\$\{[^}]*\}?/g, "$$_"), (name) => `$${name}`)) {
    if (typeof word === "string") commands.at(-1)?.push(word);
    else if ("pattern" in word) commands.at(-1)?.push(word.pattern);
    else commands.push([]);
  }
  return commands;
}

function manifestFacts(manifest: Value): Facts<Outline, Body> {
  const entries = Object.entries(isFields(manifest) ? manifest : {}).filter(([key]) => !DESCRIPTIVE.has(key));
  const settings = entries.filter(([key]) => !DEPENDENCY_FIELDS.includes(key)).sort(([a], [b]) => (a < b ? -1 : 1));
  const scripts = entriesAt(manifest, "scripts").map(([name, script]) => [name, commandsIn(String(script))]);
  return {
    outline: { value: { ...Object.fromEntries(entries), scripts: Object.fromEntries(scripts) } },
    body: { hash: hashText(JSON.stringify(settings)) },
    provides: textsAt(manifest, "name"),
  };
}

export async function dataExtractor(dialect: string): Promise<Extract<Outline, Body>> {
  const read: (text: string) => Value = dialect === "yaml config" ? (await import("yaml")).parse : parseJson;
  return (text) => {
    try {
      const value = read(text) ?? {};
      if (dialect === "package.json") return manifestFacts(value);
      return { outline: { value }, body: { hash: hashText(JSON.stringify(value)) } };
    } catch (error) {
      return { outline: { value: null }, body: { hash: hashText(text), error: messageOf(error).split("\n")[0] } };
    }
  };
}
