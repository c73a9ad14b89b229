import type { CallExpression, NewExpression, Node } from "oxc-parser";
import { ANY_MEMBER } from "../facts.ts";
import { noteArguments } from "./strings.ts";
import { builtText, calledName, dottedName, isFunction, isLoader, keyOf, stringOf, unwrapped } from "./syntax.ts";
import { readType } from "./types.ts";
import type { Walker } from "./walker.ts";

/** Calls whose first argument is a title or an expected value, and so names no member or file. */
const ONLY_SHOWS = new Set(["describe", "it", "test", "toBe", "toEqual", "toStrictEqual", "toContain", "toMatch"]);
const MOCKS = new Set(["mock", "doMock", "unstable_mockModule", "createMockFromModule", "requireMock", "importMock"]);
const TYPE_MACROS = new Set(["defineProps", "defineEmits", "defineModel"]);
const TYPE_ASSERTIONS = new Set(["expectTypeOf", "assertType", "expectType"]);
/** These compare or run what they are given, and call none of its methods. */
const ASSERTS = /^(node:)?(vitest|@jest\/globals|chai|assert(\/strict)?|test|util|expect)$|^\./;
/** How many constants are followed to find where a value comes from. */
const MOST_STEPS = 8;

/** A value that is called, or kept in a variable to be: if it is `this[key]`, it may be any method. */
export function noteComputedMember(walker: Walker, value: Node): boolean {
  const node = unwrapped(value);
  if (node.type === "LogicalExpression")
    return noteComputedMember(walker, node.left) || noteComputedMember(walker, node.right);
  if (node.type !== "MemberExpression") return false;
  const key = keyOf(node.property, node.computed);
  if (key !== undefined)
    return (key === "call" || key === "apply" || key === "bind") && noteComputedMember(walker, node.object);
  if (unwrapped(node.object).type === "ThisExpression") walker.use(walker.self, ` ${ANY_MEMBER}`);
  return true;
}

/** The top-level name that a callee comes from: `express` for `app.use`, after `const app = express()`. */
function originOf(walker: Walker, expression: Node, steps = 0): string | undefined {
  const node = unwrapped(expression);
  if (node.type === "MemberExpression") return originOf(walker, node.object, steps);
  if (node.type === "CallExpression" || node.type === "NewExpression") return originOf(walker, node.callee, steps);
  if (node.type === "AwaitExpression") return originOf(walker, node.argument, steps);
  if (node.type !== "Identifier") return undefined;
  if (walker.file.bindings.get(node.name)?.startsWith("#")) return node.name;
  const value = steps < MOST_STEPS && walker.file.constantOf(node.name);
  return value ? originOf(walker, value, steps + 1) : node.name;
}

/** The import behind a callee, if it may be a library's; "" for `Proxy`, which calls its handler's methods. */
function libraryBehind(walker: Walker, callee: Node): string | undefined {
  const name = originOf(walker, callee);
  if (name === "Proxy") return "";
  const reference = name && walker.file.bindings.get(name);
  const specifier = reference?.startsWith("#") && walker.file.specifiers[Number.parseInt(reference.slice(1), 10)];
  return specifier && !ASSERTS.test(specifier) ? reference : undefined;
}

/** Notes the classes and instances in an argument, since a library may call any of their methods. */
function handOver(walker: Walker, library: string, argument: Node | null, steps = 0): void {
  const node = argument && unwrapped(argument);
  const inside = (part: Node | null) => handOver(walker, library, part, steps);
  if (node?.type === "NewExpression") inside(node.callee);
  else if (node?.type === "ArrayExpression") node.elements.forEach(inside);
  else if (node?.type === "ObjectExpression") node.properties.forEach(inside);
  else if (node?.type === "ArrowFunctionExpression") inside(node.body);
  else if (node?.type === "Property") inside(node.value);
  else if (node?.type === "ThisExpression") walker.use(walker.self, "", "handed over", library);
  else if (node?.type === "Identifier") {
    walker.use(node.name, "", "handed over", library);
    if (steps === 0) handOver(walker, library, walker.file.constantOf(node.name) ?? null, 1);
  }
}

function readMock(walker: Walker, name: string, [target, ...rest]: Node[]): boolean {
  const specifier = stringOf(target?.type === "ImportExpression" ? target.source : target);
  if (!specifier) return false;
  const { draft } = walker;
  const module = walker.file.module(specifier);
  draft.hasher.text(name).text(specifier);
  draft.load(module);
  draft.unit.mocks = [...(draft.unit.mocks ?? []), module];
  // A factory's parameter gives it the real module.
  if (rest[0] && isFunction(rest[0]) && rest[0].params.length > 0) draft.add("references", `#${module}`);
  walker.all(rest);
  return true;
}

/** Reads the calls whose arguments are not plain values. Tells whether the call is one. */
function readSpecial(walker: Walker, node: CallExpression, name: string): boolean {
  const [first, second] = node.arguments;
  if (!first) return false;
  if (MOCKS.has(name) && /^(vi|jest)\./.test(dottedName(node.callee))) return readMock(walker, name, node.arguments);
  if (isLoader(node)) walker.import(first);
  else if (name === "spyOn" && first.type === "Identifier" && second?.type === "Literal") {
    // A spy touches one member, and not the whole module or object.
    const { start, end } = node;
    walker.all([
      node.callee,
      { type: "MemberExpression", object: first, property: second, computed: true, optional: false, start, end },
      ...node.arguments.slice(2),
    ]);
  } else return false;
  return true;
}

export function readCall(walker: Walker, node: CallExpression | NewExpression): void {
  const { draft, file, quiet } = walker;
  const name = calledName(node);
  const { callee, arguments: args } = node;
  draft.hasher.code(node.type === "NewExpression" ? 9 : node.optional ? 10 : 11);
  readType(file, node.typeArguments);
  if (node.type === "CallExpression" && readSpecial(walker, node, name)) return;
  if (node.type === "NewExpression" && callee.type === "Identifier") walker.use(name, "", "constructed");
  if (noteComputedMember(walker, callee)) draft.act("computed call");
  else if (callee.type === "Identifier" && (name === "eval" || name === "Function")) draft.act("eval");
  else if (TYPE_ASSERTIONS.has(name)) file.traits.add("asserts types");
  else if (node.typeArguments && TYPE_MACROS.has(name)) draft.act("uses types");
  const joined = !quiet && noteArguments(draft, node, name);
  const library = args.length > 0 ? libraryBehind(walker, callee) : undefined;
  walker.quiet = false;
  walker.walk(callee);
  for (const argument of args) {
    walker.quiet = (joined || quiet) && builtText(argument) !== "*";
    if (library !== undefined) handOver(walker, library, argument);
    if (argument === args[0] && ONLY_SHOWS.has(name)) walker.shown(argument);
    else walker.walk(argument);
  }
  draft.hasher.code(1);
  walker.quiet = quiet;
}
