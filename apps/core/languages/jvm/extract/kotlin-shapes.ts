import { childOfType, type SyntaxNode } from "../../syntax-tree.ts";
import { ABSTRACT, INNER, OVERRIDE, PRIVATE, PUBLIC, SEALED, SUSPENDS, type TypeOutline } from "../facts.ts";
import { isType } from "./kotlin-tokens.ts";

// What a declaration's modifiers and form say of it.

const FLAGS = new Map([
  ["private", PRIVATE],
  ["abstract", ABSTRACT],
  ["override", OVERRIDE],
  ["sealed", SEALED | ABSTRACT],
  ["inner", INNER],
  ["suspend", SUSPENDS],
]);

const keywordsOf = (node: SyntaxNode) =>
  (childOfType(node, "modifiers")?.children ?? []).map((modifier) => modifier.children[0]?.type ?? "");

export const has = (node: SyntaxNode, keyword: string) => keywordsOf(node).includes(keyword);

export const flagsOf = (node: SyntaxNode) =>
  keywordsOf(node).reduce((flags, keyword) => flags | (FLAGS.get(keyword) ?? 0), has(node, "private") ? 0 : PUBLIC);

export const isBody = ({ type }: SyntaxNode) => type === "class_body" || type === "enum_class_body";

/** What is a declaration of its own, and so is left out of the hash of the one around it. */
export const isNested = (node: SyntaxNode) => isBody(node) || node.type === "function_declaration";

export const isProperty = ({ children }: SyntaxNode) => children.some(({ type }) => type === "val" || type === "var");

/** A function's or property's receiver is the type that comes before its name. */
export function hasReceiver({ children }: SyntaxNode): boolean {
  const first = children.find((part) => isType(part) || /^(identifier|variable_declaration)$/.test(part.type));
  return first !== undefined && isType(first);
}

export function kindOf(node: SyntaxNode): TypeOutline["kind"] {
  if (node.type === "companion_object") return "companion";
  if (node.type === "object_declaration") return "object";
  if (node.type === "type_alias") return "alias";
  if (childOfType(node, "interface")) return "interface";
  if (has(node, "enum")) return "enum";
  return has(node, "annotation") ? "annotation" : "class";
}
