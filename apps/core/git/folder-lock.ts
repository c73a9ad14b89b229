import { setTimeout as sleep } from "node:timers/promises";
import { codeOf } from "../errors.ts";

/** A holder renews its lock twice in this time, so one that is older belongs to a process that was killed. */
const STALE_MS = 10_000;
const RETRY_MS = 40;

/** Runs `work` while no other call, in this process or another, holds the lock on `path`. */
export async function withLock<Result>(
  path: string,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  const { lock } = await import("proper-lockfile");
  for (;;) {
    signal.throwIfAborted();
    // Losing the lock, as after a laptop's sleep, is no reason to end the process: git also locks what it writes.
    const release = await lock(path, { realpath: false, stale: STALE_MS, onCompromised: () => {} }).catch((error) => {
      if (codeOf(error) !== "ELOCKED") throw error;
    });
    if (release) return work().finally(() => release().catch(() => {}));
    await sleep(RETRY_MS);
  }
}
