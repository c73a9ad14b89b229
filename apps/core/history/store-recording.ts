import { createHash } from "node:crypto";
import { insertMany } from "../store/bulk.ts";
import { countTestFiles } from "../store/history-queries.ts";
import type { Store } from "../store/store.ts";
import { inBatches, VALUES_IN_A_LIST } from "./batches.ts";
import { storedId, withCaseIds } from "./cases.ts";
import { coverageOfRun, lineTotals, mergeCoverage, rangesOf } from "./coverage.ts";
import { discardAbandoned, discardRecording } from "./prune.ts";
import type { CaseResult, FileLines, MappedReport, Recording } from "./recording.ts";
import { checkSelection } from "./selection-check.ts";
import { addSightings, compareRunsOfCommit } from "./sightings.ts";

/** A run of this share of the test files is full. The rest may need another platform, or a job of their own. */
const FULL_SHARE = 0.9;

const FILES_IN_A_BATCH = 500;

export interface Stored {
  runId: number;
  /** The reports that had been recorded before, and were not counted again. */
  duplicates: number;
}

/**
 * Adds a recording to the history, all of it or nothing. Its rows go in between the process's other work, and one
 * short transaction then joins them to their run.
 */
export async function storeRecording(store: Store, repositoryId: string, recording: Recording): Promise<Stored> {
  await discardAbandoned(store);
  const runKey = await runKeyFor(store, repositoryId, recording);
  const digestOf = ({ digest }: MappedReport) =>
    createHash("sha256").update([repositoryId, recording.commit, recording.runKey, digest].join("\0")).digest("hex");
  const unsent = new Map(recording.reports.map((report) => [digestOf(report), report]));
  const earlier = await recordedBefore(store, [...unsent.keys()]);
  for (const { digest } of earlier) unsent.delete(digest);
  const duplicates = recording.reports.length - unsent.size;
  const earlierRunId = earlier[0]?.recording.runId ?? undefined;
  if (unsent.size === 0 && earlierRunId) return { runId: earlierRunId, duplicates };

  const { job } = recording;
  const { id } = await store.db.recording.create({
    data: { createdAt: new Date(), jobName: job?.name, jobId: job?.id },
  });
  let runId: number | undefined;
  try {
    const fresh = { ...recording, runKey, reports: [...unsent.values()] };
    const draft = await writeDraft(store, repositoryId, id, fresh);
    runId = await store.transaction(`history ${repositoryId}`, async (store) => {
      const digests = [...unsent.keys()];
      if ((await recordedBefore(store, digests)).length > 0) return undefined;
      const rows = digests.map((digest) => ({ digest, recording_id: id }));
      await insertMany(store, "recorded_reports", { digest: "text", recording_id: "integer" }, rows);
      return joinRun(store, repositoryId, fresh, draft, earlierRunId);
    });
  } finally {
    if (runId === undefined) await discardRecording(store, id);
  }
  // Another call stored one of the reports in the meantime.
  return runId === undefined ? storeRecording(store, repositoryId, recording) : { runId, duplicates };
}

async function recordedBefore({ db }: Store, digests: readonly string[]) {
  const found = [];
  for await (const batch of inBatches(digests, VALUES_IN_A_LIST)) {
    found.push(
      ...(await db.recordedReport.findMany({ where: { digest: { in: batch } }, include: { recording: true } })),
    );
  }
  return found;
}

/** GitLab retries a job inside its pipeline. The retry is a run of its own, so that a changed outcome shows. */
async function runKeyFor({ db }: Store, repositoryId: string, { runKey, job, commit }: Recording) {
  if (!runKey || !job) return runKey;
  const run = { repositoryId, commitSha: commit, runKey };
  const tried = await db.recording.findFirst({ where: { run, jobName: job.name, jobId: { not: job.id } } });
  return tried ? `${runKey}-retry-${job.id}` : runKey;
}

const RESULT_COLUMNS = {
  recording_id: "integer",
  outcome: "text",
  position: "integer",
  case_id: "integer",
  duration_seconds: "real",
  retries: "integer",
  error_message: "text",
} as const;

const COVERAGE_COLUMNS = {
  recording_id: "integer",
  path: "text",
  found: "boolean",
  covered: "text",
  uncovered: "text",
} as const;

interface Draft {
  id: number;
  results: CaseResult[];
  coverage: FileLines[];
  /** The cases that passed on a retry. */
  retried: number[];
}

async function writeDraft(store: Store, repositoryId: string, id: number, recording: Recording): Promise<Draft> {
  const results = recording.reports.flatMap((report) => report.results);
  const failures = [];
  const retried = new Set<number>();
  let position = 0;
  for await (const batch of inBatches(results)) {
    const rows = [];
    for (const { caseId, result } of await withCaseIds(store, repositoryId, batch)) {
      const { outcome, seconds, retries, message } = result;
      if (outcome === "failed") failures.push({ caseId, result });
      else if (outcome === "passed" && retries > 0) retried.add(caseId);
      rows.push({
        recording_id: id,
        outcome,
        position: position++,
        case_id: caseId,
        duration_seconds: seconds,
        retries,
        error_message: message,
      });
    }
    await insertMany(store, "test_results", RESULT_COLUMNS, rows);
  }

  const coverage = mergeCoverage(recording.reports.flatMap((report) => report.coverage));
  for await (const batch of inBatches(coverage, FILES_IN_A_BATCH)) {
    const rows = batch.map(({ path, found, covered, uncovered }) => ({
      recording_id: id,
      path: storedId(path),
      found,
      covered: rangesOf(covered),
      uncovered: rangesOf(uncovered),
    }));
    await insertMany(store, "file_coverage", COVERAGE_COLUMNS, rows, { skipDuplicates: true });
  }

  if (recording.checkedBase && results.length > 0) {
    const check = await checkSelection(store, repositoryId, recording.checkedBase, results, failures);
    await store.db.selectionCheck.create({ data: { recordingId: id, ...check } });
  }
  return { id, results, coverage, retried: [...retried] };
}

/** The run that a recording adds to, if it is not the first of its run. */
function findRun({ db }: Store, repositoryId: string, recording: Recording, draft: Draft, earlierRunId?: number) {
  const { commit: commitSha, runKey, dirty } = recording;
  if (runKey) return db.testRun.findFirst({ where: { repositoryId, commitSha, runKey } });
  if (earlierRunId) return db.testRun.findUnique({ where: { id: earlierRunId } });
  if (draft.results.length > 0 || draft.coverage.length === 0 || dirty) return null;
  // Coverage that comes alone belongs to the commit's results.
  return db.testRun.findFirst({ where: { repositoryId, commitSha, dirty, totalLines: null }, orderBy: { id: "desc" } });
}

async function joinRun(store: Store, repositoryId: string, recording: Recording, draft: Draft, earlierRunId?: number) {
  const { db } = store;
  const { commit: commitSha, branch, dirty, runKey, scope } = recording;
  const { results, coverage } = draft;
  const count = (outcome: string) => ({ increment: results.filter((result) => result.outcome === outcome).length });
  const seconds = recording.seconds ?? results.reduce((sum, result) => sum + result.seconds, 0);
  const existing = await findRun(store, repositoryId, recording, draft, earlierRunId);
  const { id: runId } =
    existing ??
    (await db.testRun.create({
      data: {
        repositoryId,
        commitSha,
        branch,
        dirty,
        full: false,
        runKey,
        startedAt: new Date(Date.now() - (recording.seconds ?? 0) * 1000),
      },
    }));
  await db.recording.update({ where: { id: draft.id }, data: { runId } });

  const merged = existing?.totalLines && coverage.length > 0 ? await coverageOfRun(store, runId) : coverage;
  const lines = coverage.length > 0 ? lineTotals(merged) : undefined;
  const filesRun = async () =>
    existing ? countTestFiles(store, runId) : new Set(results.flatMap(({ file, found }) => (found ? file : []))).size;
  const ranMostFiles = async () =>
    recording.testFileCount > 0 && (await filesRun()) >= FULL_SHARE * recording.testFileCount;
  const run = await db.testRun.update({
    where: { id: runId },
    data: {
      dirty: dirty || existing?.dirty,
      full: existing?.full || scope === "all" || (scope === "unknown" && (await ranMostFiles())),
      durationSeconds: { increment: seconds },
      passedCount: count("passed"),
      failedCount: count("failed"),
      skippedCount: count("skipped"),
      coveredLines: lines?.covered,
      totalLines: lines?.total,
    },
  });

  const testsFailed = run.failedCount > 0;
  if (existing) await db.fileChange.updateMany({ where: { runId }, data: { testsFailed } });
  else await addFileChanges(store, runId, recording, testsFailed);
  const retried = draft.retried.map((caseId) => ({ caseId, runId }));
  await addSightings(store, repositoryId, "retry", retried);
  if (!dirty) await compareRunsOfCommit(store, repositoryId, commitSha);
  return runId;
}

const addFileChanges = (store: Store, runId: number, { fileChanges }: Recording, testsFailed: boolean) =>
  insertMany(
    store,
    "file_changes",
    { run_id: "integer", path: "text", lines_added: "integer", lines_deleted: "integer", tests_failed: "boolean" },
    fileChanges.map(({ path, added, deleted }) => ({
      run_id: runId,
      path: storedId(path),
      lines_added: added,
      lines_deleted: deleted,
      tests_failed: testsFailed,
    })),
    { skipDuplicates: true },
  );
