import { folderOf, isInside, joinPath, nameOf, relativeTo } from "../../../paths.ts";
import type { Project } from "../../language.ts";
import type { Harness, RunnerName } from "../../test.ts";
import { isDeclarationFile } from "../dialects.ts";
import type { Outline } from "../facts.ts";
import type { Modules } from "../link/modules.ts";
import { foldersFrom, type Packages } from "../link/packages.ts";
import { isRelative } from "../link/specifiers.ts";
import { at, textsAt } from "../value.ts";
import { readConfig } from "./config.ts";
import { jestSuites } from "./jest.ts";
import { mochaSuites } from "./mocha.ts";
import { nodeTestSuites } from "./node-test.ts";
import { playwrightSuites } from "./playwright.ts";
import { type Invocation, invocationsIn } from "./scripts.ts";
import { readWords, type Start, type Suite, suiteOf } from "./suite.ts";
import { vitestSuites } from "./vitest.ts";

/** For each runner: the configs that it finds by itself, best first, and those that it must be told of. */
const CONFIGS: [runner: RunnerName, found: RegExp[], told?: RegExp][] = [
  [
    "vitest",
    [/^vitest\.(workspace|projects)\./, /^vitest\.config\.\w+$/, /^vite\.config\.\w+$/],
    /^vitest[.-].*config\./,
  ],
  ["jest", [/^jest\.config\.\w+$/], /^jest[.-].*config\./],
  ["mocha", [/^\.mocharc\.\w+$/]],
  ["playwright", [/^playwright\.config\.\w+$/], /^playwright[.-].*config\./],
];
/** Parts that other configs extend. */
const SHARED_CONFIG = /\b(base|shared|common|preset)\b/;

/** The module that a runner's tests import. */
const RUNNER_MODULES = new Map<string, RunnerName>([
  ["vitest", "vitest"],
  ["@jest/globals", "jest"],
  ["node:test", "node:test"],
  ["@playwright/test", "playwright"],
  ...["bun:test", "ava", "tap", "tape", "uvu"].map((name): [string, RunnerName] => [name, "script"]),
]);
const RUNNER_PACKAGES: [string, RunnerName][] = [
  ["vitest", "vitest"],
  ["jest", "jest"],
  ["mocha", "mocha"],
];

const TEST_NAME = /(^|[/._-])(test|spec)\.[cm]?[jt]sx?$|(^|\/)test-[^/]*\.[cm]?js$|\.(test|spec)-d\.tsx?$|Spec\.[jt]s$/;
const TEST_FOLDER = /(^|\/)(__tests__|tests?|specs?)\/.*\.[cm]?[jt]sx?$/;
const SUPPORT = /(^|[/._-])_*(fixtures?|helpers?|support|utils?|mocks?|setup|config|snapshots)_*[/.]|\/_[^_]|\.d\.ts$/;
/** What other runners load for each test, as Create React App does. */
const USUAL_SET_UP = ["./src/setupTests", "./test/setup", "./tests/setup"];
const CYPRESS_TEST = /\.cy\.[jt]sx?$/;

/** Whether a file is named or placed as tests usually are. */
const isUsualTest = (path: string): boolean =>
  (TEST_NAME.test(path) && !/(^|\/)_*fixtures?_*\/|(^|\/)test-(utils?|helpers?|setup)\./.test(path)) ||
  (TEST_FOLDER.test(path) && !SUPPORT.test(path));

export interface FoundTest {
  harness: Harness;
  suites: Suite[];
}

export function createSuites(project: Project<Outline>, packages: Packages, modules: Modules) {
  const read = (path: string) => readConfig(project, modules, path);
  const invocations = project.memo("invocations", (folder) =>
    invocationsIn(packages.inFolder(folder)?.manifest ?? null),
  );
  const configWords = ({ words }: Invocation) => readWords(words, /^(-c|--config)$/).values(/^(-c|--config)$/);

  /** The config that a runner finds when it starts in the folder. */
  function defaultConfig(runner: RunnerName, folder: string): string | undefined {
    const [, names = []] = CONFIGS.find(([name]) => name === runner) ?? [];
    const [found] = names.flatMap((name) => project.filesIn(folder).filter((path) => name.test(nameOf(path))));
    const owner = packages.inFolder(folder);
    return (
      found ??
      (names.length > 0 && runner !== "vitest" && at(owner?.manifest, runner).length > 0 ? owner?.path : undefined)
    );
  }

  function suitesOf(runner: RunnerName, root: string, config: string | undefined, words: string[] = []): Suite[] {
    const inManifest = config !== undefined && nameOf(config) === "package.json";
    const harness: Harness = { runner, root };
    const launcher = packages.launcherFor(root);
    if (launcher) harness.launcher = launcher;
    if (config !== undefined && !inManifest) harness.config = config;
    const { value, configs } = config === undefined ? { value: {}, configs: [] } : read(config);
    const start: Start = { harness, configs, words, value: inManifest ? at(value, runner) : value };
    const hasConfig = (folder: string) => defaultConfig(runner, folder) !== undefined;
    if (runner === "vitest") return vitestSuites(start, { hasConfig, read });
    if (runner === "jest") return jestSuites(start, hasConfig);
    if (runner === "mocha") return mochaSuites(start);
    if (runner === "node:test") return nodeTestSuites(start);
    if (runner === "playwright") return playwrightSuites(start);
    const setUp = [...USUAL_SET_UP, ...textsAt(packages.inFolder(root)?.manifest, "ava", "require")];
    return [suiteOf(start, { setUp, matches: (path) => isInside(path, root) && isUsualTest(relativeTo(root, path)) })];
  }

  /** The suites that a folder's scripts and configs set up. */
  const declaredIn = project.memo("suites", (folder): Suite[] => {
    const suites = new Map<string, Suite[]>();
    const add = (runner: RunnerName, config: string | undefined, words?: string[]) => {
      // Mocha's and Node's arguments choose the files. The other runners' only filter them.
      const key = `${runner} ${config} ${runner === "mocha" || runner === "node:test" ? words : ""}`;
      const root = runner === "vitest" || runner === "mocha" ? folder : packages.around(folder)[0]?.folder;
      if (!suites.has(key)) suites.set(key, suitesOf(runner, root ?? folder, config, words));
    };
    for (const invocation of invocations(folder)) {
      const { runner, words } = invocation;
      const [told] = runner === "node:test" ? [] : configWords(invocation);
      const config = told === undefined ? defaultConfig(runner, folder) : joinPath(folder, told);
      add(runner, config, words);
    }
    const root = packages.rootOf(folder);
    const started = invocations(root).flatMap((invocation) =>
      configWords(invocation).map((told) => joinPath(root, told)),
    );
    for (const [runner, , told] of CONFIGS) {
      const found = defaultConfig(runner, folder);
      const others = project
        .filesIn(folder)
        .filter((path) => told?.test(nameOf(path)) && !SHARED_CONFIG.test(nameOf(path)));
      for (const config of new Set(found === undefined ? others : [found, ...others])) {
        const isForBuild = nameOf(config).startsWith("vite.") && at(read(config).value, "test").length === 0;
        const isUsed =
          started.includes(config) || [...suites.keys()].some((key) => key.startsWith(`${runner} ${config} `));
        if (!isUsed && (!isForBuild || packages.inFolder(folder)?.dependencies.has("vitest"))) add(runner, config);
      }
    }
    return [...suites.values()].flat();
  });

  /** npm's placeholder, which only prints an error, is none. */
  const hasTestScript = (root: string) =>
    (textsAt(packages.inFolder(root)?.manifest, "scripts", "test")[0] ?? "echo") !== "echo";

  /** With no script and no config: the runner that a package depends on, or else one that is not known. */
  const assumedIn = project.memo("assumed suites", (root): Suite[] => {
    const [, runner] = RUNNER_PACKAGES.find(([name]) => packages.dependsOn(root, name)) ?? [];

    const usual = suitesOf(
      runner ?? (hasTestScript(root) ? "script" : "unknown"),
      root,
      runner && defaultConfig(runner, root),
    );
    return runner === "mocha"
      ? usual.map((suite) => ({ ...suite, matches: (path) => suite.matches(path) || isUsualTest(path) }))
      : usual;
  });

  /** The suites that may run a folder's files, nearest first. */
  const around = project.memo("suites around", (folder): Suite[] => {
    const declared = foldersFrom(folder).flatMap(declaredIn);
    const root = packages.rootOf(folder);
    // A package's test script may start its runner in a way that is not known, whatever is set up around it.
    const isSetUp = (
      hasTestScript(root) ? declared.filter((suite) => isInside(suite.harness.root, root)) : declared
    ).some((suite) => !suite.browser);
    return isSetUp ? declared : [...declared, ...assumedIn(root)];
  });

  function found(all: readonly Suite[], matching: Suite[]): FoundTest | undefined {
    const [first] = matching;
    if (!first) return undefined;
    const { runner, config } = first.harness;
    const own = matching.filter((suite) => suite.harness.runner === runner);
    const outer = all.findLast(
      (suite) => suite.harness.runner === runner && config !== undefined && suite.adopts?.(config),
    );
    return outer ? { harness: outer.harness, suites: [...own, outer] } : { harness: first.harness, suites: own };
  }

  const runnerImportedBy = (path: string): RunnerName | undefined =>
    project.outline(path)?.module?.modules.flatMap((specifier) => RUNNER_MODULES.get(specifier) ?? [])[0];

  /** Whether a file that both Playwright and a unit runner would take is Playwright's. */
  function isForBrowser(path: string, browser: Suite, unit: Suite): boolean {
    const imports = project.outline(path)?.module?.modules.filter(isRelative) ?? [];
    const fixtures = imports.flatMap((specifier) => modules.resolve(folderOf(path), specifier).files);
    const hasOwnFolder = !browser.matches(joinPath(unit.root, nameOf(path)));
    return (
      hasOwnFolder ||
      unit.harness.runner === "unknown" ||
      fixtures.some((file) => runnerImportedBy(file) === "playwright")
    );
  }

  const testAt = project.memo("test", (path): FoundTest | undefined => {
    const folder = folderOf(path);
    const all = around(folder);
    const matching = all.filter((suite) => suite.matches(path));
    const runBy = (runner: RunnerName) => suitesOf(runner, packages.rootOf(folder), undefined);
    if (CYPRESS_TEST.test(path))
      return found(
        [],
        runBy("unknown").map((suite) => ({ ...suite, browser: true })),
      );
    if (matching.length === 0 && !TEST_NAME.test(path)) return undefined;
    if (!project.outline(path)?.module || isDeclarationFile(path)) return undefined;
    const imported = runnerImportedBy(path);
    const isImported = (suite: Suite) => suite.harness.runner === imported;
    if (matching.some(isImported)) return found(all, matching.filter(isImported));
    // A file that imports a runner which nothing sets up is still that runner's test.
    if (imported && !all.some(isImported) && TEST_NAME.test(path))
      return found([], runBy(imported === "script" ? "unknown" : imported));
    const [browser, unit] = [matching.find((suite) => suite.browser), matching.find((suite) => !suite.browser)];
    const inBrowser = browser !== undefined && (!unit || (!imported && isForBrowser(path, browser, unit)));
    return found(
      all,
      matching.filter((suite) => Boolean(suite.browser) === inBrowser),
    );
  });

  return {
    around,
    testAt,
    inlineTestAt(path: string): FoundTest | undefined {
      const all = around(folderOf(path));
      return found(
        all,
        all.filter((suite) => suite.matchesInline?.(path)),
      );
    },
    aliasesFor: project.memo("aliases", (folder) => around(folder).flatMap((suite) => suite.aliases)),
  };
}
