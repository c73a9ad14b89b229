import type { Node } from "oxc-parser";
import { hasDecorators } from "./classes.ts";
import { dottedName, unwrapped } from "./syntax.ts";

/** Built-ins that keep their arguments and call none of them. */
const KEEPERS = /^(Symbol(\.for)?|Object\.(freeze|seal|create)|(Weak)?(Map|Set))$/;

/**
 * Whether evaluating an expression calls no code, so that it only matters to those who use its value. The names that
 * it reads are added to `reads`.
 */
export function isInert(expression: Node | null | undefined, reads: string[]): boolean {
  if (!expression) return true;
  const node = unwrapped(expression);
  const all = (nodes: readonly (Node | null)[]) => nodes.every((part) => isInert(part, reads));
  switch (node.type) {
    case "Literal":
    case "ArrowFunctionExpression":
    case "FunctionExpression":
    case "FunctionDeclaration":
    case "TSIndexSignature":
    case "TSAbstractMethodDefinition":
    case "TSAbstractPropertyDefinition":
      return true;
    case "Identifier":
    case "MemberExpression":
      reads.push(dottedName(node));
      return reads.at(-1) !== "";
    case "TemplateLiteral":
      return all(node.expressions);
    case "ArrayExpression":
      return all(node.elements);
    case "ObjectExpression":
      return all(node.properties.map((part) => (part.type === "SpreadElement" ? part.argument : part)));
    case "Property":
    case "MethodDefinition":
      return all([node.computed ? node.key : null, node.type === "Property" ? node.value : null]);
    case "PropertyDefinition":
    case "AccessorProperty":
      return all([node.computed ? node.key : null, node.static ? node.value : null]);
    case "UnaryExpression":
      return node.operator !== "delete" && isInert(node.argument, reads);
    case "BinaryExpression":
    case "LogicalExpression":
      return all([node.left, node.right]);
    case "ConditionalExpression":
      return all([node.test, node.consequent, node.alternate]);
    case "ClassDeclaration":
    case "ClassExpression":
      return !hasDecorators(node) && all([node.superClass, ...node.body.body]);
    case "TSEnumDeclaration":
      return all(node.body.members.map((member) => member.initializer));
    case "CallExpression":
    case "NewExpression": {
      const keepsLiterals =
        node.type === "CallExpression" || node.arguments.every(({ type }) => type === "ArrayExpression");
      return KEEPERS.test(dottedName(node.callee)) && keepsLiterals && all(node.arguments);
    }
    default:
      return false;
  }
}
