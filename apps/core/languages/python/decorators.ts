import { declarationNode, type Node } from "../nodes.ts";
import { type Context, nodeOf } from "./context.ts";
import { type Decorator, type Definition, ownName } from "./facts.ts";
import { FILLING_METHOD, FIXTURE, PLAIN_DECORATOR, TEST_MARK, WRAPPING_DECORATOR } from "./library.ts";
import { qualifiedName, type Target } from "./names.ts";
import type { References } from "./references.ts";
import * as is from "./symbols.ts";

// A decorator either only wraps a function, or also keeps it where other code calls it without naming it.

function onlyWraps({ path }: Decorator, target: Target): boolean {
  const name = qualifiedName(target);
  return (
    PLAIN_DECORATOR.test(name || path) || TEST_MARK.test(name) || WRAPPING_DECORATOR.test(name) || FIXTURE.test(path)
  );
}

/** Whether no decorator can make other code call the definition. */
export const isPlain = (references: References, { decorators = [] }: Definition): boolean =>
  decorators.every(
    (decorator) => decorator.path && references.resolve(decorator.path).every((target) => onlyWraps(decorator, target)),
  );

/** The function or class that a target is, if it is one. */
const callableOf = (target: Target): Node | undefined =>
  (target.kind === "function" || target.kind === "class") && target.rest === "" ? nodeOf(target) : undefined;

/** Links a global function or class to what its decorators do with it. */
export function linkDecorated(context: Context, references: References, definition: Definition): void {
  const { edge, path } = context;
  const [node, load] = [declarationNode(path, definition.name), is.loadOf(path)];
  for (const decorator of definition.decorators ?? []) {
    if (decorator.path === "") edge(load, node);
    for (const target of references.resolve(decorator.path)) {
      if (onlyWraps(decorator, target)) continue;
      const name = qualifiedName(target);
      const senders =
        name === "django.dispatch.receiver"
          ? references.resolve(decorator.sender ?? "").flatMap((sender) => callableOf(sender) ?? [])
          : [];
      const callable = callableOf(target);
      if (callable) {
        edge(is.kept(callable), node, load);
        for (const key of [ownName(definition.name), decorator.label ?? []].flat()) {
          for (const naming of [is.mention(key), is.word(key)]) edge(naming, node, is.keptByName(callable));
        }
      } else if (name === "django.contrib.admin.register") edge(is.CLIENT, node, load);
      else if (senders.length > 0) for (const sender of senders) edge(sender, node, load);
      else edge(load, node);
    }
  }
}

/** Links what a global function or class would do with a function that it is given. `family` is its code. */
export function linkKeeping(
  { edge, names, path }: Context,
  references: References,
  node: Node,
  family: Definition[],
): void {
  const readsName = family.some(({ uses }) => uses.mentions?.some((name) => /^__(qual)?name__$/.test(name)));
  const [kept, keptByName] = [is.kept(node), is.keptByName(node)];
  for (const { uses } of family) {
    if (uses.traits?.includes("keepsArgument")) edge(node, kept);
    for (const target of uses.fills?.flatMap((filled) => references.resolve(filled)) ?? []) {
      if (target.kind === "module") continue;
      if (target.kind !== "value") edge(node, kept);
      else {
        edge(is.contents(nodeOf(target)), kept);
        edge(is.entry(nodeOf(target)), readsName ? keptByName : kept);
      }
    }
    for (const target of uses.passes?.flatMap((passed) => names.resolveAliases(path, passed)) ?? []) {
      const callable = callableOf(target);
      if (callable) {
        edge(is.kept(callable), kept);
        edge(is.keptByName(callable), keptByName);
      } else if (target.kind === "value" && FILLING_METHOD.test(ownName(target.rest))) continue;
      else if (target.kind !== "outside" || FILLING_METHOD.test(ownName(qualifiedName(target)))) edge(node, kept);
    }
  }
}
