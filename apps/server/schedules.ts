import { deleteExpiredUploads } from "../core/access/uploads.ts";
import type { Schedule } from "../core/jobs/background.ts";
import type { Service } from "../core/tools/tool.ts";

const cleanUp: Schedule = {
  name: "clean up",
  cron: "*/10 * * * *",
  async run({ store }) {
    await deleteExpiredUploads(await store());
  },
};

/** All that a server does unasked. */
export const allSchedules = (_service: Service): Schedule[] => [cleanUp];
