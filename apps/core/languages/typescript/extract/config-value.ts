import type { Node, ObjectExpression, Program } from "oxc-parser";
import type { Fields, Value } from "../value.ts";
import { builtText, calledName, dottedName, isFunction, keyOf, moduleRead, unwrapped } from "./syntax.ts";

/** Bounds the work on constants that refer to each other. */
const MOST_STEPS = 20_000;

/** What a config file exports, read from its syntax alone. Paths are relative to its folder. */
export function configValue(program: Program): Value {
  const constants = new Map<string, Node>();
  constants.set("process.cwd()", { type: "Identifier", name: "__dirname", start: 0, end: 0 });
  const imports = new Map<string, string>();
  const pending = new Set<string>();
  let steps = 0;

  function collect(statements: readonly Node[]): Node[] {
    return statements.flatMap((statement): Node[] => {
      switch (statement.type) {
        case "ImportDeclaration":
          for (const { local } of statement.specifiers) imports.set(local.name, statement.source.value);
          return [];
        case "VariableDeclaration":
          for (const { id, init } of statement.declarations)
            if (id.type === "Identifier" && init) constants.set(id.name, init);
          return [];
        case "FunctionDeclaration":
          if (statement.id) constants.set(statement.id.name, statement);
          return [];
        case "ExportNamedDeclaration":
          return statement.declaration ? collect([statement.declaration]) : [];
        case "ExportDefaultDeclaration":
          return [statement.declaration];
        case "TSExportAssignment":
          return [statement.expression];
        case "ReturnStatement":
          return statement.argument ? [statement.argument] : [];
        case "BlockStatement":
          return collect(statement.body);
        case "SwitchStatement":
          return collect(statement.cases.flatMap(({ consequent }) => consequent));
        case "IfStatement":
          return collect(statement.alternate ? [statement.consequent, statement.alternate] : [statement.consequent]);
        case "ExpressionStatement": {
          const { expression } = statement;
          const exported =
            expression.type === "AssignmentExpression" && dottedName(expression.left) === "module.exports";
          return exported ? [expression.right] : [];
        }
        default:
          return [];
      }
    });
  }

  const constant = (name: string) => (steps++ < MOST_STEPS / 10 ? constants.get(name) : undefined);
  const all = (nodes: readonly Node[]): Value => ({ $all: nodes.map(evaluate) });

  function named(name: string): Value {
    const [specifier, node] = [imports.get(name), constants.get(name)];
    if (specifier) return { $import: specifier };
    if (name === "__dirname") return ".";
    if (!node || pending.has(name)) return null;
    pending.add(name);
    const value = evaluate(node);
    pending.delete(name);
    return value;
  }

  function object(node: ObjectExpression): Value {
    const spread: Value[] = [];
    const entries: [string, Value][] = [];
    for (const property of node.properties) {
      if (property.type === "SpreadElement") spread.push(evaluate(property.argument));
      else entries.push([keyOf(property.key, property.computed) ?? "", evaluate(property.value)]);
    }
    const fields: Fields = Object.fromEntries(entries);
    return spread.length === 0 ? fields : { $all: [...spread, fields] };
  }

  function evaluate(expression: Node | null): Value {
    if (!expression || steps++ > MOST_STEPS) return null;
    const node = unwrapped(expression);
    const [specifier] = moduleRead(node) ?? [];
    if (specifier) return { $import: specifier };
    if (isFunction(node))
      return node.body?.type === "BlockStatement" ? all(collect(node.body.body)) : evaluate(node.body);
    switch (node.type) {
      case "Literal":
        if ("regex" in node) return { $regex: node.regex.pattern };
        return typeof node.value === "bigint" ? null : node.value;
      case "Identifier":
        return named(node.name);
      case "ArrayExpression":
        return node.elements.map(evaluate);
      case "SpreadElement":
      case "AwaitExpression":
        return evaluate(node.argument);
      case "ObjectExpression":
        return object(node);
      case "ConditionalExpression":
        return { $all: [evaluate(node.consequent), evaluate(node.alternate)], $choice: true };
      case "LogicalExpression":
        return { $all: [evaluate(node.left), evaluate(node.right)], $choice: true };
      case "MemberExpression": {
        const key = keyOf(node.property, node.computed);
        if (builtText(node) === "*" && key) return { $member: key, of: evaluate(node.object) };
        break;
      }
      case "CallExpression":
        // Wrappers such as `defineConfig`, `mergeConfig` and Next's `createJestConfig` keep what they are given.
        if (/config|project|workspace|^with|^assign$|merge/i.test(calledName(node)))
          return all([node.callee, ...node.arguments]);
    }
    // A path from a folder that is not known is most likely one from the config's.
    const text = builtText(node, constant).replace(/^\*\/(?=\w)/, "./");
    if (text === "*") return null;
    return text.includes("*") && node.type !== "TemplateLiteral" ? null : text;
  }

  const results = collect(program.body);
  // A file of shared settings may export them by name only.
  return results.length > 0 ? all(results) : { $all: [...constants.keys()].map(named) };
}
