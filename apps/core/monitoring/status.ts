import type { Monitor } from "../config/monitors.ts";
import { TiaError } from "../errors.ts";
import { describeCommit, readCommits } from "./commits.ts";
import { monitorKey } from "./monitors.ts";
import { type Task, withSource } from "./source.ts";
import { describeSnapshot, readWatermark, watermarkBase } from "./watermarks.ts";

/** What is stored about a monitor. It asks no remote. */
export async function storedStatus(task: Task, monitor: Monitor) {
  const { db } = await task.store();
  const where = { monitor: monitorKey(monitor) };
  const watermark = await readWatermark(task, monitor);
  const events = await db.monitorEvent.findMany({ where });
  const last = (kind: string) => {
    const event = events.find((event) => event.kind === kind);
    return event ? { at: event.at.toISOString(), outcome: event.outcome, message: event.message || undefined } : null;
  };
  const { module, platform, branch } = monitor;
  return {
    module,
    platform,
    branch,
    watermark: watermark && { base: watermark.base, seen: watermark.seen },
    last_check: last("check"),
    last_fetch: last("fetch"),
    snapshots: (await db.watermarkSnapshot.findMany({ where, orderBy: { id: "desc" } })).map(describeSnapshot),
  };
}

/** A remote that is down is when the stored part matters most, so its error comes beside that part. */
export async function status(task: Task, monitor: Monitor) {
  const stored = await storedStatus(task, monitor);
  try {
    return await withSource(task, monitor, async (source) => {
      const head = await source.head();
      const range = stored.watermark ? [head, `^${await watermarkBase(task, monitor, source)}`] : [];
      return { ...stored, head, commits: (await readCommits(source, range)).map(describeCommit) };
    });
  } catch (error) {
    if (!(error instanceof TiaError)) throw error;
    return { ...stored, error: { code: error.code, message: error.message } };
  }
}
