import { mayBePath } from "../named-files.ts";
import { child, type SyntaxNode, textOf } from "../syntax-tree.ts";
import type { Use } from "./facts.ts";

export const IDENTIFIER = /[\p{L}_][\p{L}\p{N}_]*/gu;
export const TEMPLATE_NAME = /\.(html?|txt|xml|jinja2?|j2)$/;
const DOTTED_NAME = /^[\p{L}_][\p{L}\p{N}_]*([.:][\p{L}_][\p{L}\p{N}_]*)*$/u;
/** A built name, such as `visit_*`. */
const NAME_PATTERN = /^(\w*_\*\w*|\w*\*_\w+)$/;
const IMPORT = /\bfrom +([\w.]+) +import\b|(?:^|[\s;])import +([\w.]+)/g;
/** A module or a script on a command line. */
const COMMAND_TARGET = /-m +([\w.]+)|([\w./-]+\.py)\b/g;
const FILE_PATH = /^[\w./-]+\/[\w.-]+\.\w+$/;
const PLACEHOLDER = /\{[^{}]*\}|%(\(\w+\))?[sdr]/g;

export const isString = (node: SyntaxNode | undefined): boolean =>
  node?.type === "string" || node?.type === "concatenated_string";

/** The text that an expression builds, with `*` for each unknown part. Escapes stay as they are written. */
export function builtText(text: string, node: SyntaxNode | undefined): string {
  switch (node?.type) {
    case "string_content":
      return textOf(text, node);
    case "string_start":
    case "string_end":
    case "comment":
    case "line_continuation":
      return "";
    case "string":
    case "concatenated_string":
      return node.children.reduce((built, part) => built + builtText(text, part), "");
    case "binary_operator": {
      const operator = child(node, "operator")?.type;
      if (operator !== "+" && operator !== "%") return "*";
      const left = builtText(text, child(node, "left"));
      return operator === "%" ? left.replace(PLACEHOLDER, "*") : left + builtText(text, child(node, "right"));
    }
    case "call": {
      const callee = child(node, "function");
      if (textOf(text, child(callee, "attribute")) !== "format") return "*";
      return builtText(text, child(callee, "object")).replace(PLACEHOLDER, "*");
    }
    default:
      return "*";
  }
}

/** The modules that Python code in a text imports. */
export const importsIn = (text: string): string[] =>
  Array.from(text.matchAll(IMPORT), ([, from, plain]) => from ?? plain ?? "");

/** Tells `add` what a string may name. */
export function readString(value: string, add: (use: Use, value: string) => void): void {
  if (DOTTED_NAME.test(value)) {
    add("strings", value);
    for (const name of value.split(/[.:]/)) add(name === value ? "mentions" : "parts", name);
    return;
  }
  const pattern = value.replace(PLACEHOLDER, "*").replace(/\*+/g, "*");
  if (NAME_PATTERN.test(pattern)) add("mentions", pattern);
  const isSpaced = /\s/.test(value);
  if (mayBePath(pattern) && (!isSpaced || /\S\.\w{1,5}$/.test(value))) add("strings", pattern);
  if (FILE_PATH.test(value)) return;
  const spelled = value.replace(/\\(x\w\w|[ntr])/g, " ");
  if (isSpaced) {
    for (const module of importsIn(spelled)) add("strings", module);
    for (const [, module, script] of spelled.matchAll(COMMAND_TARGET)) add("strings", module ?? script ?? "");
  }
  for (const { 0: word, index } of spelled.matchAll(IDENTIFIER)) {
    const isCode = spelled[index - 1] === "." || spelled[index + word.length] === "(";
    add(isCode ? "mentions" : "words", word);
  }
}
