import { groupBy } from "../collections.ts";
import type { Test } from "../languages/test.ts";
import { isInside, joinPath, nameOf } from "../paths.ts";
import { prefixesOf } from "./scopes.ts";

export interface CaseName {
  name: string;
  classname?: string;
  file?: string;
  /** The names of the suites around it, outermost first. */
  suites: readonly string[];
}

export interface Identity {
  /** The test's name in the selection, and a suffix for the case or its parameters. */
  id: string;
  /** The repository's file, or the report's own path if the test is not known. */
  file?: string;
  test?: Test;
}

const SCRIPT_FILE = /\.([cm]?[jt]sx?|vue|svelte)$/;
/** What runners call the suite that holds everything. */
const RUN_NAMES = new Set(["pytest", "Mocha Tests", "Root Suite", "undefined"]);
const lastName = (dotted: string) => dotted.slice(dotted.lastIndexOf(".") + 1);

/** A test's name as reports spell it: `tests.test_calc.TestCalc.test_divide`. */
const dottedName = ({ name, file }: Test) =>
  file.endsWith(".py") ? name.replace(/(\/__init__)?\.py(?=::|$)/, "").replace(/\/|::/g, ".") : name;

/** The only candidate, or else the only one in the folder that the runner started in. */
function single(candidates: Test[], root: string): Test | undefined {
  const inside = candidates.filter((test) => isInside(test.file, root));
  const nearest = inside.filter((test) => test.harness.root === root);
  return [nearest, inside, candidates].find((tests) => new Set(tests.map((test) => test.name)).size === 1)?.[0];
}

/** Finds a whole-file test by a path that may be absolute, from Windows, or relative to a folder of the runner's. */
function fileFinder(tests: Test[]) {
  const byPath = new Map(tests.map((test) => [test.file, test]));
  const byName = groupBy(tests, (test) => nameOf(test.file));
  return (reported: string, root: string): Test | undefined => {
    const path = reported.replaceAll("\\", "/");
    const namesakes = byName.get(nameOf(path));
    if (!namesakes) return undefined;
    const ending = `/${joinPath("", path)}`;
    const below = namesakes.filter((test) => test.file.endsWith(ending) && isInside(test.file, root));
    // Playwright's paths start from its test folder, which holds the other candidates too.
    const outermost = below.find((test) =>
      below.every(({ file }) => isInside(file, test.file.slice(0, -ending.length))),
    );
    const parts = path.split("/");
    const endings = parts.map((_, start) => parts.slice(start).join("/"));
    return byPath.get(joinPath(root, path)) ?? outermost ?? endings.map((own) => byPath.get(own)).find(Boolean);
  };
}

/** Finds a test by its dotted name. Python's may lack the folders above the runner's root. */
function nameFinder(tests: Test[]) {
  const byName = groupBy(tests, dottedName);
  const endings = (name: string) => [...name.matchAll(/\./g)].map(({ index }) => name.slice(index + 1));
  const byEnding = groupBy(
    tests
      .filter((test) => test.file.endsWith(".py"))
      .flatMap((test) => endings(dottedName(test)).map((ending) => ({ ending, test }))),
    ({ ending }) => ending,
  );
  return (name: string, root: string): Test | undefined => {
    const rooted = root === "" ? undefined : byName.get(`${root.replaceAll("/", ".")}.${name}`);
    const candidates = rooted ?? byName.get(name) ?? byEnding.get(name)?.map(({ test }) => test);
    return candidates && single(candidates, root);
  };
}

/** Where parameters or a subtest may start in a case's name, last first. Kotlin's names can hold the same signs. */
const cutsOf = (name: string) => [name.length, ...[...name.matchAll(/[([{/ ]/g)].map(({ index }) => index).reverse()];

/** Gradle writes `adds(int)[1]` where Maven writes `adds[1]`. */
const withoutSignature = (suffix: string) => suffix.replace(/^[({][\w.$, [\]]*[)}]/, "");

/** Maps the cases of any runner's report to the repository's tests. `root` is the folder that the runner ran in. */
export function caseIdentifier(allTests: Test[]): (reported: CaseName, root?: string) => Identity {
  const isWholeFile = (test: Test) => test.name === test.file;
  const findFile = fileFinder(allTests.filter(isWholeFile));
  const findName = nameFinder(allTests.filter((test) => !isWholeFile(test) || test.file.endsWith(".py")));
  const pythonTests = new Map(allTests.filter(({ file }) => file.endsWith(".py")).map((test) => [test.file, test]));
  const findModule = nameFinder([...pythonTests].map(([file, test]) => ({ ...test, name: file })));
  const classFiles = new Map(allTests.map((test) => [test.suite, test.file]));

  function byFile({ name, classname = "", file, suites }: CaseName, root: string): Identity | undefined {
    const paths = [file ?? "", classname, ...suites];
    const test = paths.map((path) => findFile(path, root)).find(Boolean);
    const path = test?.file ?? (SCRIPT_FILE.test(classname) ? joinPath(root, classname) : undefined);
    if (path === undefined) return undefined;
    const isPath = (text: string) => nameOf(text.replaceAll("\\", "/")) === nameOf(path);
    // The file itself failed, for instance when it was loaded.
    if (isPath(name)) return { id: path, file: path, test };
    const own = isPath(classname) || name.startsWith(classname) ? [name] : [classname, name];
    const inside = suites.slice(suites.findLastIndex(isPath) + 1).filter((suite) => !RUN_NAMES.has(suite));
    const titles = [...inside.filter((suite) => !own.some((title) => title.includes(suite))), ...own];
    return { id: `${path}::${titles.join(" > ").replaceAll(" › ", " > ")}`, file: path, test };
  }

  function byName({ name, classname = "" }: CaseName, root: string): Identity | undefined {
    const owner = classname.replaceAll("$", ".");
    for (const cut of cutsOf(name)) {
      const test = findName([owner, name.slice(0, cut)].filter(Boolean).join("."), root);
      if (test) return { id: test.name + withoutSignature(name.slice(cut)), file: test.file, test };
    }
    // The selection may know only the class or the file around it.
    for (const outer of prefixesOf(owner, ".").reverse()) {
      const test = findName(outer, root);
      if (!test) continue;
      const inner = [...owner.slice(outer.length).split(".").slice(1), name.replace(/\(\)$/, "")];
      return { id: [test.name, ...inner].join(test.file.endsWith(".py") ? "::" : "."), file: test.file, test };
    }
    return undefined;
  }

  /** A Python module that cannot be imported, or a fixture of its own or of a class that fails. */
  function byModule({ name, classname = "" }: CaseName, root: string): Identity | undefined {
    const dotted = [classname, name].filter(Boolean).join(".").replace("unittest.loader._FailedTest.", "");
    for (const module of prefixesOf(dotted, ".").reverse()) {
      const file = findModule(module, root)?.file;
      if (file) return { id: file + dotted.slice(module.length).replaceAll(".", "::"), file };
    }
    return undefined;
  }

  function unknown({ name, classname = "", file, suites }: CaseName): Identity {
    const outer = suites.filter(
      (suite) => !RUN_NAMES.has(suite) && suite !== classname && lastName(classname) !== suite,
    );
    const own = name.startsWith(classname) ? name : [classname, name].filter(Boolean).join(".");
    return { id: [...outer, own].join(" > "), file: classFiles.get(classname.replaceAll("$", ".")) ?? file };
  }

  return (reported, root = "") =>
    byName(reported, root) ?? byFile(reported, root) ?? byModule(reported, root) ?? unknown(reported);
}
