import { setImmediate as nextTurn } from "node:timers/promises";
import { recentDurations } from "../store/history-queries.ts";
import type { Store } from "../store/store.ts";
import { BATCH_SIZE } from "./batches.ts";

/** Each test's usual seconds, by its name in a selection: the mean of its last three runs, summed over its cases. */
export async function usualDurations(store: Store, repositoryId: string): Promise<Map<string, number>> {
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
    afterId = cases.at(BATCH_SIZE - 1)?.id;
  }
  // Go reports a test and also each subtest inside it.
  return new Map([...tests].map(([name, { whole, parts }]) => [name, Math.max(whole, parts)]));
}
