import { expect, test, vi } from "vitest";
import { startServer } from "../apps/server/server.ts";
import { tia } from "./support/cli.ts";
import { monitoring, serveRepository } from "./support/git-server.ts";
import { send } from "./support/http.ts";
import { startRelay } from "./support/relay.ts";
import { connectOverHttp, startTestServer } from "./support/server.ts";
import { startServerProcess } from "./support/server-process.ts";
import { atEnd } from "./support/store.ts";

const CHECK = { action: "check", name: "shop" };
const remote = await serveRepository({ "a.js": "" });
const head = remote.git("rev-parse", "HEAD");
const CHECKED = { status: "ok", watermark: { base: head, seen: head } };
const until = (condition) => vi.waitUntil(condition, 30_000);

/** A server whose one repository does not answer until `release` is called. */
async function withSlowRemote(config = {}) {
  const relay = await startRelay(remote.url);
  const { files, env } = monitoring({ ...remote.monitor, url: relay.url });
  const server = await startTestServer({ files: { ...files, "config/server.conf.json": JSON.stringify(config) }, env });
  return { ...server, relay, release: relay.hold() };
}

test("a slow first mirror sends progress, answers with a job, and get_job has its result", async () => {
  const { call, release, url, key, service } = await withSlowRemote({ jobAfterSeconds: 0.5 });
  const heard = [];
  const running = await call("repo_monitor", CHECK, { onprogress: ({ message }) => heard.push(message) });
  expect([running.status, heard]).toEqual(["running", ["Fetching shop"]]);

  const { job_id } = running;
  const asked = await send(`${url}/api/tools/get_job`, { key, body: { job_id, wait_seconds: 0 } });
  expect(asked).toMatchObject({ status: 202, json: { status: "running", job_id, progress: "Fetching shop" } });
  const fromCli = tia(["call", "repo_monitor", JSON.stringify(CHECK)], { env: { TIA_URL: url, TIA_API_KEY: key } });
  await until(async () => (await (await service.store()).db.job.count()) === 2);
  release();
  expect(await call("get_job", { job_id, wait_seconds: 30 })).toMatchObject(CHECKED);
  expect(JSON.parse((await fromCli).stdout)).toMatchObject(CHECKED);
});

test.each([
  ["/mcp", { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "repo_monitor", arguments: CHECK } }],
  ["/api/tools/repo_monitor", CHECK],
])("when a client of %s leaves, its git process ends, and the next call works", async (path, body) => {
  const { url, key, relay, release, call, service } = await withSlowRemote();
  const client = new AbortController();
  const answer = send(url + path, { key, body, signal: client.signal });
  await until(() => relay.open === 1);
  client.abort();

  await expect(answer).rejects.toThrow("aborted");
  await until(() => relay.open === 0 && service.logs.some((line) => line.includes('"code":"cancelled"')));
  release();
  expect(await call("repo_monitor", CHECK)).toMatchObject(CHECKED);
});

test("SIGTERM lets a call finish, takes no new one, and exits with 0", async () => {
  const { key, relay, release, service } = await withSlowRemote();
  const { url, child, exited, logs } = await startServerProcess(service.env);
  const answer = (await connectOverHttp(url, { key })).call("repo_monitor", CHECK);
  await until(() => relay.open === 1);
  child.kill("SIGTERM");
  await until(() => logs.some((line) => line.includes("Stopping")));

  await until(() => send(`${url}/health`).then(({ status }) => status === 503, Boolean));
  release();
  expect(await answer).toMatchObject(CHECKED);
  expect(await exited).toBe(0);
});

test("a job that a stop cuts short is finished after the next start", async () => {
  const { call, close, release, service, key } = await withSlowRemote({ jobAfterSeconds: 0.1 });
  const { job_id } = await call("repo_monitor", CHECK);
  await close(0);
  release();
  await (await service.store()).db.job.updateMany({ data: { heartbeatAt: new Date(Date.now() - 60_000) } });

  const next = await startServer(service);
  atEnd(next.close);
  const client = await connectOverHttp(next.url, { key });
  expect(await client.call("get_job", { job_id, wait_seconds: 30 })).toMatchObject(CHECKED);
});

test("a job that dies before its result is stored gives the same commits again, and does not reset twice", async () => {
  const shop = await serveRepository({ "a.js": "" });
  const relay = await startRelay(shop.url);
  const { files, env } = monitoring({ ...shop.monitor, url: relay.url });
  const config = { "config/server.conf.json": '{ "jobAfterSeconds": 0.01 }' };
  const { call, service } = await startTestServer({ files: { ...files, ...config }, env });
  const { db } = await service.store();
  const resultOf = ({ job_id }) => call("get_job", { job_id, wait_seconds: 30 });
  async function asJob(args) {
    const release = relay.hold();
    const job = await call("repo_monitor", args);
    release();
    return { ...job, first: await resultOf(job) };
  }
  await asJob(CHECK);
  const reported = shop.commit();
  const jobs = [await asJob(CHECK), await asJob({ action: "reset", name: "shop", label: "Sprint 1" })];
  const later = shop.commit();
  const where = { id: { in: jobs.map(({ job_id }) => job_id) } };
  await db.job.updateMany({ where, data: { result: null, heartbeatAt: new Date(Date.now() - 60_000) } });

  expect((await resultOf(jobs[0])).new_commits).toMatchObject([{ sha: reported }]);
  expect(await resultOf(jobs[1])).toEqual(jobs[1].first);
  expect((await asJob(CHECK)).first.new_commits).toMatchObject([{ sha: later }]);
});

test("tia serve does not start on a bad monitors.conf.json, and else runs until SIGTERM", async () => {
  const bad = await startTestServer({ files: { "monitors.conf.json": "{" } }).catch((error) => error);
  expect(bad.message).toContain("monitors.conf.json, line 1");

  const { service } = await startTestServer();
  const serving = tia(["serve"], { env: service.env });
  process.emit("SIGTERM");
  expect(await serving).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("TIA is listening on http://") });
});
