import { setImmediate as nextTurn } from "node:timers/promises";
import { deleteSomeResults } from "../store/history-queries.ts";
import type { Store } from "../store/store.ts";
import { BATCH_SIZE } from "./batches.ts";

/** Far longer than any recording takes, so one that is still unfinished was killed. */
const ABANDONED_AFTER_MS = 6 * 60 * 60 * 1000;

/** Deletes a recording that belongs to no run, a batch at a time. */
export async function discardRecording(store: Store, id: number): Promise<void> {
  while ((await deleteSomeResults(store, id, BATCH_SIZE)) > 0) await nextTurn();
  await store.db.recording.deleteMany({ where: { id } });
}

export async function discardAbandoned(store: Store, before = new Date(Date.now() - ABANDONED_AFTER_MS)) {
  const abandoned = await store.db.recording.findMany({ where: { runId: null, createdAt: { lt: before } } });
  for (const { id } of abandoned) await discardRecording(store, id);
}

/** Deletes the runs and flaky reports from before a time, with their results and coverage. Returns how many runs. */
export async function pruneHistory(store: Store, before: Date): Promise<number> {
  const { db } = store;
  const old = { startedAt: { lt: before } };
  let pruned = 0;
  for (let run = await db.testRun.findFirst({ where: old }); run; run = await db.testRun.findFirst({ where: old })) {
    const recordings = await db.recording.findMany({ where: { runId: run.id } });
    await db.recordedReport.deleteMany({ where: { recording: { runId: run.id } } });
    // This unlinks its recordings, so no reader sees half a run.
    pruned += (await db.testRun.deleteMany({ where: { id: run.id } })).count;
    for (const { id } of recordings) await discardRecording(store, id);
  }
  await db.flakyReport.deleteMany({ where: { createdAt: { lt: before } } });
  await discardAbandoned(store);
  return pruned;
}
