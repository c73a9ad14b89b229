import { deleteExpiredUploads } from "../core/access/uploads.ts";
import { pruneHistory } from "../core/history/prune.ts";
import type { Schedule } from "../core/jobs/background.ts";
import { monitorSchedules } from "../core/monitoring/refresh.ts";
import { removeOldMirrors } from "../core/monitoring/source.ts";
import type { Service } from "../core/tools/tool.ts";

const DAY_MS = 86_400_000;

const cleanUp: Schedule = {
  name: "clean up",
  cron: "*/10 * * * *",
  async run(service) {
    const { store, settings, log } = service;
    await deleteExpiredUploads(await store());
    await removeOldMirrors(service);
    const { retentionDays } = settings.server();
    if (retentionDays === undefined) return;
    const runs = await pruneHistory(await store(), new Date(Date.now() - retentionDays * DAY_MS));
    if (runs > 0) log.info({ runs, retentionDays }, "Deleted old test runs");
  },
};

/** All that a server does unasked. */
export const allSchedules = (service: Service): Schedule[] => [cleanUp, ...monitorSchedules(service)];
