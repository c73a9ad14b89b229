import type { Service } from "../access/context.ts";
import type { Monitor } from "../config/monitors.ts";
import { TiaError } from "../errors.ts";
import type { WatermarkSnapshot } from "../store/generated/sqlite/client.ts";
import type { Store } from "../store/store.ts";
import { monitorKey } from "./monitors.ts";
import type { Source } from "./source.ts";

export interface Watermark {
  /** Where analysis starts. */
  base: string;
  /** The newest commit that a check has reported. */
  seen: string;
}

export async function readWatermark(service: Service, monitor: Monitor) {
  const { db } = await service.store();
  return db.watermark.findUnique({ where: { monitor: monitorKey(monitor) } });
}

export const lostBase = ({ name }: Monitor, base: string): TiaError =>
  new TiaError(
    "unknown_base",
    `The watermark of ${name} is at ${base}, which the repository no longer has. Call repo_monitor with action "reset".`,
  );

/** Where the analysis of a monitored repository starts. */
export async function watermarkBase(service: Service, monitor: Monitor, source: Source): Promise<string> {
  const watermark = await readWatermark(service, monitor);
  if (!watermark) {
    throw new TiaError(
      "no_watermark",
      `${monitor.name} has not been checked yet. Call repo_monitor with action "check" or "reset", or give "from".`,
    );
  }
  if (await source.find(watermark.base)) return watermark.base;
  throw lostBase(monitor, watermark.base);
}

/** Call it in a transaction that holds the lock `monitorKey(monitor)`. */
export async function moveWatermark({ db }: Store, monitor: Monitor, { base, seen }: Watermark): Promise<void> {
  const key = monitorKey(monitor);
  await db.watermark.upsert({
    where: { monitor: key },
    create: { monitor: key, base, seen, version: 1 },
    update: { base, seen, version: { increment: 1 } },
  });
}

/** A watermark as it was before a reset. */
export const describeSnapshot = ({ id, label, actor, savedAt, base, seen }: WatermarkSnapshot) => ({
  id,
  label,
  saved_by: actor,
  saved_at: savedAt.toISOString(),
  watermark: { base, seen },
});
