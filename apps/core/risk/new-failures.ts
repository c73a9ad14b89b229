import { append } from "../collections.ts";
import { inBatches } from "../history/batches.ts";
import { markedCases } from "../history/sightings.ts";
import { failuresOfRuns } from "../store/risk-queries.ts";
import type { Store } from "../store/store.ts";

/** In a broken build every test fails, and each failure is a look-up. */
const RUNS_IN_A_QUERY = 10;

/** By run, the tests that failed there but not the time before. Flaky tests are left out. */
export async function newFailures(
  store: Store,
  repositoryId: string,
  runs: readonly { id: number; failedCount: number }[],
) {
  const byRun = new Map<number, string[]>();
  const failedIds = runs.filter(({ failedCount }) => failedCount > 0).map(({ id }) => id);
  if (failedIds.length === 0) return byRun;
  const flaky = new Set((await markedCases(store, repositoryId)).map(({ id }) => id));
  for await (const batch of inBatches(failedIds, RUNS_IN_A_QUERY)) {
    for (const { caseId, name, runId, before } of await failuresOfRuns(store, batch)) {
      if (before !== "failed" && !flaky.has(caseId)) append(byRun, runId, name);
    }
  }
  return byRun;
}
