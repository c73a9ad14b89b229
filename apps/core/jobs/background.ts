import { Cron } from "croner";
import type { Service } from "../access/context.ts";
import { messageOf } from "../errors.ts";
import { HEARTBEAT_MS, lostJobs } from "./job-records.ts";
import type { Jobs } from "./jobs.ts";
import { openQueue, type Task } from "./queue.ts";

export interface Schedule {
  name: string;
  /** In UTC, so that replicas agree. */
  cron: string;
  run(service: Service, signal: AbortSignal): Promise<unknown>;
}

/** A process that was asleep or busy for longer does not make up for the ticks that it missed. */
const LONGEST_CATCH_UP_MS = 5 * 60_000;

/** Runs schedules, which are read again at each tick, and resumes lost jobs. The result stops it. */
export async function startBackground(
  service: Service,
  jobs: Pick<Jobs<unknown>, "resume">,
  schedules: () => Schedule[],
): Promise<() => Promise<void>> {
  const stopping = new AbortController();
  const running = new Map<string, Promise<unknown>>();

  /** Work that is still going from last time is not started again. */
  function start(name: string, work: () => Promise<unknown> | undefined): void {
    if (running.has(name) || stopping.signal.aborted) return;
    const ended = Promise.resolve()
      .then(work)
      .catch((error) => stopping.signal.aborted || service.log.warn(`${name} failed: ${messageOf(error)}`))
      .finally(() => running.delete(name));
    running.set(name, ended);
  }

  const queue = await openQueue(service, (task: Task) => {
    if (task.kind === "job") return start(`Resuming the job ${task.id}`, () => jobs.resume(task.id, task.attempt));
    const current = () => schedules().find(({ name }) => name === task.name);
    start(`The schedule "${task.name}"`, () => current()?.run(service, stopping.signal));
  });

  let checkedTo = Date.now();
  async function submitDue(): Promise<void> {
    const now = Date.now();
    const since = new Date(Math.max(checkedTo, now - LONGEST_CATCH_UP_MS));
    for (const { name, cron } of schedules()) {
      const at = new Cron(cron, { utcOffset: 0 }).nextRun(since)?.getTime();
      if (at !== undefined && at <= now) await queue.submit({ kind: "schedule", name, at });
    }
    checkedTo = now;
  }
  async function submitLost(): Promise<void> {
    for (const job of await lostJobs(await service.store())) await queue.submit({ kind: "job", ...job });
  }

  const timer = setInterval(() => {
    start("Reading the schedules", submitDue);
    start("Looking for lost jobs", submitLost);
  }, HEARTBEAT_MS);
  return async () => {
    clearInterval(timer);
    stopping.abort();
    await Promise.all([queue.close(), ...running.values()]);
  };
}
