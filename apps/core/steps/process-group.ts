import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

/** Time for a runner to stop the browsers and servers that it started in groups of their own. */
const GRACE_MS = 2000;
/** Shorter, because an exiting process cannot learn that its child has ended, and so always waits this long. */
const EXIT_GRACE_MS = 400;
const POLL_MS = 25;

/** Windows has no process groups, and ends a tree of processes instead. */
export const HAS_GROUPS = process.platform !== "win32";

/** Whether the group is still there. */
function signalGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
  if (!HAS_GROUPS) {
    spawnSync("taskkill", ["/pid", String(leader), "/t", "/f"]);
    return false;
  }
  try {
    return process.kill(-leader, signal);
  } catch {
    return false;
  }
}

export async function endGroup(leader: number): Promise<void> {
  let alive = signalGroup(leader, "SIGTERM");
  for (let waited = 0; alive && waited < GRACE_MS; waited += POLL_MS) {
    await sleep(POLL_MS);
    alive = signalGroup(leader, 0);
  }
  if (alive) signalGroup(leader, "SIGKILL");
}

/** For exit handlers, which cannot await. */
export function endGroupNow(leader: number): void {
  if (!signalGroup(leader, "SIGTERM")) return;
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, EXIT_GRACE_MS);
  signalGroup(leader, "SIGKILL");
}
