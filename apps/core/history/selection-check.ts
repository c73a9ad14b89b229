import { casesAlreadyFailing } from "../store/history-queries.ts";
import type { Store } from "../store/store.ts";
import { inBatches } from "./batches.ts";
import type { CaseResult } from "./recording.ts";
import { markedCases } from "./sightings.ts";

/** Enough to start looking, within a small answer. */
const MISSED_TESTS_NAMED = 20;

const secondsOf = (results: readonly CaseResult[]) => results.reduce((sum, { seconds }) => sum + seconds, 0);

/** How the selection from `baseSha` would have done. Call it before the results count as history. */
export async function checkSelection(
  store: Store,
  repositoryId: string,
  baseSha: string,
  results: readonly CaseResult[],
  failures: readonly { caseId: number; result: CaseResult }[],
) {
  const fresh: CaseResult[] = [];
  if (failures.length > 0) {
    const flaky = new Set((await markedCases(store, repositoryId)).map(({ id }) => id));
    const baseRuns = await store.db.testRun.findMany({ where: { repositoryId, commitSha: baseSha, dirty: false } });
    for await (const batch of inBatches(failures)) {
      const old = await casesAlreadyFailing(
        store,
        batch.map(({ caseId }) => caseId),
        baseRuns.map(({ id }) => id),
      );
      fresh.push(...batch.filter(({ caseId }) => !old.has(caseId) && !flaky.has(caseId)).map(({ result }) => result));
    }
  }
  const missed = fresh.filter(({ selected }) => !selected);
  return {
    baseSha,
    failuresCaught: fresh.length - missed.length,
    failuresMissed: missed.length,
    missedTests: JSON.stringify(missed.slice(0, MISSED_TESTS_NAMED).map(({ id }) => id)),
    secondsSaved: secondsOf(results.filter(({ selected }) => !selected)),
    secondsTotal: secondsOf(results),
  };
}

export interface SelectionRecord {
  full_runs: number;
  failures_caught: number;
  failures_missed: number;
  /** The newest first. */
  missed_tests: string[];
  seconds_saved: number;
  seconds_total: number;
}

export const roundedSeconds = (seconds: number | null): number => Math.round((seconds ?? 0) * 1000) / 1000;

/** How selection has done in a repository's full runs, or in one run. Undefined if none was compared. */
export async function selectionRecord(
  { db }: Store,
  runs: { repositoryId: string } | { id: number },
): Promise<SelectionRecord | undefined> {
  const run = { ...runs, full: true };
  const fullRuns = await db.testRun.count({ where: { ...run, recordings: { some: { check: { isNot: null } } } } });
  if (fullRuns === 0) return undefined;
  const where = { recording: { run } };
  const { _sum: sum } = await db.selectionCheck.aggregate({
    where,
    _sum: { failuresCaught: true, failuresMissed: true, secondsSaved: true, secondsTotal: true },
  });
  const misses = await db.selectionCheck.findMany({
    where: { ...where, failuresMissed: { gt: 0 } },
    orderBy: { recordingId: "desc" },
    take: MISSED_TESTS_NAMED,
  });
  return {
    full_runs: fullRuns,
    failures_caught: sum.failuresCaught ?? 0,
    failures_missed: sum.failuresMissed ?? 0,
    missed_tests: misses.flatMap(({ missedTests }): string[] => JSON.parse(missedTests)).slice(0, MISSED_TESTS_NAMED),
    seconds_saved: roundedSeconds(sum.secondsSaved),
    seconds_total: roundedSeconds(sum.secondsTotal),
  };
}
