import { groupBy } from "../../collections.ts";
import { folderOf, foldersAbove, joinPath, nameOf } from "../../paths.ts";
import { Hasher } from "../hash.ts";
import type { Declaration } from "../language.ts";
import { declarationNode } from "../nodes.ts";
import { abstractNames, linkClass } from "./classes.ts";
import type { Context } from "./context.ts";
import { linkDecorated, linkKeeping } from "./decorators.ts";
import { linkDjango, linkDjangoSigns } from "./django.ts";
import type { Definition, ModuleBody } from "./facts.ts";
import { MODULE_HOOK } from "./library.ts";
import { linkUses } from "./link-uses.ts";
import { isFile, moduleName, packageFolder } from "./modules.ts";
import { References } from "./references.ts";
import * as is from "./symbols.ts";
import { linkFixture, linkTests } from "./tests.ts";

const KINDS: Record<Definition["kind"], Declaration["kind"]> = {
  load: "load",
  main: "value",
  function: "function",
  class: "type",
  value: "value",
};
const CONSTRUCTION = /\.__(new|init|call)__$/;

/** Links the ways in which a module is used as a whole: imported, passed around, listed or run. */
function linkNamespace(context: Context, references: References, isTest: (name: string) => boolean): void {
  const { edge, path, names, modules } = context;
  const load = is.loadOf(path);
  const [namespace, everything] = [is.namespace(path), is.everything(path)];
  edge(namespace, load);
  edge(everything, namespace);
  for (const folder of foldersAbove(path)) edge(load, is.codeIn(folder));
  const parent = modules.parentOf(path);
  if (parent) edge(load, is.loadOf(parent));
  const around = folderOf(packageFolder(path) ?? path);
  for (const owner of [around, joinPath(around, "__init__.py")]) {
    if (owner === path || (isFile(owner) ? owner !== parent : parent === joinPath(around, "__init__.py"))) continue;
    edge(load, is.attached(path), is.namespace(owner));
    edge(is.everything(owner), namespace, load);
    if (nameOf(path) === "__main__.py") edge(is.script(owner), is.script(path));
  }
  edge(is.mention(moduleName(path)), namespace, is.attached(path));
  edge(is.script(path), load, is.SPAWNS);

  for (const name of names.namesOf(path)) {
    if (isTest(name)) continue;
    for (const target of names.attribute(path, name)) {
      if (target.kind === "outside" || target.kind === "missing") continue;
      for (const node of references.nodesOf(target)) {
        edge(is.mention(name), node, namespace);
        edge(MODULE_HOOK.test(name) ? load : everything, node);
      }
    }
  }
}

function linkBuildScript({ file, path }: Context, definitions: Definition[]): void {
  if (!definitions.some(({ uses }) => uses.imports?.some((module) => /^(setuptools|distutils|skbuild)/.test(module))))
    return;
  const hasher = new Hasher();
  for (const { hash, bodyHash = 0 } of definitions) hasher.hash(hash).hash(bodyHash);
  const widens = "it sets up the package";
  file.declare({ name: "package settings", kind: "config", hash: hasher.value, widens, governs: folderOf(path) });
}

export function linkModule(context: Context, { definitions, early }: ModuleBody): void {
  const { edge, file, path, names } = context;
  const references = new References(context);
  const load = is.loadOf(path);
  const broken = file.outline.module?.broken;
  const byName = new Map(definitions.map((definition) => [definition.name, definition]));
  const children = groupBy(definitions, ({ parent }) => parent);
  const withNested = (definition: Definition): Definition[] => [
    definition,
    ...(children.get(definition.name) ?? []).flatMap(withNested),
  ];
  function classAround(definition: Definition | undefined): string | undefined {
    if (!definition) return undefined;
    if (definition.kind === "class") return definition.name;
    return definition.parent ? classAround(byName.get(definition.parent)) : undefined;
  }
  const isTestFile = context.settings.isTestFile(path) || nameOf(path).startsWith("test");
  const isTest = (name: string) => isTestFile && /^test/i.test(name);

  for (const definition of definitions) {
    const { name, kind, parent, bodyHash, lines } = definition;
    const hasher = new Hasher().hash(definition.hash);
    for (const missing of linkUses(context, references, definition, classAround(definition))) hasher.text(missing);
    if (kind === "class") for (const method of abstractNames(names.ancestry(path, name))) hasher.text(method);
    if (kind === "load") {
      const isStarred = (global: string) =>
        names.attribute(path, global).some((target) => "file" in target && target.file !== path);
      for (const global of early) if (!isStarred(global)) hasher.text(global);
      for (const listed of file.outline.module?.all?.names ?? [])
        if (names.attribute(path, listed).length === 0) hasher.text(listed);
    }
    const widens = broken && kind === "load" ? "it has a syntax error" : undefined;
    const node = file.declare({ name, kind: KINDS[kind], hash: hasher.value, bodyHash, lines, widens });

    const inside = children.get(name) ?? [];
    if (kind === "class") linkClass(context, references, definition, inside);
    else for (const nested of inside) edge(node, declarationNode(path, nested.name));
    if (kind === "main") edge(is.script(path), node, is.SPAWNS);
    if (kind === "value") {
      edge(is.contents(node), is.entry(node));
      edge(is.entry(node), node);
    }
    if (kind === "function")
      linkFixture(context, definition, parent === undefined ? load : declarationNode(path, parent));
    if (parent !== undefined || kind === "load") continue;
    if (broken) edge(load, node);
    if (isTest(name)) continue;
    edge(node, load);
    linkDecorated(context, references, definition);
    const family = kind === "class" ? inside.filter((member) => CONSTRUCTION.test(member.name)) : [definition];
    if (kind === "class" || kind === "function") linkKeeping(context, references, node, family.flatMap(withNested));
  }
  if (nameOf(path) === "setup.py") linkBuildScript(context, definitions);
  linkNamespace(context, references, isTest);
  linkDjango(context, references, definitions);
  linkDjangoSigns(context);
  linkTests(context, references);
}
