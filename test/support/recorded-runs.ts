import { randomUUID } from "node:crypto";
import { storeRecording } from "../../apps/core/history/store-recording.ts";

/** Stores a run. `outcomes` is by test id ("a.test.ts::case"): passed, failed, skipped or retried. */
export function recordRun(store, repositoryId, commit, outcomes, { changed = [], dirty = false, seconds = 1 } = {}) {
  const results = Object.entries(outcomes).map(([id, outcome]) => {
    const [file] = id.split("::");
    const retried = outcome === "retried";
    return {
      id,
      test: file,
      file,
      found: true,
      outcome: retried ? "passed" : outcome,
      seconds,
      retries: retried ? 1 : 0,
    };
  });
  return storeRecording(store, repositoryId, {
    commit,
    dirty,
    scope: "all",
    testFileCount: 0,
    fileChanges: changed.map((path) => ({ path, added: 1, deleted: 0 })),
    reports: [{ digest: randomUUID(), results, coverage: [] }],
  });
}
