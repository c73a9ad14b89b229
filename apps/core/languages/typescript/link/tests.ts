import { folderOf, joinPath, nameOf } from "../../../paths.ts";
import type { LinkedFile } from "../../language.ts";
import { anythingIn, declarationNode, fileNode, folderNode, type Node } from "../../nodes.ts";
import type { Code } from "../facts.ts";
import type { Suite } from "../suites/suite.ts";
import { GLOBAL_TYPES, loadNode, rootHooksNode, settingsNode, typesNode } from "./graph-nodes.ts";
import type { Scope } from "./scope.ts";

/** With these, code uses the project's functions without importing them. */
const AUTO_IMPORTERS = ["nuxt", "unplugin-auto-import"];
const TYPE_TEST = /\.(test|spec)-d\.[cm]?tsx?$/;

/** A set-up module is a path from the runner's root, or a package. */
function setUpNodes(scope: Scope, root: string, specifier: string): Node[] {
  // The default environment is part of the runner.
  if (specifier === "node") return [];
  const files = scope.files.at(joinPath(specifier.startsWith("/") ? "" : root, specifier));
  if (files.length > 0 || /^[./]/.test(specifier)) return files.flatMap(scope.wholeNodes);
  return scope.useNodes(scope.loadIn(root, specifier));
}

/** What a runner loads for each test of a suite. */
const suiteNodes = (scope: Scope, { configs, setUp, root }: Suite): Node[] => [
  ...configs.flatMap((path) => [settingsNode(path), ...(scope.isCode(path) ? scope.wholeNodes(path) : [])]),
  ...setUp.flatMap((specifier) => setUpNodes(scope, root, specifier)),
];

/** Links a file as a test, if a runner would run it. Tells whether it did. */
export function linkTest(scope: Scope, file: LinkedFile, code: Code): boolean {
  const { path } = file;
  const found =
    scope.suites.testAt(path) ?? (code.traits.includes("has inline tests") && scope.suites.inlineTestAt(path));
  if (!found) return false;
  const { suites, harness } = found;
  const folder = folderOf(path);
  const browser = suites.some((suite) => suite.browser);
  const environments = code.pragmas.filter(([tag]) => tag.endsWith("-environment")).map(([, name]) => name);
  const reached = new Set([
    ...code.units
      .filter(({ kind }) => kind !== "type" && kind !== "load")
      .map(({ name }) => declarationNode(path, name)),
    ...suites.flatMap((suite) => suiteNodes(scope, suite)),
    ...environments.flatMap((name) => [harness.root, folder].flatMap((root) => setUpNodes(scope, root, name))),
    ...scope.packages.around(folder).map((owner) => settingsNode(owner.path)),
    // A base config that is not named like one shows only through this edge.
    ...scope.tsconfigs
      .forFolder(folder)
      .flatMap(({ chain: [own = "", ...bases] }) =>
        bases.some((base) => !scope.project.outline(base)) ? [settingsNode(own)] : [],
      ),
    fileNode(
      harness.runner === "node:test" ? `${path}.snapshot` : joinPath(folder, `__snapshots__/${nameOf(path)}.snap`),
    ),
  ]);
  if (browser) reached.add(anythingIn("")).add(folderNode(`${path}-snapshots`));
  if (
    TYPE_TEST.test(path) ||
    code.traits.includes("asserts types") ||
    (/\.[cm]?tsx?$/.test(path) && suites.some((suite) => suite.checksTypes))
  )
    reached.add(typesNode(path)).add(GLOBAL_TYPES);
  for (const owner of scope.packages.around(folder))
    if (AUTO_IMPORTERS.some((name) => owner.dependencies.has(name))) reached.add(anythingIn(owner.folder));
  // Karma loads plain scripts into one page, where they need no imports.
  if (code.traits.includes("declares globals") && scope.packages.dependsOn(folder, "karma"))
    reached.add(anythingIn(harness.root));
  const node = loadNode(path);
  if (harness.runner === "mocha") {
    // Mocha runs a hook that is outside any `describe` around the tests of every file.
    reached.add(rootHooksNode(harness.root));
    if (code.traits.includes("has root hooks")) file.edge(rootHooksNode(harness.root), node);
  }
  for (const to of reached) file.edge(node, to);
  file.test({ name: path, file: path, harness, ...(browser && { browser }) }, node);
  return true;
}
