// biome-ignore-all lint/correctness/noVoidTypeReturn: a case reads its node and is done.
import type { Node, VariableDeclaration } from "oxc-parser";
import { noteComputedMember } from "./calls.ts";
import * as syntax from "./syntax.ts";
import { childAt, readType, shapes } from "./types.ts";
import type { Walker } from "./walker.ts";

export function readVariables(walker: Walker, node: VariableDeclaration): void {
  if (node.declare) return readType(walker.file, node);
  const isVar = node.kind === "var";
  walker.draft.hasher.text(node.kind);
  for (const { id, init } of node.declarations) {
    readPattern(walker, id, isVar);
    if (init && node.kind === "const" && id.type === "Identifier") walker.file.noteConstant(id.name, init);
    if (init) noteComputedMember(walker, init);
    const bindings = init && syntax.moduleRead(init) && syntax.plainBindings(id);
    const module = init && bindings && walker.loadModule(init);
    if (!bindings || !module) walker.named(syntax.keyOf(id), init);
    else
      for (const [name, members] of bindings)
        if (!walker.file.bind(name, isVar, module + members)) walker.draft.add("references", module + members);
  }
}

/** A pattern that declares names, or with `isVar` left out, one that is assigned to. */
export function readPattern(walker: Walker, node: Node | null, isVar?: boolean): void {
  if (!node) return void walker.draft.hasher.code(0);
  const hasher = walker.draft.hasher.code(shapes.get(node.type)?.code ?? 0);
  if ("typeAnnotation" in node) readType(walker.file, node.typeAnnotation, walker.emitsTypes);
  if ("decorators" in node && node.decorators?.length) walker.all(node.decorators);
  switch (node.type) {
    case "Identifier":
      hasher.text(node.name);
      if (childAt(node, "optional")) walker.file.types.hasher.text(node.name);
      return isVar === undefined ? walker.use(node.name) : void walker.file.bind(node.name, isVar);
    case "ObjectPattern":
    case "ArrayPattern":
      for (const part of node.type === "ObjectPattern" ? node.properties : node.elements)
        readPattern(walker, part, isVar);
      return void hasher.code(1);
    case "Property":
      walker.draft.mention(walker.key(node.key, node.computed));
      return readPattern(walker, node.value, isVar);
    case "AssignmentPattern":
      readPattern(walker, node.left, isVar);
      return walker.walk(node.right);
    case "RestElement":
      return readPattern(walker, node.argument, isVar);
    case "TSParameterProperty":
      return readPattern(walker, node.parameter, isVar);
    default:
      walker.walk(node);
  }
}
