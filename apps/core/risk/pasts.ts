import { append, groupBy } from "../collections.ts";
import { inBatches } from "../history/batches.ts";
import { storedId } from "../history/cases.ts";
import { usualDurations } from "../history/durations.ts";
import { changesSince, failuresSince, lastRunsOfTests } from "../store/risk-queries.ts";
import type { Store } from "../store/store.ts";
import { type PastRun, type Pasts, RUNS_REMEMBERED, type TestPast } from "./order.ts";

/** Each one reads up to a hundred results. */
const TESTS_IN_A_QUERY = 200;

/** What `orderByHistory` needs of the recorded runs. Of each run's files it loads only those among `changedFiles`. */
export async function loadPasts(
  store: Store,
  repositoryId: string,
  testNames: readonly string[],
  changedFiles: readonly string[],
): Promise<Pasts> {
  const durations = await usualDurations(store, repositoryId);
  const known = testNames.filter((name) => durations.has(storedId(name)));
  const runIds = new Map<string, number[]>();
  let firstRunId = Number.MAX_SAFE_INTEGER;
  for await (const batch of inBatches(known.map(storedId), TESTS_IN_A_QUERY)) {
    for (const test of await lastRunsOfTests(store, repositoryId, batch, RUNS_REMEMBERED)) {
      const ids = test.runIds?.split(",").map(Number) ?? [];
      runIds.set(test.name, ids);
      firstRunId = Math.min(firstRunId, ...ids);
    }
  }
  if (runIds.size === 0) return new Map();

  const failures = groupBy(await failuresSince(store, repositoryId, firstRunId), ({ name }) => name);
  const retries = groupBy(
    await store.db.flakySighting.findMany({
      where: { repositoryId, evidence: "retry", runId: { gte: firstRunId } },
      select: { runId: true, case: { select: { testName: true } } },
    }),
    (sighting) => sighting.case.testName,
  );
  const files = new Map<number, string[]>();
  for (const { runId, path } of await changesSince(store, repositoryId, firstRunId, changedFiles.map(storedId))) {
    append(files, runId, path);
  }

  function pastOf(name: string): TestPast {
    const outcomes = new Map<number, PastRun["outcome"]>(runIds.get(name)?.map((id) => [id, "passed"]));
    for (const { runId } of retries.get(name) ?? []) if (runId) outcomes.set(runId, "retried");
    for (const { runId } of failures.get(name) ?? []) outcomes.set(runId, "failed");
    const newestFirst = [...outcomes].sort(([a], [b]) => b - a).slice(0, RUNS_REMEMBERED);
    const runs = newestFirst.map(([id, outcome]) => ({ outcome, files: files.get(id) ?? [] }));
    return { runs, seconds: durations.get(name) };
  }
  return new Map(known.map((name) => [name, pastOf(storedId(name))]));
}
