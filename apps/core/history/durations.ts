import { setImmediate as nextTurn } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { perObject } from "../collections.ts";
import { recentDurations } from "../store/history-queries.ts";
import type { Store } from "../store/store.ts";
import { BATCH_SIZE } from "./batches.ts";

type Durations = ReadonlyMap<string, number>;

/** They change only when a run is recorded, and take a query for every few thousand tests. */
const remembered = perObject((_: Store) => new LRUCache<string, { stamp: string; durations: Durations }>({ max: 16 }));

/** Each test's usual seconds, by its name in a selection: the mean of its last three runs, summed over its cases. */
export async function usualDurations(store: Store, repositoryId: string): Promise<Durations> {
  const where = { run: { repositoryId } };
  const stamp = JSON.stringify(await store.db.recording.aggregate({ where, _count: true, _max: { id: true } }));
  const known = remembered(store).get(repositoryId);
  const durations = known?.stamp === stamp ? known.durations : await readDurations(store, repositoryId);
  remembered(store).set(repositoryId, { stamp, durations });
  return durations;
}

async function readDurations(store: Store, repositoryId: string): Promise<Durations> {
  const tests = new Map<string, { recordingId: number; whole: number; parts: number }>();
  for (let afterId: number | undefined = 0; afterId !== undefined; await nextTurn()) {
    const cases = await recentDurations(store, repositoryId, afterId, BATCH_SIZE);
    for (const { testName, whole, recordingId, seconds } of cases) {
      let test = tests.get(testName);
      // A case that was absent when its test last ran has been renamed or removed.
      if (recordingId < (test?.recordingId ?? 1)) continue;
      if (test?.recordingId !== recordingId) test = { recordingId, whole: 0, parts: 0 };
      test[whole ? "whole" : "parts"] += seconds;
      tests.set(testName, test);
    }
    afterId = cases.length < BATCH_SIZE ? undefined : Math.max(...cases.map(({ id }) => id));
  }
  // Go reports a test and also each subtest inside it.
  return new Map([...tests].map(([name, { whole, parts }]) => [name, Math.max(whole, parts)]));
}
