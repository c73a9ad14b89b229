import { folderOf, foldersAbove, joinPath, nameOf, relativeTo } from "../../paths.ts";
import { declarationNode, type Node, symbol } from "../nodes.ts";
import type { Harness } from "../test.ts";
import { collect } from "./collect.ts";
import type { Context } from "./context.ts";
import { type Definition, ownName } from "./facts.ts";
import { FIXTURE } from "./library.ts";
import { isFile } from "./modules.ts";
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
  const conftests = foldersAbove(path)
    .map((above) => joinPath(above, "conftest.py"))
    .filter((conftest) => harness.runner === "pytest" && project.has(conftest));
  for (const conftest of conftests) edge(session, is.loadOf(conftest));
  // pytest runs nothing at all if it is asked for one test that does not exist.
  const imported =
    file.body.module?.definitions[0]?.uses.imports?.flatMap((written) =>
      modules.find(path, written.replace(/:.*/, "")),
    ) ?? [];
  const byFile = [path, ...conftests, ...imported].some((module) => context.names.outlineOf(module)?.conditional);
  if (harness.runner === "django") edge(session, is.loadOf(joinPath(harness.root, "manage.py")));
  const module = relativeTo(harness.root, path)
    .replace(/(\/__init__)?\.py$/, "")
    .replaceAll("/", ".");

  for (const { names, reaches } of tests) {
    const name = [path, ...names].join("::");

    const suite = names.length > 1 ? [path, ...names.slice(0, -1)].join("::") : undefined;
    const selector = harness.runner === "django" ? [module, ...names].join(".") : byFile ? path : undefined;
    const test = { name, file: path, suite, selector, harness };
    for (const node of [...reaches, session]) file.test(test, node);
  }
}
