import { declarationNode, type Node } from "../nodes.ts";
import { type Context, nodeOf } from "./context.ts";
import { isPlain } from "./decorators.ts";
import { type Definition, ownName, provided } from "./facts.ts";
import { isDunder, isStandardDunder, methodsCalledBy, PROTOCOL_METHODS } from "./library.ts";
import type { Ancestry, ClassAt } from "./names.ts";
import type { References } from "./references.ts";
import * as is from "./symbols.ts";

/** Methods that only some outside code calls unnamed. */
const CALLED_BY: [method: RegExp, caller: Node][] = [
  [/^__((deep)?copy|reduce(_ex)?|[gs]etstate|getnewargs(_ex)?)__$/, is.COPIES],
  [/^_(repr|ipython)_\w+_$/, is.NOTEBOOK],
];

const classNode = ({ file, outline }: ClassAt) => declarationNode(file, outline.name);

export const isTestCase = ({ outside }: Ancestry): boolean => outside.some((base) => /TestCase$|\.WebTest$/.test(base));

export const isModel = ({ outside }: Ancestry): boolean =>
  outside.some((base) =>
    /^django\..*(Model|Abstract(Base)?User)$|^(model_utils|mptt|polymorphic|django_extensions)\..*Model$/.test(base),
  );

/** Whether Python or a library calls a method of this name on any object that has it. */
function isCalledUnnamed({ project }: Context, name: string): boolean {
  if (!isDunder(name)) return PROTOCOL_METHODS.has(name) || /^_[a-z]\w*[a-z]_$/.test(name);

  return isStandardDunder(name) || project.providers(provided.callsDunder(name)).length === 0;
}

/** A class cannot be instantiated without these, whether or not anything calls them. */
export function abstractNames({ classes }: Ancestry): string[] {
  const abstract = new Set(classes.flatMap(({ outline }) => outline.abstract?.map(ownName) ?? []));
  return (
    classes[0]?.outline.methods
      .map(ownName)
      .filter((name) => abstract.has(name))
      .sort() ?? []
  );
}

export function linkClass(
  context: Context,
  references: References,
  definition: Definition,
  members: Definition[],
): void {
  const { edge, path, names } = context;
  const node = declarationNode(path, definition.name);
  const ancestry = names.ancestry(path, definition.name);
  const holdsTests = isTestCase(ancestry) || context.settings.isTestFile(path);
  const load = is.loadOf(path);

  edge(is.hierarchy(node), is.members(node));
  edge(node, is.computedOn(node), is.DYNAMIC);
  edge(node, is.subclassesOf(node), is.mention("__subclasses__"));
  for (const member of members) {
    const name = ownName(member.name);
    const memberNode = declarationNode(path, member.name);
    const caller = CALLED_BY.find(([method]) => method.test(name))?.[1];
    if (member.kind === "class") edge(node, memberNode);
    else if (holdsTests && name.startsWith("test")) edge(is.mention(name), memberNode, node);
    else if ((!caller && isCalledUnnamed(context, name)) || !isPlain(references, member)) edge(node, memberNode);
    else {
      edge(is.mention(name), memberNode, node);
      edge(is.word(name), memberNode, is.computedOn(node));
      edge(is.members(node), memberNode);
      if (caller) edge(caller, memberNode, node);
      // Keyword arguments become attributes through `setattr`.
      if (member.decorators?.some(({ path }) => path.endsWith(".setter")))
        edge(isModel(ancestry) ? node : is.computedOn(node), memberNode);
    }
  }
  if (definition.decorators?.some(({ path }) => path.endsWith("runtime_checkable"))) {
    for (const member of members) edge(node, is.mention(ownName(member.name)));
  }

  for (const base of definition.bases?.flatMap((written) => names.resolveAliases(path, written)) ?? []) {
    const found = names.classAt(base);
    if (!found) continue;
    const baseNode = classNode(found);
    edge(is.members(node), is.members(baseNode));
    edge(node, is.hierarchy(node), is.hierarchy(baseNode));
    edge(is.subclassesOf(baseNode), node, load);
  }

  // A base's call on `self` lands in this class, or in another of its bases.
  const all = names.methods(path, definition.name);
  const reachable = (definition.bases?.length ?? 0) > 1 ? [...all.keys()] : members.map(({ name }) => ownName(name));
  for (const base of ancestry.classes.slice(1)) {
    const inherited = names.methods(base.file, base.outline.name);
    for (const name of reachable.filter((candidate) => inherited.has(candidate))) {
      const others = all.get(name)?.filter((method) => !inherited.get(name)?.includes(method)) ?? [];
      for (const method of others) edge(is.overrides(`${classNode(base)}.${name}`), method, node);
    }
  }
  // A method that is borrowed from another class calls this one's through `self`.
  const borrows = definition.uses.refs?.some((used) =>
    references
      .resolve(used)
      .some((target) => target.kind === "class" && names.methods(target.file, target.name).has(target.rest)),
  );
  if (borrows) edge(node, is.members(node));

  const called = ancestry.outside.map(methodsCalledBy);
  if (called.includes(undefined)) edge(node, is.members(node));
  else if (called.length > 0) {
    for (const { file, outline } of ancestry.classes) {
      for (const name of outline.methods) {
        if (called.some((pattern) => pattern?.test(ownName(name)))) edge(node, nodeOf({ file, name }));
      }
    }
  }
  // A framework's base class may keep its subclasses by name.
  if (called.includes(undefined) && !definition.parent) edge(is.mention(ownName(definition.name)), node, load);

  // A metaclass, or a base's `__init_subclass__`, is handed the class as it is defined, and may do anything with it.
  const hasMetaclass = ancestry.classes.some(({ outline }) => outline.hasMetaclass);
  const hasHook = ancestry.classes
    .slice(1)
    .some(({ outline }) => outline.methods.some((name) => name.endsWith(".__init_subclass__")));
  if (hasMetaclass) edge(node, is.members(node));
  if ((hasMetaclass || hasHook) && !definition.parent) edge(load, node);
}
