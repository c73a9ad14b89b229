import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { allSchedules } from "../apps/server/schedules.ts";
import { monitoring, serveRepository } from "./support/git-server.ts";
import { recordRun } from "./support/recorded-runs.ts";
import { writeFiles } from "./support/repository.ts";
import { createService } from "./support/store.ts";

const DAY_MS = 86_400_000;

async function runSchedules(service) {
  for (const { run } of allSchedules(service)) await run(service, new AbortController().signal);
}

test("old runs are kept until retentionDays is set", async () => {
  const service = await createService();
  const store = await service.store();
  for (const days of [1, 29, 31]) {
    const commitSha = String(days).padStart(40, "0");
    await recordRun(store, "shop", commitSha, { "a.test.ts::works": "passed" });
    await store.db.testRun.updateMany({
      where: { commitSha },
      data: { startedAt: new Date(Date.now() - days * DAY_MS) },
    });
  }
  const ages = async () => (await store.db.testRun.findMany({ orderBy: { id: "asc" } })).map((run) => +run.commitSha);

  await runSchedules(service);
  expect(await ages()).toEqual([1, 29, 31]);
  writeFiles(service.settings.configDir, { "config/server.conf.json": '{ "retentionDays": 30 }' });
  await runSchedules(service);
  expect(await ages()).toEqual([1, 29]);
});

test("a monitored repository's schedule is among the server's", async () => {
  const remote = await serveRepository({ "a.js": "" });
  await runSchedules(await createService(monitoring({ ...remote.monitor, schedule: "0 * * * *" })));
  expect(remote.server.requests.join()).toContain("git-upload-pack");
});

test("a mirror is deleted once its monitor is gone and nothing has fetched it for a week", async () => {
  const { monitor } = await serveRepository({ "a.js": "" });
  const named = (name) => ({ ...monitor, name, schedule: "0 * * * *" });
  const service = await createService(monitoring(named("shop")));
  const folder = join(service.settings.home, "mirrors");
  const age = (name, days) => utimesSync(join(folder, name), new Date(), new Date(Date.now() - days * DAY_MS));
  await runSchedules(service);
  const [mirror] = readdirSync(folder);
  const afterCleanUp = async (days, ...monitors) => {
    writeFiles(service.settings.configDir, monitoring(...monitors).files);
    age(mirror, days);
    await runSchedules(service);
    return readdirSync(folder);
  };

  expect(await afterCleanUp(8, monitor)).toEqual([mirror]);
  expect(await afterCleanUp(6)).toEqual([mirror]);
  expect(await afterCleanUp(8)).toEqual([]);
});
