import { resultsOfRun } from "../store/history-queries.ts";
import type { Store } from "../store/store.ts";
import { percentOf } from "./coverage.ts";
import { casesOf } from "./rows.ts";
import { roundedSeconds, selectionRecord } from "./selection-check.ts";
import { markedCases } from "./sightings.ts";

/** With their messages, these fit in a default answer. */
const FAILURES_NAMED = 10;
const MESSAGE_LENGTH = 300;

async function firstFailures(store: Store, repositoryId: string, runId: number) {
  const failures = await resultsOfRun(store, runId, { outcome: "failed", take: FAILURES_NAMED });
  const cases = await casesOf(store, failures);
  const flaky = new Set((await markedCases(store, repositoryId)).map(({ id }) => id));
  return failures.map(({ caseId, errorMessage }) => ({
    node_id: cases.get(caseId)?.nodeId ?? "",
    error_message: errorMessage?.slice(0, MESSAGE_LENGTH),
    known_flaky: flaky.has(caseId),
  }));
}

/** A stored run, over all its shards so far. */
export async function runSummary(store: Store, runId: number) {
  const run = await store.db.testRun.findUniqueOrThrow({ where: { id: runId } });
  const { repositoryId, passedCount, failedCount, skippedCount, coveredLines, totalLines } = run;
  return {
    run_id: runId,
    repo_id: repositoryId,
    commit_sha: run.commitSha,
    branch: run.branch,
    dirty: run.dirty,
    duration_seconds: roundedSeconds(run.durationSeconds),
    total_tests: passedCount + failedCount + skippedCount,
    passed_count: passedCount,
    failed_count: failedCount,
    skipped_count: skippedCount,
    failed_tests: failedCount > 0 ? await firstFailures(store, repositoryId, runId) : [],
    overall_coverage_percent: totalLines === null ? undefined : percentOf(coveredLines ?? 0, totalLines),
    selection_check: await selectionRecord(store, { id: runId }),
  };
}
