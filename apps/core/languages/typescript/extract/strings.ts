import type { CallExpression, NewExpression, Node } from "oxc-parser";
import { mayBePath } from "../../named-files.ts";
import type { Draft, FileDraft } from "./draft.ts";
import { builtText, calledName, dottedName, isPathJoin, keyOf } from "./syntax.ts";

/** Longer text is prose or data. */
const LONGEST_NAME = 240;
const MEMBER_NAMES = /^[\p{L}_$][\p{L}\p{N}_$]*(\.[\p{L}_$][\p{L}\p{N}_$]*)*$/u;
/** The name of a package or a command, or a quoted key. */
const HYPHENATED = /^(@[\w-]+\/)?[a-z][a-z\d-]*$/;
const MEMBER_PATTERN = /^([\w$]*)\*(?:[\w$*]*\*)?([\w$]*)$/;
/** Has an extension, or a slash and is no URL path. */
const PATH = /\.[a-z][a-z\d]*\}?$|^[^/\s]+[/\\]\S*$/i;
const SCRIPTS_IN_COMMAND = /(?<=\s["']?)[\w./*@-]+\.[cm]?[jt]sx?\b|(?<=^(?:node|tsx|ts-node|bun) )[\w./*@][\w./*@-]*/g;
const PACKAGE_SCRIPT = /^(npm|pnpm|yarn|npx)(\.cmd)?( |$)/;
const LISTS_FOLDER = /^(readdir|opendir|glob|globby|fg)(Sync)?$/;
const TAKES_PATH =
  /^(readFile|readJson|readJSON|createReadStream|exists|stat|cp|copy|copyFile|fork|execFile|spawn)(Sync)?$/;

function notePath(draft: Draft, text: string, isSure = false): void {
  if (mayBePath(text) && /[^*./]/.test(text)) draft.add("paths", (isSure ? "*" : "") + text.replace(/\*+/g, "*"));
}

/** A string may name a member, a file or a command. It has `*` for each part that is not known. */
export function noteString(draft: Draft, text: string): void {
  if (text.length > LONGEST_NAME) return;
  if (MEMBER_NAMES.test(text)) {
    if (!text.includes(".")) draft.add("mentions", text);
    else for (const name of text.split(".")) draft.add("mentions", name);
  } else if (HYPHENATED.test(text)) draft.add("mentions", text);
  if (PATH.test(text)) notePath(draft, text);
  if (text.includes(" ")) for (const script of text.match(SCRIPTS_IN_COMMAND) ?? []) notePath(draft, script);
}

export function noteBuiltString(draft: Draft, node: Node): void {
  const text = builtText(node);
  const [, prefix, suffix] = (text.length <= LONGEST_NAME && MEMBER_PATTERN.exec(text)) || [];
  if (prefix || suffix) draft.add("mentions", `${prefix}*${suffix}`);
  else noteString(draft, text);
}

export function noteComputedImport(file: FileDraft, draft: Draft, specifier: Node): void {
  if (specifier.type === "ConditionalExpression") {
    noteComputedImport(file, draft, specifier.consequent);
    noteComputedImport(file, draft, specifier.alternate);
  } else draft.add("globs", file.textOf(specifier).replace(/\*+/g, "*"));
}

function noteGlobImport(draft: Draft, patterns: Node): void {
  for (const pattern of patterns.type === "ArrayExpression" ? patterns.elements : [patterns]) {
    const text = pattern ? builtText(pattern) : "!";
    if (!text.startsWith("!")) draft.add("globs", text.replace(/[*{[(?].*[*}\])?]|[*?]/, "*"));
  }
}

/** Matchers read the members that the expected object names, getters too. */
function mentionKeys(draft: Draft, node: Node | null): void {
  if (node?.type === "ArrayExpression") for (const element of node.elements) mentionKeys(draft, element);
  if (node?.type !== "ObjectExpression") return;
  for (const property of node.properties) {
    if (property.type !== "Property") continue;
    draft.mention(keyOf(property.key, property.computed));
    mentionKeys(draft, property.value);
  }
}

/** Notes what a call's arguments name. Tells whether they are parts of one path, which name nothing by themselves. */
export function noteArguments(draft: Draft, call: CallExpression | NewExpression, name: string): boolean {
  const [first] = call.arguments;
  if (!first) return false;
  if (isPathJoin(call) || (name === "URL" && call.arguments.length > 1)) {
    const text = builtText(call);
    if (text === "./*") draft.add("paths", text);
    notePath(draft, text, text.startsWith("*/"));
    return text !== "*";
  }
  if (name === "glob" && dottedName(call.callee) === "import.meta.glob") noteGlobImport(draft, first);
  else if (name === "context" && dottedName(call.callee) === "require.context")
    draft.add("globs", `${builtText(first)}/*`);
  else if (LISTS_FOLDER.test(name)) draft.add("paths", `${builtText(first)}/*`);
  else if (name === "toMatchObject" || name === "objectContaining") mentionKeys(draft, first);
  else if (name === "Worker" || name === "SharedWorker") draft.act("starts worker");
  else if (TAKES_PATH.test(name)) notePath(draft, builtText(first));
  if (/^(exec|spawn)/.test(calledName(call)) && PACKAGE_SCRIPT.test(builtText(first))) draft.act("runs package script");
  return false;
}
