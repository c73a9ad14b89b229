import { folderOf } from "../../paths.ts";
import { declarationNode, folderNode, type Node } from "../nodes.ts";
import { type Context, nodeOf } from "./context.ts";
import type { Definition, Use, Uses } from "./facts.ts";
import { isFile } from "./modules.ts";
import { qualifiedName } from "./names.ts";
import { effectsOfImport, mayCallMethods } from "./outside.ts";
import type { References } from "./references.ts";
import * as is from "./symbols.ts";

const DIRECT_USES = ["refs", "keyed", "handles", "touches", "needs", "opens"] as const;

type Reach = (nodes: readonly Node[], when?: Node) => void;

/** Follows an import, and tells whether what it names exists. */
function linkImport({ modules, path }: Context, references: References, written: string, reach: Reach): boolean {
  if (written.includes(":")) {
    const targets = references.resolve(written);
    for (const target of targets)
      if (target.kind === "module" && isFile(target.module)) reach([is.loadOf(target.module)]);
    return !targets.every(({ kind }) => kind === "missing");
  }
  const found = modules.find(path, written);
  reach(
    found
      .flatMap((module) => (isFile(module) ? module : (modules.parentOf(`${module}/__init__.py`) ?? [])))
      .map(is.loadOf),
  );
  const [top = ""] = written.split(".");
  if (top !== "" && !found.some(isFile)) reach(effectsOfImport(top));
  return found.length > 0 || (top !== "" && modules.find(path, top).length === 0);
}

function linkStrings(
  { modules, names, path }: Context,
  references: References,
  { kind, uses }: Definition,
  reach: Reach,
): void {
  // The modules that a conftest.py lists for `collect_ignore` are not read.
  const listsIgnored =
    kind !== "function" && path.endsWith("conftest.py") && names.attribute(path, "collect_ignore").length > 0;
  // A framework calls whatever it likes on a class that its settings name.
  const isSetting =
    /settings|config/.test(path) ||
    names.attribute(path, "INSTALLED_APPS").length > 0 ||
    [uses.refs, uses.own, uses.mentions].some((used) =>
      used?.some((name) => /settings$|^(MIDDLEWARE|\w+_BACKENDS?)$/.test(name)),
    );
  for (const text of uses.strings ?? []) {
    if (!(listsIgnored && text.endsWith(".py"))) reach(references.filesOf(text));
    if (!/\W/.test(text)) {
      for (const target of references.targetsNamed(text)) {
        if (target.kind !== "module" || !isFile(target.module)) continue;
        reach([is.loadOf(target.module), is.script(target.module)]);
        reach([is.namespace(target.module)], is.IMPORTS_BY_NAME);
      }
    } else if (/^\w[\w.]*\.\w*\*/.test(text)) reach(modules.matching(path, text).map(is.namespace));
    else reach(references.importsOf(text, isSetting));
    const label = text.match(/^\w+\.([A-Z]\w*)$/)?.[1];
    if (label) reach([is.model(label)]);
  }
}

/** A library may call any method of a plain class that it is given. One with an outside base has a rule of its own. */
function openedBy({ names }: Context, references: References, pair: string): Node[] {
  const [callee = "", given = ""] = pair.split(" ");
  const isLibrary = references.resolve(callee).some((target) => {
    const makers =
      target.kind === "value" ? names.resolve(target.file, target.source?.replace("()", "") ?? "") : [target];
    return makers.some((maker) => maker.kind === "outside" && mayCallMethods(qualifiedName(maker)));
  });
  return (isLibrary ? references.resolve(given) : []).flatMap((target) =>
    target.kind === "class" && names.ancestry(target.file, target.name).outside.every((base) => base === "object")
      ? is.members(nodeOf(target))
      : [],
  );
}

function effectsOfTrait({ file, path }: Context, trait: string, uses: Uses, owner: Node | undefined): Node[] {
  const fileUses = (use: Use, value: string) =>
    file.body.module?.definitions.some((other) => other.uses[use]?.includes(value));
  switch (trait) {
    case "dynamic":
      return [is.DYNAMIC];
    case "followsPaths":
      return [is.FOLLOWS_PATHS];
    case "opensSelf":
      return [owner ? is.hierarchy(owner) : is.DYNAMIC];
    case "opensModule":
      return [is.everything(path)];
    case "opensAnything":
      return fileUses("traits", "dynamic") ? [is.mention("*")] : [];
    case "evaluates":
      return [is.namespace(path), is.FOLLOWS_PATHS, ...(uses.words ?? []).map(is.mention)];
    case "listsFolder":
      return fileUses("refs", "__file__") ? [folderNode(folderOf(path))] : [];
    default:
      return [];
  }
}

/** Adds the edges of what a definition uses, and gives the names that it needs and that do not exist. */
export function linkUses(context: Context, references: References, definition: Definition, className = ""): string[] {
  const { name, kind, uses } = definition;
  const { edge, path, modules, names } = context;
  const node = declarationNode(path, name);
  const owner = className ? declarationNode(path, className) : undefined;
  const reach: Reach = (nodes, when) => {
    for (const to of nodes) edge(node, to, when);
  };
  for (const use of DIRECT_USES) for (const used of uses[use] ?? []) reach(references.nodesAt(used, use));
  for (const used of uses.annotations ?? [])
    reach(references.nodesAt(used, "annotations"), kind === "function" ? is.READS_SIGNATURES : is.READS_FIELDS);
  for (const attribute of uses.own ?? []) {
    const methods = names.methods(path, className).get(attribute);
    reach(methods ? [...methods, is.overrides(`${owner}.${attribute}`)] : [is.mention(attribute)]);
  }
  for (const sibling of uses.siblings ?? []) edge(node, declarationNode(path, sibling));
  for (const mentioned of uses.mentions ?? []) {
    edge(node, is.mention(mentioned));
    if (mentioned === "__annotations__" || mentioned === "annotation") reach([is.READS_SIGNATURES, is.READS_FIELDS]);
  }
  for (const pair of uses.hands ?? []) reach(openedBy(context, references, pair));
  for (const part of uses.parts ?? []) edge(node, is.mention(part), is.FOLLOWS_PATHS);
  for (const word of uses.words ?? []) edge(node, is.word(word));
  if (uses.strings) linkStrings(context, references, definition, reach);
  for (const pattern of uses.computedImports ?? []) {
    if (pattern.startsWith("*")) edge(node, is.IMPORTS_BY_NAME);
    reach(modules.matching(path, pattern).map(is.namespace));
  }
  for (const trait of uses.traits ?? []) reach(effectsOfTrait(context, trait, uses, owner));

  const missing = uses.imports?.filter((written) => !linkImport(context, references, written, reach)) ?? [];
  if (name !== "") return missing;
  const needed = [...(uses.needs ?? []), ...(uses.touches ?? []), ...(uses.refs ?? [])];
  return [
    ...missing,
    ...needed.filter((used) => references.resolve(used).every(({ kind }) => kind === "missing")).sort(),
  ];
}
