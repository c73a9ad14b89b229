import { z } from "zod";
import type { Caller } from "../access/caller.ts";
import type { Origin } from "../access/context.ts";
import { TiaError } from "../errors.ts";
import { storableText } from "../store/bulk.ts";
import type { Store } from "../store/store.ts";

export const HEARTBEAT_MS = 3000;
/** Several missed heartbeats: a busy process is not taken for a dead one. */
const LOST_AFTER_MS = 20_000;
/** A call that kills its process must not kill the replicas in turn for ever. */
const MOST_ATTEMPTS = 3;
const KEPT_MS = 24 * 3_600_000;

/** What another process needs to make the call again. Its key comes from the job's row. */
export const jobRequest = z.object({
  at: z.coerce.date(),
  tool: z.string(),
  args: z.unknown().optional(),
  caller: z.object({ address: z.string(), baseUrl: z.string(), clientName: z.string().optional() }),
});

const keyIdOf = (caller: Caller) => (caller.kind === "remote" && caller.key?.id) || null;

export const runningResult = (id: string, progress: string | null) => ({
  status: "running" as const,
  job_id: id,
  ...(progress && { progress }),
  message: "Still working. Call get_job with this job_id for the result.",
});

interface NewJob extends Pick<Origin, "id" | "at"> {
  tool: string;
  args: unknown;
  caller: Caller;
  progress: string | null;
}

export async function createJob({ db }: Store, { id, progress, ...request }: NewJob): Promise<void> {
  await db.job.deleteMany({ where: { heartbeatAt: { lt: new Date(Date.now() - KEPT_MS) } } });
  const keyId = keyIdOf(request.caller);
  await db.job.create({
    data: { id, keyId, request: JSON.stringify(request), progress, attempt: 1, heartbeatAt: new Date() },
  });
}

/** Remote jobs whose process has died. A local job belongs to its client's process, and ends with it. */
const lost = () => ({
  result: null,
  keyId: { not: null },
  attempt: { lt: MOST_ATTEMPTS },
  heartbeatAt: { lt: new Date(Date.now() - LOST_AFTER_MS) },
});

export const lostJobs = ({ db }: Store) => db.job.findMany({ select: { id: true, attempt: true }, where: lost() });

/** Begins the next attempt, unless the job has come back to life or another process has been first. */
export async function claimJob({ db }: Store, id: string, attempt: number) {
  const [job] = await db.job.updateManyAndReturn({
    where: { id, attempt, AND: lost() },
    data: { attempt: attempt + 1, heartbeatAt: new Date() },
  });
  return job;
}

/** The result of one of the caller's own jobs, or else its progress. */
export async function jobResult({ db }: Store, id: string, caller: Caller): Promise<Record<string, unknown>> {
  const job = await db.job.findFirst({ where: { id: storableText(id), keyId: keyIdOf(caller) } });
  if (!job)
    throw new TiaError("unknown_job", "You have no job with that id. Jobs are kept for a day; repeat the call.");
  if (job.result !== null) return z.looseObject({}).parse(JSON.parse(job.result));
  const resumable = job.keyId !== null && job.attempt < MOST_ATTEMPTS;
  if (!resumable && Date.now() - job.heartbeatAt.getTime() > LOST_AFTER_MS) {
    throw new TiaError("job_lost", "The process that ran this job has ended. Repeat the call.");
  }
  return runningResult(id, job.progress);
}
