// biome-ignore-all lint/correctness/noVoidTypeReturn: a case reads its node and is done.
import type { Class, ClassElement, Node, ObjectExpression } from "oxc-parser";
import { ANY_MEMBER } from "../facts.ts";
import { dottedName, type FunctionNode, keyOf } from "./syntax.ts";
import { readType } from "./types.ts";
import type { Walker } from "./walker.ts";

/** What the language or the platform calls with no mention in the code. */
const CALLED_UNNAMED = new Set([
  ...["constructor", "then", "toString", "toJSON", "valueOf", "toLocaleString", "inspect", "asymmetricMatch"],
  ...["next", "return", "throw", "handleEvent", "length", "name", "message"],
  // Web streams' sources, sinks and transformers, and the targets of `pipe`.
  ...["start", "pull", "cancel", "transform", "flush", "write", "close", "abort", "end"],
]);

const isDecorated = (node: Node): boolean => "decorators" in node && Boolean(node.decorators?.length);

export const hasDecorators = (node: Class): boolean =>
  isDecorated(node) ||
  node.body.body.some(
    (member) => isDecorated(member) || (member.type === "MethodDefinition" && member.value.params.some(isDecorated)),
  );

/** The names that an element gives a value. A field with only a type may be a method that is mixed in. */
function namesDefinedBy(element: ClassElement): string[] {
  if (!("key" in element) || !element.value || element.type.startsWith("TSAbstract")) return [];
  if (!("kind" in element) || element.kind !== "constructor") return [keyOf(element.key, element.computed) ?? ""];
  return (element.value.body?.body ?? []).flatMap((statement) => {
    if (statement.type !== "ExpressionStatement" || statement.expression.type !== "AssignmentExpression") return [];
    const { left, right } = statement.expression;
    // `this.a = this.a.bind(this)` may wrap an inherited method.
    const isOwn =
      left.type === "MemberExpression" && left.object.type === "ThisExpression" && right.type !== "CallExpression";
    return isOwn ? [keyOf(left.property, left.computed) ?? ""] : [];
  });
}

function readMember(walker: Walker, name: string | undefined, node: FunctionNode, byMention: boolean, role: string) {
  const draft = walker.file.declareIn(walker.draft, name ?? "[computed]", "function", node);
  draft.head.text(role);
  if (byMention && name !== undefined && !CALLED_UNNAMED.has(name)) draft.unit.member = name;
  walker.functionUnit(draft, node);
}

function readElement(walker: Walker, element: ClassElement, byMention: boolean): void {
  const { file, draft } = walker;
  if (element.type === "StaticBlock") return walker.walk(element);
  if (element.type === "TSIndexSignature" || element.type.startsWith("TSAbstract")) return readType(file, element);
  if (element.accessibility || element.optional) file.types.hasher.text(`${element.accessibility} ${element.optional}`);
  const role = `${element.static ? "static " : ""}${"kind" in element ? element.kind : element.type}`;
  if (isDecorated(element)) walker.all([...element.decorators, element.key]);
  if ("kind" in element) {
    if (!element.value.body) return readType(file, element);
    // A method's place and name are no part of its class: it matters only to code that mentions it.
    const name = element.computed ? walker.key(element.key, true) : keyOf(element.key);
    // `Object.assign` calls setters.
    return readMember(walker, name, element.value, byMention && element.kind !== "set", role);
  }
  if (element.declare && !isDecorated(element)) return readType(file, element);
  readType(file, element.typeAnnotation, walker.emitsTypes);
  draft.hasher.text(role);
  const name = walker.key(element.key, element.computed);
  const method = walker.functionIn(element.value);
  if (method) readMember(walker, name, method, byMention, role);
  else walker.walk(element.value);
}

/** Reads a class into the current unit. The members of a top-level class are live only when they are mentioned. */
export function readClass(walker: Walker, node: Class, topLevel: boolean): void {
  const { file, draft, self, emitsTypes, ownClass } = walker;
  const decorated = hasDecorators(node);
  const byMention = topLevel && !decorated;
  draft.hasher.text(node.id?.name ?? "class");
  walker.all(node.decorators);
  walker.walk(node.superClass);
  for (const type of [node.typeParameters, node.superTypeArguments, ...(node.implements ?? [])]) readType(file, type);
  if (topLevel) {
    const heritage = (base: Node, role: "base" | "interface") => {
      const [name = "", ...members] = dottedName(base).split(".");
      if (name === "") draft.add("bases", `.${ANY_MEMBER}`);
      else walker.use(name, members.map((member) => ` ${member}`).join(""), role);
    };
    if (node.superClass) heritage(node.superClass, "base");
    for (const { expression } of node.implements ?? []) heritage(expression, "interface");
  }
  walker.self = topLevel ? `@${draft.unit.name}` : "";
  walker.ownClass = byMention
    ? { index: draft.index, names: new Set(node.body.body.flatMap(namesDefinedBy)) }
    : undefined;
  walker.emitsTypes = decorated ? draft : undefined;
  for (const element of node.body.body) readElement(walker, element, byMention);
  walker.self = self;
  walker.emitsTypes = emitsTypes;
  walker.ownClass = ownClass;
}

/** Reads a top-level object. Its functions are live when they are mentioned, or when the object is passed on whole. */
export function readObject(walker: Walker, node: ObjectExpression): void {
  const { self, draft } = walker;
  walker.self = `@${draft.unit.name}`;
  for (const property of node.properties) {
    const method = property.type === "Property" ? walker.functionIn(property.value) : undefined;
    if (property.type !== "Property" || !method) walker.walk(property);
    else readMember(walker, walker.key(property.key, property.computed), method, true, property.kind);
  }
  walker.self = self;
}
