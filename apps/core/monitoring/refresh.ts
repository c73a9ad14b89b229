import type { Service } from "../access/context.ts";
import type { Monitor } from "../config/monitors.ts";
import type { Schedule } from "../jobs/background.ts";
import { recorded } from "./events.ts";
import { readMonitors } from "./monitors.ts";
import { withSource } from "./source.ts";
import { readWatermark } from "./watermarks.ts";

/** Fetches and indexes, so that the next analysis is warm. It leaves the watermark to a caller's check. */
export function refresh(service: Service, monitor: Monitor, signal: AbortSignal): Promise<void> {
  const task = { ...service, signal, progress() {} };
  return recorded(task, monitor, "fetch", () =>
    withSource(task, monitor, async (source) => {
      const head = await source.head();
      const watermark = await readWatermark(service, monitor);
      const base = (watermark && (await source.find(watermark.base))) ?? head;
      const { warmIndex } = await import("../selection/select.ts");
      const { home, limits } = service.settings;
      await warmIndex({ directory: source.directory, env: source.env, base, head }, { home, limits, signal });
    }),
  );
}

export const monitorSchedules = (service: Service): Schedule[] =>
  readMonitors(service).repositories.flatMap((monitor) =>
    monitor.schedule
      ? {
          name: `fetch ${monitor.name}`,
          cron: monitor.schedule,
          run: (service, signal) => refresh(service, monitor, signal),
        }
      : [],
  );
