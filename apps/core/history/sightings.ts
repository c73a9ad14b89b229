import { compareText, groupBy } from "../collections.ts";
import { insertMany } from "../store/bulk.ts";
import { casesThatFlipped, resultsOfCases } from "../store/history-queries.ts";
import type { Store } from "../store/store.ts";
import { inBatches } from "./batches.ts";
import { type FlakyTest, flakiness, type Verdict } from "./flakiness.ts";

/** A mark ends when a test has run this often with no new sighting. A 5% flake lasts that long once in 170 times. */
const RUNS_TO_CLEAR = 100;

/** Prisma binds each id of a list by itself, and SQLite takes fewer than 1,000. */
const IDS_IN_A_QUERY = 500;

export type Evidence = "retry" | "same_commit" | "rerun";

interface Sighting {
  caseId: number;
  runId?: number;
  reportId?: number;
  outcomes?: Verdict[];
}

export const addSightings = (store: Store, repositoryId: string, evidence: Evidence, sightings: Sighting[]) =>
  insertMany(
    store,
    "flaky_sightings",
    {
      repository_id: "text",
      case_id: "integer",
      evidence: "text",
      seen_at: "timestamp",
      run_id: "integer",
      report_id: "integer",
      outcomes: "text",
    },
    sightings.map(({ caseId, runId, reportId, outcomes }) => ({
      repository_id: repositoryId,
      case_id: caseId,
      evidence,
      seen_at: new Date(),
      run_id: runId,
      report_id: reportId,
      outcomes: outcomes?.join(),
    })),
  );

/**
 * Notes the tests that both passed and failed on a clean commit. Within one run a failure wins, since the jobs of a
 * matrix differ in more than luck. So a later shard can withdraw a sighting, and the commit's are all made anew.
 */
export async function compareRunsOfCommit(store: Store, repositoryId: string, commitSha: string): Promise<void> {
  const run = { repositoryId, commitSha, dirty: false };
  const runs = await store.db.testRun.findMany({ where: run, include: { recordings: { select: { id: true } } } });
  if (runs.length < 2 || runs.every(({ failedCount }) => failedCount === 0)) return;
  await store.db.flakySighting.deleteMany({ where: { repositoryId, evidence: "same_commit", run } });
  const recordingIds = runs.flatMap(({ recordings }) => recordings.map(({ id }) => id));
  await addSightings(store, repositoryId, "same_commit", await casesThatFlipped(store, recordingIds));
}

export interface KnownFlakyTest extends FlakyTest {
  /** Its name in a selection. */
  test: string;
  evidence: string[];
  last_seen_at: string;
}

async function sightingsByCase({ db }: Store, repositoryId: string) {
  const sightings = await db.flakySighting.findMany({ where: { repositoryId }, orderBy: { id: "asc" } });
  return groupBy(sightings, ({ caseId }) => caseId);
}

async function rowsById<Row extends { id: number }>(ids: Iterable<number>, find: (ids: number[]) => Promise<Row[]>) {
  const rows = new Map<number, Row>();
  for await (const batch of inBatches([...new Set(ids)], IDS_IN_A_QUERY)) {
    for (const row of await find(batch)) rows.set(row.id, row);
  }
  return rows;
}

export const casesById = ({ db }: Store, ids: Iterable<number>) =>
  rowsById(ids, (batch) => db.testCase.findMany({ where: { id: { in: batch } } }));

export const runsById = ({ db }: Store, ids: Iterable<number>) =>
  rowsById(ids, (batch) => db.testRun.findMany({ where: { id: { in: batch } } }));

/** The cases that are still marked as flaky, with their sightings. */
export async function markedCases(store: Store, repositoryId: string) {
  const sightings = await sightingsByCase(store, repositoryId);
  const cases = await casesById(store, sightings.keys());
  const marked = [];
  for await (const batch of inBatches([...cases.values()], RUNS_TO_CLEAR)) {
    for (const testCase of batch) {
      const seen = sightings.get(testCase.id) ?? [];
      const lastSeenAt = seen.at(-1)?.seenAt ?? new Date(0);
      const [oldest] = await resultsOfCases(store, [testCase.id], { skip: RUNS_TO_CLEAR - 1, take: 1 });
      const run = oldest && (await store.db.testRun.findUnique({ where: { id: oldest.runId } }));
      if (!run || run.startedAt <= lastSeenAt) marked.push({ ...testCase, sightings: seen, lastSeenAt });
    }
  }
  return marked;
}

/** The flaky tests that a repository's history shows, with their recent outcomes, oldest first. Flakiest first. */
export async function flakyFromHistory(store: Store, repositoryId: string): Promise<KnownFlakyTest[]> {
  const tests: KnownFlakyTest[] = [];
  for (const { id, nodeId, testName, filePath, sightings, lastSeenAt } of await markedCases(store, repositoryId)) {
    const results = (await resultsOfCases(store, [id], { take: RUNS_TO_CLEAR })).reverse();
    const runs = await runsById(
      store,
      results.map(({ runId }) => runId),
    );
    const flakyCommits = new Set(sightings.map(({ runId }) => runId && runs.get(runId)?.commitSha));
    const recorded = results.flatMap(({ outcome, retries, runId }): Verdict[] => {
      const run = runs.get(runId);
      if (outcome === "passed") return [...Array<Verdict>(Math.min(retries, RUNS_TO_CLEAR)).fill("failed"), outcome];
      // On any other commit, the change may have broken it.
      return outcome === "failed" && run && !run.dirty && flakyCommits.has(run.commitSha) ? [outcome] : [];
    });
    const rerun = sightings.flatMap(({ outcomes }) => outcomes?.split(",") ?? []);
    const outcomes = [...recorded, ...rerun.map((outcome): Verdict => (outcome === "failed" ? outcome : "passed"))];
    tests.push({
      ...flakiness({ id: nodeId, file: filePath ?? undefined }, outcomes),
      test: testName,
      evidence: [...new Set(sightings.map(({ evidence }) => evidence))],
      last_seen_at: lastSeenAt.toISOString(),
    });
  }
  return tests.sort((a, b) => b.flakiness_rate - a.flakiness_rate || compareText(a.node_id, b.node_id));
}

/** Names as a selection has them. */
export const knownFlakyTests = async (store: Store, repositoryId: string): Promise<Set<string>> =>
  new Set((await markedCases(store, repositoryId)).map(({ testName }) => testName));
