// What tracing costs. CHECKOUT has its test runner installed. CPU time is read from /proc, so this needs Linux.
// usage: npx tsx bench/tracing.ts CHECKOUT[=TEST_FILE_PATTERN]…
import { readFileSync } from "node:fs";
import { basename, resolve } from "node:path";
import { groupBy } from "../apps/core/collections.ts";
import { DEFAULT_LIMITS } from "../apps/core/config/limits.ts";
import { git } from "../apps/core/git/git.ts";
import type { Test } from "../apps/core/languages/test.ts";
import { runTests } from "../apps/core/runners/run-tests.ts";
import { traceTests } from "../apps/core/runners/tracing/trace-tests.ts";
import { listTests } from "../apps/core/selection/select.ts";
import { withScratchFolder } from "../apps/core/steps/scratch.ts";
import { printTable, shownMs, timed } from "./measure.ts";

/** Their ordinary run already gives each test file a process of its own. */
const ISOLATING = new Set(["vitest", "node:test"]);
const MS_PER_TICK = 10;

/** Of this process and of its children that have ended. */
function cpuMs(): number {
  const fields = readFileSync("/proc/self/stat", "utf8")
    .replace(/^.*\) /s, "")
    .split(" ");
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks) * MS_PER_TICK, 0);
}

async function cost(work: () => Promise<unknown>) {
  const before = cpuMs();
  return { ms: await timed(work), cpu: cpuMs() - before };
}

const rows: string[][] = [];
for (const argument of process.argv.slice(2)) {
  const [path = "", pattern = ""] = argument.split("=");
  const directory = resolve(path);
  const range = { directory, base: await git(directory, ["rev-parse", "HEAD"]) };
  const { allTests } = await withScratchFolder((home) =>
    listTests(range, { home, configDir: home, limits: DEFAULT_LIMITS }),
  );
  const tests = allTests.filter(({ file, harness }) => harness.runner !== "unknown" && new RegExp(pattern).test(file));
  const files = [...groupBy(tests, (test) => test.file).values()];
  const run = (some: Test[]) => runTests(directory, { tests: some, allTests }, {}, () => {});

  // The first run fills the caches of the disk and of the runner.
  await run(tests);
  const ordinary = await cost(() => run(tests));
  const isolated = tests.every((test) => ISOLATING.has(test.harness.runner))
    ? ordinary
    : await cost(async () => {
        for (const ofFile of files) await run(ofFile);
      });
  const traced = await cost(() => traceTests(directory, { tests, allTests }, {}, () => {}));
  rows.push([
    basename(directory),
    String(files.length),
    ...[ordinary, isolated, traced].map(({ ms, cpu }) => `${shownMs(ms)} (${shownMs(cpu)})`),
    `${(traced.ms / isolated.ms).toFixed(2)}x (${(traced.cpu / isolated.cpu).toFixed(2)}x)`,
  ]);
}
printTable(["repository", "test files", "ordinary (CPU)", "isolated (CPU)", "traced (CPU)", "traced / isolated"], rows);
