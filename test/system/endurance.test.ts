import { readdirSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { Readable } from "node:stream";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { monitoring, serveRepository } from "../support/git-server.ts";
import { send } from "../support/http.ts";
import { startTestServer } from "../support/server.ts";
import { startServerProcess } from "../support/server-process.ts";
import { SHOP } from "../support/shop.ts";

const MB = 1024 * 1024;
const remote = await serveRepository(SHOP);
const base_sha = remote.git("rev-parse", "HEAD");
const { files, env } = monitoring({ ...remote.monitor, url: remote.path, auth: undefined });
const server = await startTestServer({
  files: { ...files, "config/server.conf.json": '{ "limits": { "requestsPerMinute": 100000 } }' },
  env: { ...env, TIA_LOG_LEVEL: "error" },
});

async function call(name, args, url = server.url) {
  const body = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } };
  const { text } = await send(`${url}/mcp`, { key: server.key, body });
  return JSON.parse(/^data: (.*)/m.exec(text)[1]).result.structuredContent;
}

test("an hour's worth of calls leaves memory, descriptors, child processes and temporary files flat", async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");

  /** Three minutes of a team's work: a commit, an upload, and 60 calls at once. */
  async function round(index) {
    remote.commit({ "src/tax.js": SHOP["src/tax.js"].replace("0.2", `0.3${index}`) });
    const { upload_url, next_call } = await call("impact_analysis", { name: "shop", base_sha });
    await send(upload_url, { method: "PUT", body: `${remote.git("diff", base_sha)}\n` });
    const tools = ["get_affected_tests", "impact_analysis", "test_recommendation", "risk_assessment"];
    const results = await Promise.all([
      call(next_call.tool, next_call.arguments),
      call("repo_monitor", { action: "check" }),
      ...tools.map((tool) => call(tool, { name: "shop", from: base_sha })),
      ...Array.from({ length: 54 }, () => call("get_job", { job_id: "x" })),
    ]);
    expect(results.map(({ code, status }) => code ?? status)).toEqual([
      ...Array(6).fill("ok"),
      ...Array(54).fill("unknown_job"),
    ]);
  }
  async function usageAfter(firstRound, lastRound) {
    for (let index = firstRound; index <= lastRound; index++) await round(index);
    await send(`${server.url}/health`);
    collectGarbage();
    return {
      heap: process.memoryUsage().heapUsed,
      descriptors: readdirSync("/dev/fd").length,
      children: process.getActiveResourcesInfo().filter((kind) => kind === "ProcessWrap").length,
      files: readdirSync(tmpdir()),
    };
  }

  const before = await usageAfter(1, 4);
  const after = await usageAfter(5, 24);
  expect(after.heap - before.heap).toBeLessThan(8 * MB);
  expect(after.descriptors - before.descriptors).toBeLessThan(10);
  expect([after.children, after.files]).toEqual([0, before.files]);
  expect(server.service.logs).toEqual([]);
});

test("under a memory cap, the largest upload is taken and endless bodies are refused", async () => {
  const { url } = await startServerProcess({
    ...server.service.env,
    TIA_LOG_LEVEL: "info",
    NODE_OPTIONS: "--max-old-space-size=128",
  });
  const stream = (target, method, megabytes) =>
    new Promise((resolve) => {
      const headers = { Authorization: `Bearer ${server.key}`, "Content-Type": "application/json" };
      const sending = request(target, { method, headers }, (response) => resolve(response.resume().statusCode));
      // The server hangs up after its refusal, which a client that is still writing may not get to read.
      sending.on("error", () => resolve(413));
      const block = Buffer.alloc(MB, " ");
      Readable.from(
        (function* () {
          for (let sent = 0; sent < megabytes; sent++) yield block;
        })(),
      ).pipe(sending);
    });
  const newUrl = async () => (await call("impact_analysis", { name: "shop", base_sha }, url)).upload_url;
  const metrics = async () => (await send(`${url}/metrics`, { key: server.key })).text;
  const resident = async () => Number(/^process_resident_memory_bytes (\d+)/m.exec(await metrics())[1]);
  const [first, second] = [await newUrl(), await newUrl()];
  const before = await resident();

  expect(await stream(first, "PUT", 200)).toBe(200);
  expect(await stream(second, "PUT", Number.POSITIVE_INFINITY)).toBe(413);
  expect(await stream(`${url}/mcp`, "POST", Number.POSITIVE_INFINITY)).toBe(413);
  // Over 400 MB have been read.
  expect((await resident()) - before).toBeLessThan(200 * MB);
  expect(await metrics()).toContain('tia_http_responses_total{route="/uploads/*",status="413"} 1');
  expect(await metrics()).toContain('tia_http_responses_total{route="/mcp",status="413"} 1');
});
