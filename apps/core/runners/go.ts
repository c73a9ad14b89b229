import { join } from "node:path";
import { groupBy } from "../collections.ts";
import type { Harness, Test } from "../languages/test.ts";
import { folderOf } from "../paths.ts";
import type { Runner } from "./runner.ts";
import { ALL, folderScopes, fromRoot, isEverything, type Part, unique } from "./scopes.ts";

const start = (harness: Harness) => ["go", "test", ...(harness.flags ?? [])];

function packageOf(test: Test): string {
  const folder = folderOf(fromRoot(test.harness, test.file));
  return folder === "" ? "." : `./${folder}`;
}

/** The top-level function. `-run` cannot list subtests of different functions. */
const functionOf = (test: Test) =>
  (test.selector ?? test.name.slice(test.name.lastIndexOf(".") + 1)).replace(/\/.*/, "");

const runOnly = (tests: Test[]) => [
  `-run=^(${unique(tests.map(functionOf)).join("|")})$`,
  ...unique(tests.map(packageOf)),
];

/** One `-run` applies to every package, so packages share a command unless a name would match in the wrong one. */
function namedTests(parts: Part[], all: Test[]): string[][] {
  const tests = parts.flatMap((part) => part.tests);
  const byPackage = groupBy(tests, packageOf);
  const functions = new Set(tests.map(functionOf));
  const matched = all.filter((test) => byPackage.has(packageOf(test)) && functions.has(functionOf(test)));
  return (byPackage.size > 1 && matched.length <= tests.length ? [tests] : [...byPackage.values()]).map(runOnly);
}

function display(line: string): string {
  try {
    return JSON.parse(line).Output ?? "";
  } catch {
    return `${line}\n`;
  }
}

export const go: Runner = {
  scopes: (test) => [
    ALL,
    ...folderScopes(fromRoot(test.harness, test.file)),
    { kind: "module", name: packageOf(test) },
    { kind: "test", name: functionOf(test) },
  ],
  start,
  filters(parts, { all }) {
    if (isEverything(parts)) return [["./..."]];
    const named = parts.filter((part) => part.kind === "test");
    const packages = parts
      .filter((part) => part.kind !== "test")
      .map(({ kind, name }) => (kind === "folder" ? `./${name}/...` : name));
    const commands = [namedTests(named, all), packages.length > 0 ? [packages] : []];
    return (parts[0]?.kind === "test" ? commands : commands.reverse()).flat();
  },
  record: ({ harness, reports, coverage, seed }) => ({
    start: [
      ...start(harness),
      "-json",
      // Defeats the cache of results.
      "-count=1",
      ...(coverage ? ["-coverpkg=./...", `-coverprofile=${join(reports, "coverage.out")}`] : []),
      ...(seed === undefined ? [] : [`-shuffle=${seed}`]),
    ],
    stdout: { file: join(reports, "events.json"), display },
  }),
};
