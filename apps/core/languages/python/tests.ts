import { folderOf, foldersAbove, joinPath, nameOf, relativeTo } from "../../paths.ts";
import { declarationNode, type Node, symbol } from "../nodes.ts";
import type { Harness } from "../test.ts";
import { isTestCase } from "./classes.ts";
import { type Context, nodeOf } from "./context.ts";
import { type Definition, ownName } from "./facts.ts";
import { FIXTURE } from "./library.ts";
import { isFile } from "./modules.ts";
import type { ClassAt, Target } from "./names.ts";
import type { References } from "./references.ts";
import * as is from "./symbols.ts";

/** What unittest and Django discover. */
const UNITTEST_FILE = /^test\w*\.py$/;

/** Links a function as a fixture, and as a user of fixtures. `scope` is the module or class that holds it. */
export function linkFixture({ edge, path, settings }: Context, definition: Definition, scope: Node): void {
  const node = declarationNode(path, definition.name);
  const name = ownName(definition.name);
  const decorator = definition.decorators?.find((candidate) => FIXTURE.test(candidate.path));
  if (decorator || name.startsWith("test") || settings.collects(folderOf(path)).function(name)) {
    for (const parameter of definition.parameters ?? []) edge(node, is.fixture(parameter));
  }
  if (!decorator) return;
  if (decorator.autouse) edge(scope, node);
  edge(is.fixture(decorator.label ?? name), node, scope);
  // `usefixtures` and `getfixturevalue` name it in a string.
  edge(is.mention(decorator.label ?? name), node, scope);
}

interface Found {
  /** The classes and the function, as pytest names them. Empty for the whole file. */
  names: string[];
  isUnittest: boolean;
  reaches: Node[];
}

/** Finds the tests of a module as pytest and unittest do: among all its names, imported ones too. */
function collect(context: Context, references: References, byPytest: boolean): Found[] {
  const { names, path, settings } = context;
  const collects = settings.collects(folderOf(path));
  const isFixture = (file: string, name: string) => names.outlineOf(file)?.fixtures.includes(name);

  function inClass(outer: string[], { file, outline }: ClassAt, around: Node[]): Found[] {
    const ancestry = names.ancestry(file, outline.name);
    const isUnittest = isTestCase(ancestry);
    const attributes = ancestry.classes.flatMap((found) => found.outline.attributes ?? []);
    const switched = ancestry.classes.find((found) => found.outline.attributes?.includes("__test__"))?.outline
      .attributes;
    const hasUnknownBase = ancestry.outside.some((base) => base === "" || base.includes("Test"));
    const isCollected =
      isUnittest || (byPytest && (collects.class(outer.at(-1) ?? "") || switched !== undefined || hasUnknownBase));
    if (!isCollected || switched?.includes("__test__ = False")) return [];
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
    const inheritsUnseen = tests.length === 0 && !isUnittest && hasUnknownBase && collects.class(outer.at(-1) ?? "");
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

function harnessOf({ settings, path, project }: Context, isUnittest: boolean): Harness {
  const folder = folderOf(path);
  const config = settings.pytest(folder);
  const djangoRoot = settings.djangoRoot(folder);
  const launcher = settings.launcher(folder);
  const usesPytest =
    config?.django ||
    !isUnittest ||
    (djangoRoot !== undefined && config && project.has(joinPath(djangoRoot, "conftest.py")));
  if (djangoRoot !== undefined && !usesPytest) return { runner: "django", root: djangoRoot, launcher };
  return { runner: "pytest", root: settings.rootOf(folder), launcher, config: config?.path };
}

/** Whether code adds tests to its module or to a class as the file loads. */
function makesTests({ name, uses: { refs = [], traits, mentions, imports } }: Definition): boolean {
  const binds = refs.includes("setattr") || traits?.includes("opensModule") || (name === "" && refs.includes("locals"));
  if (name === "") return binds || (imports?.includes("pytest_bdd:scenarios") ?? false);
  return (
    binds && !/^test/i.test(ownName(name)) && (mentions?.some((mentioned) => /^test\w*\*/.test(mentioned)) ?? false)
  );
}

export function linkTests(context: Context, references: References): void {
  const { edge, file, path, project, settings, modules } = context;
  const folder = folderOf(path);
  const byPytest = settings.isTestFile(path);
  const doctestImports = settings.pytest(folder)?.settings.doctests ? file.body.module?.doctestImports : undefined;
  const isDjango = settings.djangoRoot(folder) !== undefined || settings.pytest(folder)?.django;
  const byUnittest = UNITTEST_FILE.test(nameOf(path)) || (isDjango && path.endsWith("/tests/__init__.py"));
  if (!byPytest && !byUnittest && !doctestImports) return;

  let tests = byPytest || byUnittest ? collect(context, references, byPytest) : [];

  const isUnknown = file.unread || file.outline.module?.broken;
  const generatesTests = (byPytest || tests.length > 0) && file.body.module?.definitions.some(makesTests);
  if ((isUnknown && (byPytest || isDjango)) || generatesTests || doctestImports) {
    const globals = file.body.module?.definitions.filter(({ parent, kind }) => !parent && kind !== "main") ?? [];
    const reaches = [
      ...globals.map(({ name }) => declarationNode(path, name)),
      is.everything(path),
      ...tests.flatMap((test) => test.reaches),
    ];
    const examples = doctestImports?.flatMap((module) => modules.find(path, module).filter(isFile).map(is.namespace));
    const isUnittest = tests.length > 0 ? tests.every((test) => test.isUnittest) : !doctestImports;
    tests = [{ names: [], isUnittest, reaches: examples ? [...reaches, ...examples, is.mention("*")] : reaches }];
  }
  if (tests.length === 0) return;

  const session = symbol("python session", path);
  edge(session, is.loadOf(path));
  if (isDjango) edge(session, is.DJANGO);
  const isUnittest = tests.every((test) => test.isUnittest);
  const harness = harnessOf(context, isUnittest);
  for (const above of harness.runner === "pytest" ? foldersAbove(path) : []) {
    const conftest = joinPath(above, "conftest.py");
    if (project.has(conftest)) edge(session, is.loadOf(conftest));
  }
  if (harness.runner === "django") edge(session, is.loadOf(joinPath(harness.root, "manage.py")));
  const module = relativeTo(harness.root, path)
    .replace(/(\/__init__)?\.py$/, "")
    .replaceAll("/", ".");

  for (const { names, reaches } of tests) {
    const name = [path, ...names].join("::");

    const suite = names.length > 1 ? [path, ...names.slice(0, -1)].join("::") : undefined;
    const selector = harness.runner === "django" ? [module, ...names].join(".") : undefined;
    const test = { name, file: path, suite, selector, harness };
    for (const node of [...reaches, session]) file.test(test, node);
  }
}
