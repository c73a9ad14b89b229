import { setImmediate as nextTurn } from "node:timers/promises";
import { compareText } from "../collections.ts";
import { insertMany } from "../store/bulk.ts";
import { casesSightedWithin, casesThatFlipped, resultsOfCases } from "../store/history-queries.ts";
import type { Store } from "../store/store.ts";
import { type FlakyTest, flakiness, type Verdict } from "./flakiness.ts";
import { runsOf } from "./rows.ts";

/** A mark ends when a test has run this often with no new sighting. A 5% flake lasts that long once in 170 times. */
const RUNS_TO_CLEAR = 100;

/** Bounds the work where one commit is run night after night. */
const RUNS_COMPARED = 50;

/** As many as one check by reruns can give. */
const MOST_OUTCOMES = 200;

type Evidence = "retry" | "same_commit" | "rerun";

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
  const runs = await store.db.testRun.findMany({
    where: { repositoryId, commitSha, dirty: false },
    include: { recordings: { select: { id: true } } },
    orderBy: { id: "desc" },
    take: RUNS_COMPARED,
  });
  if (runs.length < 2 || runs.every(({ failedCount }) => failedCount === 0)) return;
  const runId = { in: runs.map(({ id }) => id) };
  await store.db.flakySighting.deleteMany({ where: { runId, evidence: "same_commit" } });
  const recordingIds = runs.flatMap(({ recordings }) => recordings.map(({ id }) => id));
  await addSightings(store, repositoryId, "same_commit", await casesThatFlipped(store, recordingIds));
}

export interface KnownFlakyTest extends FlakyTest {
  /** Its name in a selection. */
  test: string;
  evidence: string[];
  last_seen_at?: string;
}

/** The cases that are still marked as flaky. */
export const markedCases = (store: Store, repositoryId: string) =>
  casesSightedWithin(store, repositoryId, RUNS_TO_CLEAR);

/** The flaky tests that a repository's history shows, with their recent outcomes, oldest first. Flakiest first. */
export async function flakyFromHistory(store: Store, repositoryId: string): Promise<KnownFlakyTest[]> {
  const tests: KnownFlakyTest[] = [];
  for (const { id, nodeId, testName, filePath } of await markedCases(store, repositoryId)) {
    await nextTurn();
    const sightings = await store.db.flakySighting.findMany({
      where: { repositoryId, caseId: id },
      orderBy: { seenAt: "asc" },
      take: -RUNS_TO_CLEAR,
    });
    const results = (await resultsOfCases(store, [id], { take: RUNS_TO_CLEAR })).reverse();
    const runs = await runsOf(store, results);
    const flakyCommits = new Set(sightings.map(({ runId }) => runId && runs.get(runId)?.commitSha));
    const recorded = results.flatMap(({ outcome, retries, runId }): Verdict[] => {
      const run = runs.get(runId);
      if (outcome === "passed") return [...Array<Verdict>(Math.min(retries, RUNS_TO_CLEAR)).fill("failed"), outcome];
      // On any other commit, the change may have broken it.
      return outcome === "failed" && run && !run.dirty && flakyCommits.has(run.commitSha) ? [outcome] : [];
    });
    const rerun = sightings.flatMap(({ outcomes }) => outcomes?.split(",") ?? []);
    const outcomes = [
      ...recorded,
      ...rerun.map((outcome): Verdict => (outcome === "failed" ? outcome : "passed")),
    ].slice(-MOST_OUTCOMES);
    tests.push({
      ...flakiness({ id: nodeId, file: filePath ?? undefined }, outcomes),
      test: testName,
      evidence: [...new Set(sightings.map(({ evidence }) => evidence))],
      last_seen_at: sightings.at(-1)?.seenAt.toISOString(),
    });
  }
  return tests.sort((a, b) => b.flakiness_rate - a.flakiness_rate || compareText(a.node_id, b.node_id));
}

/** Names as a selection has them. */
export const knownFlakyTests = async (store: Store, repositoryId: string): Promise<Set<string>> =>
  new Set((await markedCases(store, repositoryId)).map(({ testName }) => testName));
