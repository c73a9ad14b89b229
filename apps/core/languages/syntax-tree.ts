import { readFileSync } from "node:fs";
import { setFlagsFromString } from "node:v8";
import { installedFile } from "../installation.ts";
import type { Hasher } from "./hash.ts";
import { treeReader } from "./tree-memory.ts";

/** A tree-sitter node as plain data, which is far quicker to walk than the parser's own. Comments are nodes too. */
export interface SyntaxNode {
  /** For a keyword or punctuation, its text. */
  type: string;
  /** The grammar's number for `type`. */
  typeId: number;
  /** Its role in the parent, where the grammar names one. */
  field: string | undefined;
  /** Offsets into the text. */
  start: number;
  end: number;
  /** Not to be changed: all leaves share one list. */
  children: SyntaxNode[];
}

export interface SyntaxTree {
  root: SyntaxNode;
  hasError: boolean;
}

export type Grammar = "python" | "java" | "kotlin" | "go";

/**
 * V8 optimises busy WebAssembly in the background, and a process waits for that before it exits. By default one file is
 * enough to start it, which costs more than the rest of a warm run. With this budget it takes a few dozen.
 */
const WORK_BEFORE_OPTIMISING = 1_000_000_000;

async function startRuntime() {
  const treeSitter = await import("web-tree-sitter");
  // Emscripten turns this object into its module, and renews the view whenever the memory grows.
  const module = { HEAPU8: new Uint8Array() };
  setFlagsFromString(`--wasm-tiering-budget=${WORK_BEFORE_OPTIMISING}`);
  await treeSitter.Parser.init(module);
  return { treeSitter, memory: () => module.HEAPU8.buffer };
}

let runtime: ReturnType<typeof startRuntime> | undefined;

export async function loadParser(grammar: Grammar): Promise<(text: string) => SyntaxTree> {
  runtime ??= startRuntime();
  const { treeSitter, memory } = await runtime;
  // A grammar's lexer is one huge function, which takes longer to optimise than it ever gains.
  setFlagsFromString("--no-wasm-dynamic-tiering --no-wasm-tier-up");
  const language = await treeSitter.Language.load(
    readFileSync(installedFile(`dist/assets/tree-sitter-${grammar}.wasm`)),
  );
  setFlagsFromString("--wasm-dynamic-tiering");
  const parser = new treeSitter.Parser().setLanguage(language);
  const read = treeReader(memory, language);
  return (text) => {
    const tree = parser.parse(text);
    if (!tree) throw new Error(`The ${grammar} parser gave no tree.`);
    try {
      return { root: read(tree.rootNode), hasError: tree.rootNode.hasError };
    } finally {
      tree.delete();
    }
  };
}

export function child(node: SyntaxNode | undefined, field: string): SyntaxNode | undefined {
  if (node) for (const candidate of node.children) if (candidate.field === field) return candidate;
  return undefined;
}

export const childrenAt = (node: SyntaxNode | undefined, field: string): SyntaxNode[] =>
  node?.children.filter((candidate) => candidate.field === field) ?? [];

export const childOfType = (node: SyntaxNode | undefined, type: string): SyntaxNode | undefined =>
  node?.children.find((candidate) => candidate.type === type);

export const textOf = (text: string, node: SyntaxNode | undefined): string =>
  node ? text.slice(node.start, node.end) : "";

const LAYOUT = new Set(["comment", "line_comment", "block_comment", "multiline_comment", "line_continuation"]);

/** Whether a node is a comment or a line continuation. */
export const isLayout = (node: SyntaxNode): boolean => LAYOUT.has(node.type);

/** Literals whose children leave out some of their text. */
const LITERALS = new Set([
  "string",
  "string_literal",
  "multiline_string_literal",
  "character_literal",
  "interpreted_string_literal",
  "raw_string_literal",
]);

const CLOSERS = new Set([")", "]", "}"]);

/**
 * Adds a node's shape and tokens to a hash, without comments, layout or trailing commas, and without the nodes below it
 * that `skip` accepts.
 */
export function hashSyntax(
  hasher: Hasher,
  text: string,
  node: SyntaxNode | undefined,
  skip?: (node: SyntaxNode) => boolean,
): Hasher {
  if (!node) return hasher.code(0);
  const { children } = node;
  hasher.code(node.typeId);
  if (children.length === 0 || LITERALS.has(node.type)) return hasher.text(text, node.start, node.end);
  let commaIsTrailing = false;
  for (let index = children.length - 1; index >= 0; index--) {
    const part = children[index];
    if (!part || isLayout(part)) continue;
    if (!(commaIsTrailing && part.type === ",") && !skip?.(part)) hashSyntax(hasher, text, part, skip);
    // A comma is the only difference between Python's `x[a,]` and `x[a]`.
    commaIsTrailing = CLOSERS.has(part.type) && node.type !== "subscript";
  }
  return hasher.code(-1);
}
