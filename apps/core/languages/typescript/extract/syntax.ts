import type { CallExpression, NewExpression, Node } from "oxc-parser";

/** The expression inside type assertions and optional chains, which do nothing at run time. */
export function unwrapped(node: Node): Node {
  switch (node.type) {
    case "TSAsExpression":
    case "TSSatisfiesExpression":
    case "TSNonNullExpression":
    case "TSTypeAssertion":
    case "TSInstantiationExpression":
    case "ChainExpression":
      return unwrapped(node.expression);
    default:
      return node;
  }
}

export function stringOf(node: Node | null | undefined): string | undefined {
  if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
  if (node?.type === "TemplateLiteral" && node.expressions.length === 0)
    return node.quasis[0]?.value.cooked ?? undefined;
  return undefined;
}

/** The name of a key or a member, unless it is computed at run time. */
export function keyOf(key: Node, computed = false): string | undefined {
  if (key.type === "Identifier" || key.type === "JSXIdentifier") return computed ? undefined : key.name;
  if (key.type === "PrivateIdentifier") return `#${key.name}`;
  return key.type === "Literal" && typeof key.value === "number" ? String(key.value) : stringOf(key);
}

/** `a.b.c` or `import.meta.url` as text, or "" for any other expression. */
export function dottedName(expression: Node): string {
  const node = unwrapped(expression);
  if (node.type === "Identifier") return node.name;
  if (node.type === "MetaProperty") return `${node.meta.name}.${node.property.name}`;
  if (node.type === "TSQualifiedName") return `${dottedName(node.left)}.${node.right.name}`;
  if (node.type !== "MemberExpression") return "";
  const key = keyOf(node.property, node.computed);
  const object = key === undefined || /[ .]/.test(key) ? "" : dottedName(node.object);
  return object && `${object}.${key}`;
}

/** The last name of what is called: `join` for `path.join(…)`. */
export function calledName({ callee }: CallExpression | NewExpression): string {
  if (callee.type === "Identifier") return callee.name;
  return callee.type === "MemberExpression" ? (keyOf(callee.property, callee.computed) ?? "") : "";
}

export type FunctionNode = Extract<Node, { params: unknown; generator: boolean }>;

export const isFunction = (node: Node): node is FunctionNode =>
  node.type === "ArrowFunctionExpression" || node.type === "FunctionExpression" || node.type === "FunctionDeclaration";

/** The names that a binding pattern declares. */
export function boundNames(pattern: Node | null): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "AssignmentPattern":
      return boundNames(pattern.left);
    case "RestElement":
      return boundNames(pattern.argument);
    case "Property":
      return boundNames(pattern.value);
    case "ObjectPattern":
      return pattern.properties.flatMap(boundNames);
    case "ArrayPattern":
      return pattern.elements.flatMap(boundNames);
    default:
      return [];
  }
}

/** For `x` and `{a, b: c}`: each name with the members that it reads. Undefined for any richer pattern. */
export function plainBindings(pattern: Node): [name: string, members: string][] | undefined {
  if (pattern.type === "Identifier") return [[pattern.name, ""]];
  if (pattern.type !== "ObjectPattern") return undefined;
  const bindings: [string, string][] = [];
  for (const property of pattern.properties) {
    const key = property.type === "Property" ? keyOf(property.key, property.computed) : undefined;
    if (key === undefined || property.value?.type !== "Identifier") return undefined;
    bindings.push([property.value.name, ` ${key}`]);
  }
  return bindings;
}

const LOADERS = /^(require|module\.require|(vi|jest)\.(requireActual|importActual|requireMock|importMock))$/;

/** For `require("m").a` and `(await import("m")).a`: the specifier, and the members that are read. */
export function moduleRead(expression: Node): [specifier: string, members: string] | undefined {
  const node = unwrapped(expression);
  if (node.type === "MemberExpression") {
    const key = keyOf(node.property, node.computed);
    const read = key === undefined ? undefined : moduleRead(node.object);
    return read && [read[0], `${read[1]} ${key}`];
  }
  let specifier: string | undefined;
  if (node.type === "AwaitExpression") {
    const awaited = unwrapped(node.argument);
    if (awaited.type !== "ImportExpression") return moduleRead(awaited);
    specifier = stringOf(awaited.source);
  } else if (node.type === "CallExpression" && isLoader(node)) specifier = stringOf(node.arguments[0]);
  return specifier ? [specifier, ""] : undefined;
}

export const isLoader = (call: CallExpression): boolean =>
  /^(require|import)/.test(calledName(call)) && LOADERS.test(dottedName(call.callee));

/** The text that an expression builds, with `.` for the file's own folder and `*` for each unknown part. */
export function builtText(expression: Node, known?: (name: string) => Node | undefined): string {
  const node = unwrapped(expression);
  const textOf = (part: Node | undefined) => (part ? builtText(part, known) : "");
  switch (node.type) {
    case "Literal":
      return stringOf(node) ?? "*";
    case "TemplateLiteral":
      return node.quasis.map((quasi, index) => quasi.value.cooked + textOf(node.expressions[index])).join("");
    case "BinaryExpression":
      return node.operator === "+" ? textOf(node.left) + textOf(node.right) : "*";
    case "Identifier":
      if (node.name === "__dirname") return ".";
      return node.name === "__filename" ? "./_" : textOf(known?.(node.name)) || "*";
    case "MemberExpression": {
      const name = dottedName(node);
      if (name === "import.meta.dirname") return ".";
      if (name === "import.meta.url" || name === "import.meta.filename") return "./_";
      return /^(pathname|href)$/.test(keyOf(node.property, node.computed) ?? "") ? textOf(node.object) : "*";
    }
    case "NewExpression":
    case "CallExpression": {
      const name = calledName(node);
      const [first, second] = node.arguments;
      if (isPathJoin(node)) return node.arguments.map(textOf).join("/");
      if (name === "dirname") return textOf(first) === "./_" ? "." : `${textOf(first)}/..`;
      if (name === "URL" && textOf(second) === "./_") return `./${textOf(first)}`;
      if (name === "cwd") return textOf(known?.("process.cwd()")) || "*";
      return /^(fileURLToPath|pathToFileURL|normalize)$/.test(name) ? textOf(first) : "*";
    }
    default:
      return "*";
  }
}

/** `join` and `resolve` of the path module, as opposed to an array's or a promise's. */
export function isPathJoin(call: CallExpression | NewExpression): boolean {
  const name = calledName(call);
  if (name !== "join" && name !== "resolve") return false;
  return call.callee.type === "Identifier" || /path|posix|^(require|import\.meta)\./i.test(dottedName(call.callee));
}
