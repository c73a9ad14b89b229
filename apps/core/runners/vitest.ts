import { join } from "node:path";
import { groupBy } from "../collections.ts";
import type { Harness } from "../languages/test.ts";
import { nameOf } from "../paths.ts";
import { configOption, directProgram, packageProgram } from "./programs.ts";
import type { Batch, Runner } from "./runner.ts";
import { ALL, fileScopes, fromRoot, isEverything, pathArgument } from "./scopes.ts";

/** A workspace file is found by its name, and is no config. */
const options = (harness: Harness) => [
  "run",
  ...(/vitest\.(workspace|projects)\./.test(harness.config ?? "") ? [] : configOption(harness)),
  ...(harness.flags ?? []),
];

const stemOf = (path: string) => nameOf(path).split(".", 1)[0];

/** A filter is a substring in any letter case, so `a.test.ts` also runs `data.test.ts` unless that is excluded. */
function alsoMatched(files: string[], { harness, selected, all }: Batch): string[] {
  const wanted = new Set(selected.map((test) => fromRoot(harness, test.file)));
  // A filter with a folder in it can only match a name that starts like its own.
  const filters = groupBy(
    files.map((file) => file.toLowerCase()),
    (filter) => (filter.includes("/") ? stemOf(filter) : "/"),
  );
  const isMatched = (text: string) =>
    [stemOf(text), "/"].some((key) => filters.get(key)?.some((filter) => text.includes(filter)));
  // Each project of a workspace reads an exclusion from its own root, where it must not hit a selected file.
  const isSafe = (file: string) => ![...wanted].some((path) => path.endsWith(`/${file}`));
  return all
    .map((test) => fromRoot(harness, test.file))
    .filter((file) => !wanted.has(file) && isMatched(file.toLowerCase()) && isSafe(file));
}

const COVERAGE_THRESHOLDS = ["lines", "functions", "branches", "statements"];

export const vitest: Runner = {
  scopes: (test) => [ALL, ...fileScopes(test)],
  start: (harness) => [...packageProgram("vitest", harness), ...options(harness)],
  filters(parts, batch) {
    if (isEverything(parts)) return [[]];
    const files = parts.filter((part) => part.kind === "file").map((part) => part.name);
    return [
      [
        ...alsoMatched(files, batch).map((file) => `--exclude=${file.replace(/[\\*?()[\]{}!@+|]/g, "\\$&")}`),
        ...parts.map((part) => pathArgument(part.kind === "file" ? part.name : `${part.name}/`)),
      ],
    ];
  },
  record: ({ harness, site, reports, coverage, seed }) => ({
    start: [
      ...directProgram("vitest", harness, site),
      ...options(harness),
      "--reporter=default",
      "--reporter=junit",
      `--outputFile.junit=${join(reports, "junit.xml")}`,
      `--coverage.enabled=${coverage}`,
      ...(coverage
        ? [
            "--coverage.reporter=json",
            "--coverage.reportOnFailure=true",
            `--coverage.reportsDirectory=${join(reports, "coverage")}`,
            ...COVERAGE_THRESHOLDS.map((name) => `--coverage.thresholds.${name}=0`),
          ]
        : []),
      ...(seed === undefined
        ? []
        : ["--sequence.shuffle.files=true", "--sequence.shuffle.tests=true", `--sequence.seed=${seed}`]),
    ],
  }),
};
