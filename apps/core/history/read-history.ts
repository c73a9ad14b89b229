import type { Outcome } from "../reports/report.ts";
import { countResultsOfCases, type ResultRow, resultsOfCases, resultsOfRun } from "../store/history-queries.ts";
import type { Store } from "../store/store.ts";
import { storedId } from "./cases.ts";
import { casesOf, runsOf } from "./rows.ts";

export interface HistoryQuery {
  /** The repositories to read: each one's name by its id. */
  repositories: ReadonlyMap<string, string>;
  /** A test's id, or its name in a selection for all its cases. */
  nodeId?: string;
  outcome?: Outcome;
  skip: number;
  take: number;
}

const COUNT_OF = { passed: "passedCount", failed: "failedCount", skipped: "skippedCount" } as const;
type Counts = Record<(typeof COUNT_OF)[Outcome], number | null>;

const countIn = (counts: Counts, outcome?: Outcome) =>
  (outcome ? [COUNT_OF[outcome]] : Object.values(COUNT_OF)).reduce((sum, field) => sum + (counts[field] ?? 0), 0);

const RUNS_IN_A_QUERY = 100;

async function resultsOfTest(store: Store, nodeId: string, query: HistoryQuery) {
  const repositoryId = { in: [...query.repositories.keys()] };
  const name = storedId(nodeId);
  const find = (where: object) =>
    store.db.testCase.findMany({ where: { repositoryId, ...where }, select: { id: true } });
  const caseIds = [...(await find({ nodeId: name })), ...(await find({ testName: name }))].map(({ id }) => id);
  const distinct = [...new Set(caseIds)];
  const rows = await resultsOfCases(store, distinct, query);
  return { rows, total: await countResultsOfCases(store, distinct, query.outcome) };
}

/** Each run's counts tell which runs to read, so the size of the history does not matter. */
async function resultsOfRuns(store: Store, { repositories, outcome, skip, take }: HistoryQuery) {
  const where = { repositoryId: { in: [...repositories.keys()] }, ...(outcome && { [COUNT_OF[outcome]]: { gt: 0 } }) };
  const { _sum: sums } = await store.db.testRun.aggregate({
    where,
    _sum: { passedCount: true, failedCount: true, skippedCount: true },
  });
  let rows: ResultRow[] = [];
  let toSkip = skip;
  for (let before: number | undefined; rows.length < take; ) {
    const runs = await store.db.testRun.findMany({
      where: { ...where, id: { lt: before } },
      orderBy: { id: "desc" },
      take: RUNS_IN_A_QUERY,
    });
    if (runs.length === 0) break;
    for (const run of runs) {
      before = run.id;
      const count = countIn(run, outcome);
      if (toSkip < count && rows.length < take) {
        rows = rows.concat(await resultsOfRun(store, run.id, { outcome, skip: toSkip, take: take - rows.length }));
      }
      toSkip = Math.max(toSkip - count, 0);
    }
  }
  return { rows, total: countIn(sums, outcome) };
}

/** Recorded results, newest first, and how many match in all. */
export async function readHistory(store: Store, query: HistoryQuery) {
  const { nodeId, repositories } = query;
  const { rows, total } = await (nodeId === undefined
    ? resultsOfRuns(store, query)
    : resultsOfTest(store, nodeId, query));
  const [cases, runs] = [await casesOf(store, rows), await runsOf(store, rows)];
  const history = rows.flatMap(({ caseId, runId, outcome, durationSeconds, errorMessage, retries }) => {
    const [testCase, run] = [cases.get(caseId), runs.get(runId)];
    // It was pruned just now.
    if (!testCase || !run) return [];
    return {
      repo_name: repositories.get(run.repositoryId) ?? "",
      run_id: runId,
      commit_sha: run.commitSha,
      branch: run.branch,
      started_at: run.startedAt.toISOString(),
      node_id: testCase.nodeId,
      file_path: testCase.filePath,
      ...(testCase.filePath !== null && !testCase.fileFound && { not_in_repository: true }),
      outcome,
      duration_seconds: durationSeconds,
      error_message: errorMessage,
      ...(retries > 0 && { retries }),
      ...(run.dirty && { dirty: true }),
    };
  });
  return { history, total };
}
