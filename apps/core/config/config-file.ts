import { existsSync } from "node:fs";
import { findNodeAtLocation, type Node, type ParseError, parse, parseTree, printParseErrorCode } from "jsonc-parser";
import type { z } from "zod";
import { messageOf, TiaError } from "../errors.ts";
import { readOptional, refuseOtherEncodings } from "./locations.ts";

const SYNTAX = { allowTrailingComma: true, allowEmptyContent: true };
const MOST_PROBLEMS = 5;

const SYNTAX_FIXES: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: "put names and text in double quotes",
  PropertyNameExpected: "write a name in double quotes here",
  ValueExpected: "write a value here",
  ColonExpected: "add a colon after the name",
  CommaExpected: "add a comma before this",
  CloseBraceExpected: "add the missing }",
  CloseBracketExpected: "add the missing ]",
  EndOfFileExpected: "remove what follows the last }",
  UnexpectedEndOfComment: "close the comment with */",
  UnexpectedEndOfString: "close the text with a double quote",
  InvalidEscapeCharacter: "write each backslash twice, or use /",
  InvalidUnicode: "write each backslash twice, or use /",
};

/** Reads JSON with comments. An error names the file, the line and the fix. An empty file counts as `{}`. */
export function parseConfig<Schema extends z.ZodType>(
  source: string,
  fileName: string,
  schema: Schema,
): z.output<Schema> {
  const text = source.replace(/^\uFEFF/, "");
  const at = (offset: number) => `${fileName}, line ${text.slice(0, offset).split("\n").length}`;
  refuseOtherEncodings(text, fileName);

  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parse(text, errors, SYNTAX);
  } catch (cause) {
    throw new TiaError("invalid_config", `${fileName} is nested too deeply. Remove the extra brackets.`, { cause });
  }
  if (errors[0]) {
    const fix = SYNTAX_FIXES[printParseErrorCode(errors[0].error)] ?? "correct or remove this value";
    throw new TiaError("invalid_config", `${at(errors[0].offset)}: not valid JSON; ${fix}.`);
  }

  const result = schema.safeParse(value ?? {}, { error: explainIssue });
  const tree = parseTree(text, [], SYNTAX);
  if (result.success) {
    const again = tree && repeatedName(tree);
    if (!again) return result.data;
    throw new TiaError("invalid_config", `${at(again.offset)}: "${again.value}" is set twice; join the two.`);
  }
  const problems = result.error.issues.slice(0, MOST_PROBLEMS).map((issue) => {
    const path = issue.code === "unrecognized_keys" ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    return `${at(offsetOf(tree, path))}: ${describeIssue(issue)}`;
  });
  throw new TiaError("invalid_config", problems.join("\n"));
}

/** JSON keeps only the last value of a name, which would drop a list of rules or repositories without a word. */
function repeatedName({ type, children = [] }: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of children) {
    const name = type === "object" ? child.children?.[0] : undefined;
    const found = name && seen.has(name.value) ? name : repeatedName(child);
    if (found) return found;
    seen.add(name?.value);
  }
  return undefined;
}

/** Where a value is, or else the nearest object that should hold it. */
function offsetOf(tree: Node | undefined, path: PropertyKey[]): number {
  if (!tree || path.length === 0) return tree?.offset ?? 0;
  const steps = path.map((step) => (typeof step === "number" ? step : String(step)));
  return findNodeAtLocation(tree, steps)?.offset ?? offsetOf(tree, path.slice(0, -1));
}

const TYPE_FIXES: Record<string, string> = {
  string: "write text, in double quotes",
  number: "write a number, with no quotes",
  int: "write a whole number",
  boolean: "write true or false, with no quotes",
  array: "write a list, in [ ]",
  object: "write an object, in { }",
};

/** Adds the fix to those of zod's messages that lack one. */
export const explainIssue: z.core.$ZodErrorMap = (issue) => {
  if (issue.code === "invalid_type" && issue.input === undefined) return `missing; add it (${issue.expected})`;
  if (issue.code === "invalid_type") return TYPE_FIXES[issue.expected];
  if (issue.code === "invalid_value") return `write ${issue.values.map((value) => JSON.stringify(value)).join(" or ")}`;
  if (issue.code !== "unrecognized_keys") return undefined;
  const shape = issue.inst && "shape" in issue.inst ? issue.inst.shape : undefined;
  const known = shape instanceof Object ? `; use one of ${Object.keys(shape).join(", ")}` : "; remove it";
  return `unknown name "${issue.keys.join('", "')}"${known}`;
};

/** Such as "repositories[0].url: missing; add it (string)". */
export function describeIssue({ path, message }: z.core.$ZodIssue): string {
  const place = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${String(step)}`)).join("");
  return place === "" ? message : `${place.replace(/^\./, "")}: ${message}`;
}

/**
 * Gives a function that returns the file's current config; a missing file counts as `{}`. After a bad edit it
 * returns the last good config and reports the error once. With no good config yet, it throws.
 */
export function configReader<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  report: (message: string) => void = () => {},
): () => z.output<Schema> {
  let good: { text: string; config: z.output<Schema> } | undefined;
  let reported: string | undefined;
  return () => {
    try {
      const text = readOptional(path) ?? "";
      // An editor empties a file before it writes it, and the defaults may let in more than the file does.
      if (good && text === "" && existsSync(path)) return good.config;
      if (text !== good?.text) good = { text, config: parseConfig(text, path, schema) };
      reported = undefined;
      return good.config;
    } catch (error) {
      if (!good) throw error;
      if (messageOf(error) !== reported) report(`${messageOf(error)}\nThe last good config stays in use.`);
      reported = messageOf(error);
      return good.config;
    }
  };
}
