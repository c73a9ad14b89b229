import { insertMany } from "../store/bulk.ts";
import type { Store } from "../store/store.ts";
import { auc, mean, rounded } from "./learning/statistics.ts";
import { newFailures } from "./new-failures.ts";

const MOST_JUDGED = 20_000;

interface PredictedChange {
  repositoryId: string;
  commitSha: string;
  dirty: boolean;
  baseSha: string;
  modelVersion: number;
}

interface FilePrediction {
  file: string;
  predicted_risk_probability: number;
  lines_added: number;
  lines_deleted: number;
}

const COLUMNS = {
  repository_id: "text",
  commit_sha: "text",
  dirty: "boolean",
  base_sha: "text",
  model_version: "integer",
  created_at: "timestamp",
  after_run_id: "integer",
  file: "text",
  probability: "real",
  lines_added: "integer",
  lines_deleted: "integer",
} as const;

/** It replaces the same prediction if no run has judged that yet, so that asking twice counts once. */
export function savePredictions(store: Store, change: PredictedChange, files: readonly FilePrediction[]) {
  const { repositoryId } = change;
  return store.transaction(`risk ${repositoryId}`, async (store) => {
    const newestRun = await store.db.testRun.findFirst({ where: { repositoryId }, orderBy: { id: "desc" } });
    await store.db.riskPrediction.deleteMany({ where: { ...change, actualOutcome: null } });
    const shared = {
      repository_id: repositoryId,
      commit_sha: change.commitSha,
      dirty: change.dirty,
      base_sha: change.baseSha,
      model_version: change.modelVersion,
      created_at: new Date(),
      after_run_id: newestRun?.id ?? 0,
    };
    const rows = files.map((file) => ({ ...shared, ...file, probability: file.predicted_risk_probability }));
    await insertMany(store, "risk_predictions", COLUMNS, rows);
  });
}

/** Judges a commit's predictions, each by the first run after it. Call it after each recording: a shard can change the outcome. */
export async function fillOutcomes(store: Store, repositoryId: string, commitSha: string): Promise<void> {
  const { db } = store;
  const commit = { repositoryId, commitSha };
  for (const group of await db.riskPrediction.groupBy({ by: ["dirty", "afterRunId"], where: commit })) {
    const where = { ...commit, id: { gt: group.afterRunId }, ...(group.dirty && { dirty: true }) };
    const run = await db.testRun.findFirst({ where, orderBy: { id: "asc" } });
    if (!run || run.passedCount + run.failedCount === 0) continue;
    const failed = (await newFailures(store, repositoryId, [run])).size > 0;
    await db.riskPrediction.updateMany({
      where: { ...commit, ...group },
      data: { actualOutcome: failed ? "failed" : "passed" },
    });
  }
}

/** How the predictions that runs have judged fared. Each counts once for each of its files. */
export async function trackRecord({ db }: Store, repositoryId: string) {
  const judged = await db.riskPrediction.findMany({
    where: { repositoryId, actualOutcome: { not: null } },
    select: { probability: true, actualOutcome: true },
    orderBy: { id: "desc" },
    take: MOST_JUDGED,
  });
  const scored = judged.map((row) => ({ score: row.probability, wentWrong: row.actualOutcome === "failed" }));
  const failed = scored.filter(({ wentWrong }) => wentWrong).map(({ score }) => score);
  const passed = scored.filter(({ wentWrong }) => !wentWrong).map(({ score }) => score);
  const ranking = auc(scored);
  return {
    failed_count: failed.length,
    passed_count: passed.length,
    mean_probability_when_failed: failed.length > 0 ? rounded(mean(failed)) : null,
    mean_probability_when_passed: passed.length > 0 ? rounded(mean(passed)) : null,
    auc: ranking === undefined ? null : rounded(ranking),
  };
}
