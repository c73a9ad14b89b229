import { once } from "node:events";
import { afterEach, expect, test, vi } from "vitest";
import { createService } from "../../../test/support/store.ts";
import { createKey, revokeKey } from "../access/keys.ts";
import { callTool } from "../tools/catalogue.ts";
import { startBackground } from "./background.ts";
import { lostJobs } from "./job-records.ts";
import { Jobs } from "./jobs.ts";

const LOCAL = { kind: "local", cwd: "/", allowedPaths: [] };
const NEVER = new AbortController().signal;

/** Calls report progress, and then wait until `finish` or until they are aborted. */
async function setUp() {
  const service = await createService({ files: { "config/server.conf.json": '{ "jobAfterSeconds": 0.02 }' } });
  const store = await service.store();
  const calls = [];
  const newProcess = () =>
    new Jobs(service, (tool, args, call) => {
      call.progress("Parsing", 1, 2);
      return new Promise((resolve) => {
        calls.push({ tool, args, ...call, finish: resolve });
        once(call.signal, "abort").then(() => resolve({ status: "error", code: "cancelled" }));
      });
    });
  const newCaller = async () => {
    const { secret: _, ...key } = await createKey(store, { name: "ci", scopes: ["ci"] }, "test");
    return { kind: "remote", key, address: "10.0.0.1", baseUrl: "http://tia" };
  };
  const getJob = (job_id, caller, wait_seconds = 0) =>
    callTool("get_job", { job_id, wait_seconds }, { ...service, caller, signal: NEVER });
  async function kill(jobs) {
    jobs.abort();
    await jobs.idle();
    await store.db.job.updateMany({ data: { heartbeatAt: new Date(Date.now() - 60_000) } });
  }
  return { service, store, calls, newProcess, jobs: newProcess(), newCaller, caller: await newCaller(), getJob, kill };
}

afterEach(() => vi.useRealTimers());

test("a quick call is answered at once, and leaves no job", async () => {
  const { jobs, calls, caller, store } = await setUp();
  const result = jobs.call("quick", {}, { caller, signal: NEVER });
  calls[0].finish({ status: "ok" });

  expect(await result).toEqual({ status: "ok" });
  expect(await store.db.job.count()).toBe(0);
});

test("a long call goes on as a job after its client has left, and only its key gets the result", async () => {
  const { jobs, calls, caller, newCaller, getJob } = await setUp();
  const client = new AbortController();
  const heard = [];
  const running = await jobs.call("slow", {}, { caller, signal: client.signal, progress: (text) => heard.push(text) });
  client.abort();
  calls[0].progress("Ranking");

  expect(running).toMatchObject({ status: "running", progress: "Parsing (1/2)" });
  expect([heard, calls[0].signal.aborted]).toEqual([["Parsing (1/2)"], false]);
  expect(await getJob(running.job_id, caller)).toMatchObject({ status: "running", progress: "Parsing (1/2)" });
  const waiting = getJob(running.job_id, caller, 30);
  calls[0].finish({ status: "error", code: "unknown_ref", message: "No such ref." });
  expect(await waiting).toEqual({ status: "error", code: "unknown_ref", message: "No such ref." });
  for (const other of [await newCaller(), LOCAL])
    expect((await getJob(running.job_id, other)).code).toBe("unknown_job");
});

test("a call ends when its client leaves", async () => {
  const { jobs, caller, store } = await setUp();
  const client = new AbortController();
  const result = jobs.call("slow", {}, { caller, signal: client.signal });
  client.abort();

  expect((await result).code).toBe("cancelled");
  expect(await store.db.job.count()).toBe(0);
});

test("one other process takes over a lost job", async () => {
  const { jobs, calls, caller, store, newProcess, getJob, kill } = await setUp();
  const { job_id } = await jobs.call("slow", { name: "orders" }, { caller, signal: NEVER });
  expect(await lostJobs(store)).toEqual([]);
  await kill(jobs);

  expect(await lostJobs(store)).toEqual([{ id: job_id, attempt: 1 }]);
  await Promise.all([newProcess().resume(job_id, 1), newProcess().resume(job_id, 1)]);
  expect(calls).toMatchObject([{}, { tool: "slow", args: { name: "orders" }, caller }]);
  calls[1].finish({ status: "ok", tests: ["a"] });
  expect(await getJob(job_id, caller, 30)).toEqual({ status: "ok", tests: ["a"] });
});

test("a job is given up after three deaths, or one if it is local", async () => {
  const { jobs, caller, store, newProcess, getJob, kill } = await setUp();
  const remote = await jobs.call("slow", {}, { caller, signal: NEVER });
  const local = await jobs.call("slow", {}, { caller: LOCAL, signal: NEVER });
  await kill(jobs);
  expect((await getJob(local.job_id, LOCAL)).code).toBe("job_lost");

  for (const attempt of [1, 2]) {
    expect((await getJob(remote.job_id, caller)).status).toBe("running");
    const next = newProcess();
    await next.resume(remote.job_id, attempt);
    await kill(next);
  }
  expect([(await getJob(remote.job_id, caller)).code, await lostJobs(store)]).toEqual(["job_lost", []]);
});

test("a revoked key's job is not made again", async () => {
  const { jobs, calls, caller, store, newProcess, kill } = await setUp();
  const { job_id } = await jobs.call("slow", {}, { caller, signal: NEVER });
  await kill(jobs);
  await revokeKey(store, caller.key.id, "test");
  await newProcess().resume(job_id, 1);

  expect(calls).toHaveLength(1);
});

test("schedules run on time in UTC, follow edits, and outlive one that fails or hangs", async () => {
  const service = await createService({ env: { TIA_DATABASE_URL: undefined } });
  await service.store();
  vi.useFakeTimers({ now: new Date("2026-01-01T11:58:30Z"), toFake: ["Date", "setInterval", "clearInterval"] });
  const runs = [];
  const schedule = (name, cron, work = () => {}) => ({
    name,
    cron,
    async run(_, signal) {
      runs.push(`${name} ${new Date().toISOString().slice(11, 16)}`);
      await work(signal);
    },
  });
  let schedules = [
    schedule("fails", "* * * * *", () => Promise.reject(new Error("No remote"))),
    schedule("hangs", "* * * * *", (signal) => once(signal, "abort")),
    schedule("noon", "0 12 * * *"),
  ];
  const stop = await startBackground(service, { resume() {} }, () => schedules);
  await vi.advanceTimersByTimeAsync(120_000);
  schedules = [schedule("added", "* * * * *")];
  await vi.advanceTimersByTimeAsync(60_000);
  await stop();

  expect(runs).toEqual(["fails 11:59", "hangs 11:59", "fails 12:00", "noon 12:00", "added 12:01"]);
  expect(service.logs.join()).toContain('The schedule \\"fails\\" failed: No remote');
});
