import { folderOf } from "../../paths.ts";
import { declarationNode, type Node } from "../nodes.ts";
import { isTestCase } from "./classes.ts";
import { type Context, nodeOf } from "./context.ts";
import { ownName } from "./facts.ts";
import type { ClassAt, Target } from "./names.ts";
import type { References } from "./references.ts";
import * as is from "./symbols.ts";

interface Found {
  /** The classes and the function, as pytest names them. Empty for the whole file. */
  names: string[];
  isUnittest: boolean;
  reaches: Node[];
}

/** Finds the tests of a module as pytest and unittest do: among all its names, imported ones too. */
export function collect(context: Context, references: References, byPytest: boolean): Found[] {
  const { names, path, settings } = context;
  const collects = settings.collects(folderOf(path));
  const isFixture = (file: string, name: string) => names.outlineOf(file)?.fixtures.includes(name);

  function inClass(outer: string[], { file, outline }: ClassAt, around: Node[]): Found[] {
    const ancestry = names.ancestry(file, outline.name);
    const isUnittest = isTestCase(ancestry);
    const attributes = ancestry.classes.flatMap((found) => found.outline.attributes ?? []);
    const switched = ancestry.classes.find((found) => found.outline.attributes?.includes("__test__"))?.outline
      .attributes;
    const hasUnknownBase = ancestry.outside.some((base) => base === "" || /Test(?!Case$)/.test(base));
    const isCollected =
      isUnittest || (byPytest && (collects.class(outer.at(-1) ?? "") || switched !== undefined || hasUnknownBase));
    const defined = names.methods(file, outline.name);
    const abstract = ancestry.classes.flatMap(
      (found) => found.outline.abstract?.map((name) => [found.file, name] as const) ?? [],
    );
    const isAbstract = abstract.some(
      ([owner, name]) => defined.get(ownName(name))?.[0] === declarationNode(owner, name),
    );
    const cannotBeMade =
      (isAbstract && ancestry.outside.includes("abc.ABC")) || (!isUnittest && defined.has("__init__"));
    if (!isCollected || cannotBeMade || switched?.includes("__test__ = False")) return [];
    const shared = [
      ...around,
      declarationNode(file, outline.name),
      ...(attributes.includes("fixtures") ? [is.ANY_MODEL] : []),
    ];
    const methods = new Map<string, Node[]>();
    for (const found of ancestry.classes.toReversed()) {
      const own = found.outline.methods.filter((name) => !isFixture(found.file, name));
      for (const name of own.map(ownName)) methods.set(name, []);
      for (const name of own) methods.get(ownName(name))?.push(nodeOf({ file: found.file, name }));
    }
    const tests: Found[] = [];
    for (const [name, nodes] of methods) {
      if (!(isUnittest ? name.startsWith("test") : collects.function(name))) continue;
      const nested = names.classAt({ kind: "class", file, name: `${outline.name}.${name}`, rest: "" });
      if (!nested) tests.push({ names: [...outer, name], isUnittest, reaches: [...nodes, ...shared] });
    }
    for (const found of isUnittest ? [] : ancestry.classes) {
      for (const name of found.outline.methods) {
        const nested = names.classAt({ kind: "class", file: found.file, name, rest: "" });
        if (nested && !outer.includes(ownName(name))) tests.push(...inClass([...outer, ownName(name)], nested, shared));
      }
    }
    // Tests that are made at run time cannot be named, so the class stands for all its tests.
    const isGenerated = ancestry.classes.some(({ outline }) => outline.hasMetaclass || outline.generatesTests);
    const inheritsUnseen = hasUnknownBase && (isUnittest ? tests.length > 0 : collects.class(outer.at(-1) ?? ""));
    if (isGenerated || inheritsUnseen) {
      return [{ names: outer, isUnittest, reaches: [...shared, ...tests.flatMap(({ reaches }) => reaches)] }];
    }
    return tests;
  }

  const makesFunction = (target: Target) =>
    target.kind === "value" &&
    names.resolve(target.file, target.source?.replace("()", "") ?? "").some(({ kind }) => kind === "function");

  const tests: Found[] = [];
  for (const name of names.namesOf(path)) {
    const targets = names.resolveAliases(path, name);
    const found = targets.map(names.classAt).findLast((candidate) => candidate);
    if (found) tests.push(...inClass([name], found, []));
    else if (byPytest && collects.function(name)) {
      const isFunction = targets.some(
        (target) => target.kind === "function" && !target.rest && !isFixture(target.file, target.name),
      );
      const reaches = names.attribute(path, name).flatMap((target) => references.nodesOf(target));
      if (isFunction || targets.some(makesFunction))
        tests.push({ names: isFunction ? [name] : [], isUnittest: false, reaches });
    }
  }
  return tests;
}
