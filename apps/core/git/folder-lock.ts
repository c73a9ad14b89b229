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
  // Losing a lock, as after a laptop's sleep, is no reason to end the process: git also locks what it writes.
  const tryLock = (name: string) =>
    lock(name, { realpath: false, stale: STALE_MS, onCompromised: () => {} }).catch((error) => {
      if (codeOf(error) !== "ELOCKED") throw error;
    });
  for (;;) {
    signal.throwIfAborted();
    // One at a time: of two that both find a stale lock, the slower would remove the other's new one.
    const leaveQueue = await tryLock(`${path}.next`);
    const release = leaveQueue && (await tryLock(path).finally(leaveQueue));
    if (release) return work().finally(() => release().catch(() => {}));
    await sleep(RETRY_MS);
  }
}
