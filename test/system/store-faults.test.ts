import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import { shippedMigrations } from "../../apps/core/store/migrations.ts";
import { tia } from "../support/cli.ts";
import { send } from "../support/http.ts";
import { startRelay } from "../support/relay.ts";
import { startTestServer } from "../support/server.ts";
import { startServerProcess } from "../support/server-process.ts";
import { createEnvironment, createPostgresDatabase, queryPostgres } from "../support/store.ts";

const init = (url) => send(`${url}/api/tools/tia_init`, { body: { agentType: "codex" } });
const keyNames = async (env) =>
  JSON.parse((await tia(["keys", "list", "--json"], { env })).stdout).map(({ name }) => name);

describe.each([
  {
    dialect: "sqlite",
    processes: 8,
    newDatabase: () => undefined,
    slowSql: "CREATE TABLE big AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n;",
    isUnderWay: (env) => statSync(join(env.TIA_HOME, "tia.db-wal"), { throwIfNoEntry: false })?.size > 5_000_000,
  },
  {
    dialect: "postgresql",
    processes: 3,
    newDatabase: createPostgresDatabase,
    slowSql: "SELECT pg_sleep(3);",
    async isUnderWay(env) {
      const sql = "SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep' AND datname = current_database()";
      return (await queryPostgres(sql, env.TIA_DATABASE_URL)).rowCount > 0;
    },
  },
])("on $dialect", ({ dialect, processes, newDatabase, slowSql, isUnderWay }) => {
  const newEnvironment = async (files) => createEnvironment({ files, env: { TIA_DATABASE_URL: await newDatabase() } });

  test("a process that is killed in a migration leaves the store as it was", async () => {
    const env = await newEnvironment();
    await tia(["keys", "create", "kept"], { env });
    const migrations = [...shippedMigrations(dialect), { name: "9999.sql", sql: `DELETE FROM api_keys; ${slowSql}` }];
    const args = ["--import", "tsx", "test/fixtures/migrate.ts", JSON.stringify(migrations)];
    const child = spawn(process.execPath, args, { env: { ...process.env, ...env }, stdio: "inherit" });
    await vi.waitUntil(() => isUnderWay(env), 60_000).finally(() => child.kill("SIGKILL"));
    await once(child, "exit");

    expect(await keyNames(env)).toEqual(["kept"]);
  });

  test(`${processes} servers start on one new store, and no read-then-write is lost, even when all are killed`, async () => {
    const env = await newEnvironment({ "config/server.conf.json": '{ "limits": { "newKeysPerHour": 100 } }' });
    const servers = await Promise.all(Array.from({ length: processes }, () => startServerProcess(env)));
    const answers = await Promise.all(Array.from({ length: 120 }, (_, index) => init(servers[index % processes].url)));
    for (const { child } of servers) child.kill("SIGKILL");

    const count = (status) => answers.filter((answer) => answer.status === status).length;
    expect([count(200), count(429)]).toEqual([100, 20]);
    expect(await keyNames(env)).toHaveLength(100);
  });
});

test("a server outlives its database's absence, says what is wrong, and goes on when it is back", async () => {
  const relay = await startRelay(await createPostgresDatabase());
  const { url, key, service } = await startTestServer({ env: { TIA_DATABASE_URL: relay.url } });
  const getJob = () => send(`${url}/api/tools/get_job`, { key, body: { job_id: "x" } });
  const halfDone = (await service.store()).transaction("test", async ({ db }) => {
    await db.apiKey.deleteMany();
    relay.cut();
    await db.apiKey.count();
  });
  await expect(halfDone).rejects.toThrow();

  for (const { status, json } of [await getJob(), await init(url), await send(`${url}/ready`)]) {
    expect([status, json.code]).toEqual([503, "database_unavailable"]);
  }
  expect((await send(`${url}/health`)).status).toBe(200);
  const started = await tia(["serve"], { env: service.env });
  expect([started.exitCode, started.stderr]).toEqual([2, expect.stringContaining("The database does not answer")]);

  const release = relay.hold();
  await relay.restore();
  expect((await send(`${url}/ready`)).status).toBe(503);
  release();
  expect([(await send(`${url}/ready`)).status, (await getJob()).json.code]).toEqual([200, "unknown_job"]);
});
