import { isLayout, type SyntaxNode } from "../../syntax-tree.ts";

/**
 * The grammar binds operators and type arguments wrongly (`!a.b()` is a call of `(!a).b`), so expressions of these kinds
 * are read as runs of tokens. Bracketed parts are reliable, and each is one token.
 */
const FLAT = /^(?!parenthesized|when|try|this|super)\w+_expression$|^(assignment|annotated_lambda|callable_reference)$/;

export const isFlat = ({ type }: SyntaxNode) => FLAT.test(type);

export const isType = ({ type }: SyntaxNode): boolean => type.endsWith("_type");

export const isString = (node: SyntaxNode | undefined) => node?.type.endsWith("string_literal") === true;

export const LITERAL_WORDS = new Set(["true", "false", "null", "break", "continue"]);

const IN_TYPE_ARGUMENTS = new Set(["identifier", ".", ",", "?", "*", "in"]);

const asInfix = (node: SyntaxNode): SyntaxNode => ({ ...node, type: "infix" });

export function flatten(root: SyntaxNode): SyntaxNode[] {
  const tokens: SyntaxNode[] = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (!isFlat(node)) {
      tokens.push(node);
      continue;
    }
    let parts = node.children.filter((part) => !isLayout(part) && part.field !== "label" && part.type !== "label");
    if (node.type === "infix_expression") parts = parts.map((part, index) => (index === 1 ? asInfix(part) : part));
    // What comes before `::` is parsed as a type even where it is a variable.
    if (node.type === "callable_reference")
      parts = parts.flatMap((part) => (part.type === "user_type" ? part.children : part));
    if (node.type === "index_expression")
      parts = [...parts.slice(0, 1), { ...node, type: "index", children: parts.slice(1) }];
    pending.push(...parts.reverse());
  }
  return tokens;
}

/** Where the type arguments end that start at `start`, if the tokens can be read so. */
export function endOfTypeArguments(tokens: SyntaxNode[], start: number): number | undefined {
  let depth = 0;
  for (let at = start; at < tokens.length; at++) {
    const type = tokens[at]?.type ?? "";
    if (type === "<") depth++;
    else if (type === ">") depth--;
    else if (depth === 0 || !(IN_TYPE_ARGUMENTS.has(type) || type === "type_arguments")) return undefined;
    if (depth === 0)
      return /^(parenthesized_expression|lambda_literal|::)$/.test(tokens[at + 1]?.type ?? "") ? at + 1 : undefined;
  }
  return undefined;
}

/** Whether a token can be the receiver of what follows it. */
export const endsOperand = (token: SyntaxNode | undefined): boolean =>
  token !== undefined && (token.children.length > 0 || /^(identifier|!!|>)$/.test(token.type));
