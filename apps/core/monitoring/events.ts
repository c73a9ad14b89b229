import type { Monitor } from "../config/monitors.ts";
import { codeOf, messageOf } from "../errors.ts";
import { storableText } from "../store/bulk.ts";
import { monitorKey } from "./monitors.ts";
import type { Task } from "./source.ts";

/** Runs `work`, and keeps how it ended for `status`. */
export async function recorded<Result>(
  task: Task,
  monitor: Monitor,
  kind: "check" | "fetch",
  work: () => Promise<Result>,
): Promise<Result> {
  const key = { monitor: monitorKey(monitor), kind };
  async function save(outcome: string, message = "") {
    const event = { at: new Date(), outcome, message: storableText(message) };
    try {
      const { db } = await task.store();
      await db.monitorEvent.upsert({ where: { monitor_kind: key }, create: { ...key, ...event }, update: event });
    } catch (error) {
      // The caller must still get a check's commits, which no later check reports.
      task.log.warn(`The outcome of a ${kind} of ${monitor.name} was not stored: ${messageOf(error)}`);
    }
  }
  try {
    const result = await work();
    await save("ok");
    return result;
  } catch (error) {
    if (!task.signal.aborted) await save(codeOf(error) ?? "internal_error", messageOf(error));
    throw error;
  }
}
