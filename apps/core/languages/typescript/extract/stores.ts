import type { Node, Span } from "oxc-parser";
import { MENTIONED } from "../facts.ts";
import type { Draft } from "./draft.ts";
import { dottedName } from "./syntax.ts";
import type { TopLevel } from "./top-level.ts";

/** Reads `own.a = value` or `Object.assign(own, value)`, which matter only to the users of `own`. */
export function readStore(top: TopLevel, node: Node): boolean {
  let parts: Node[] = [];
  if (node.type === "AssignmentExpression" && node.operator === "=" && node.left.type === "MemberExpression")
    parts = [node.left, node.right];
  else if (node.type === "CallExpression" && dottedName(node.callee) === "Object.assign") parts = node.arguments;
  const [target, ...values] = parts;
  const [root = "", ...members] = target ? dottedName(target).split(".") : [];
  const owner = top.owned.get(root);
  if (!owner || !values.every((value) => top.isInert(value))) return false;
  const draft = top.file.declareIn(owner, members.join(".") || "assign", "value", node);
  draft.head.code(top.effects);
  if (members.filter((member) => member !== "prototype").length > 1) {
    // The value goes into an object that may have other names too, or may not exist.
    top.file.load.hasher.text(draft.unit.name);
    draft.unit.stored = members.at(-1);
  }
  const method = node.type === "AssignmentExpression" ? top.walker.functionIn(node.right) : undefined;
  top.walker.self = `@${root}`;
  if (method) top.asFunction(draft, method);
  else if (node.type === "CallExpression" && owner.unit.kind === "function")
    assignToFunction(top, draft, owner, node, values);
  else top.walker.within(draft, () => top.walker.all(values));
  top.walker.self = "exports";
  return true;
}

/** What is copied onto a function becomes its members, so a namespace's exports need a mention. */
function assignToFunction(top: TopLevel, draft: Draft, owner: Draft, span: Span, values: Node[]): void {
  const { walker } = top;
  const whole = top.file.declareIn(owner, "assign(all)", "value", span);
  whole.unit.member = "";
  walker.within(whole, () => walker.all(values));
  walker.within(draft, () => {
    for (const value of values) {
      if (value.type === "Identifier" && /^#\d+$/.test(top.file.bindings.get(value.name) ?? ""))
        walker.use(value.name, ` ${MENTIONED}`);
      else walker.walk(value);
    }
  });
}
