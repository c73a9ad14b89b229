import { join } from "node:path";
import { python } from "./programs.ts";
import type { Job, Runner } from "./runner.ts";
import { ALL, fileScopes, fromRoot, isEverything, pathArgument, prefixesOf, type Scope } from "./scopes.ts";

/** What the Python scripts in `assets` read. */
export const pythonSettings = ({ folder, reports, coverage, seed }: Job): Record<string, string> => ({
  PYTHONDONTWRITEBYTECODE: "1",
  PYTHONUNBUFFERED: "1",
  RECORD_JUNIT: join(reports, "junit.xml"),
  COVERAGE_FILE: join(folder, "coverage"),
  ...(coverage && { RECORD_COVERAGE: join(reports, "coverage.xml") }),
  ...(seed !== undefined && { RECORD_SEED: seed }),
});

export const pytest: Runner = {
  scopes(test) {
    const id = fromRoot(test.harness, test.file) + (test.selector ?? test.name).slice(test.file.length);
    const inside = prefixesOf(id, "::").slice(1);
    return [ALL, ...fileScopes(test), ...inside.map((name): Scope => ({ kind: name === id ? "test" : "class", name }))];
  },
  start: (harness, site) => [...python(harness, site), "-m", "pytest", ...(harness.flags ?? [])],
  filters: (parts) => [isEverything(parts) ? [] : parts.map((part) => pathArgument(part.name))],
  record: (job) => ({
    start: [
      ...python(job.harness, job.site),
      job.asset("tia_pytest.py", "tia_coverage.py"),
      ...(job.harness.flags ?? []),
      "--continue-on-collection-errors",
      // A new cache also stops options such as --last-failed from leaving tests out.
      `--override-ini=cache_dir=${join(job.folder, "cache")}`,
    ],
    env: pythonSettings(job),
    noTestsCode: 5,
  }),
};
