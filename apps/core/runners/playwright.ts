import { join } from "node:path";
import type { Harness } from "../languages/test.ts";
import { joinPath } from "../paths.ts";
import { configOption, directProgram, packageProgram } from "./programs.ts";
import { cannotShuffle, type Runner } from "./runner.ts";
import { ALL, escapeRegExp, fileScopes, isEverything } from "./scopes.ts";

const options = (harness: Harness) => ["test", ...(harness.flags ?? []), ...configOption(harness)];

export const playwright: Runner = {
  scopes: (test) => [ALL, ...fileScopes(test)],
  start: (harness) => [...packageProgram("playwright", harness), ...options(harness)],
  filters(parts, { harness }) {
    if (isEverything(parts)) return [[]];
    // A filter is a pattern for the absolute path. One between slashes would be read as a literal with flags.
    return [
      parts.map(({ kind, name }) => `/${escapeRegExp(joinPath(harness.root, name))}${kind === "file" ? "$" : "/."}`),
    ];
  },
  record: (job) => ({
    start: [...directProgram("playwright", job.harness, job.site), ...options(job.harness), "--reporter=list,junit"],
    env: { PLAYWRIGHT_JUNIT_OUTPUT_NAME: join(job.reports, "junit.xml") },
    notes: [...cannotShuffle(job, "Playwright"), ...(job.coverage ? ["Playwright measures no coverage."] : [])],
  }),
};
