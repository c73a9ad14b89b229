// A server under load: `npx tsx bench/load.ts REPOSITORY [ROUNDS]`, after `npm run build`.
// It times /health during a cold index, then shows what rounds of mixed calls from 50 clients leave behind.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { installedFile } from "../apps/core/installation.ts";
import { checkOut, scratchFolder } from "./corpus.ts";

const CLIENTS = 50;
const CALLS_PER_CLIENT = 10;
const HEALTH_GAP_MS = 10;

const [source, rounds = "8"] = process.argv.slice(2);
if (!source) throw new Error("Give a git repository: npx tsx bench/load.ts REPOSITORY [ROUNDS]");

const checkout = checkOut(source);
const git = (...args: string[]) => execFileSync("git", args, { cwd: checkout, encoding: "utf8" }).trim();
git("checkout", "--quiet", "-B", "load");
const edited = git("ls-files", "*.ts", "*.js", "*.py", "*.go", "*.java", "*.kt").split("\n");
const base = git("rev-parse", "HEAD");

/** Empties one more source file. */
function commitChange(round: number): void {
  writeFileSync(join(checkout, edited[Math.floor(edited.length / 2) + round] ?? "new.js"), "");
  git("add", "--all");
  git(
    "-c",
    "user.name=Bench",
    "-c",
    "user.email=bench@example.com",
    "commit",
    "--quiet",
    "--allow-empty",
    "-m",
    "Edit",
  );
}

const folder = scratchFolder();
const temporary = scratchFolder();
mkdirSync(join(folder, "config"));
writeFileSync(join(folder, "config/server.conf.json"), JSON.stringify({ limits: { requestsPerMinute: 1e9 } }));
const repositories = [{ name: "corpus", branch: "load", platform: "local", localPath: checkout }];
writeFileSync(join(folder, "monitors.conf.json"), JSON.stringify({ repositories }));

const env = { ...process.env, TIA_HOME: join(folder, "home"), TIA_CONFIG_DIR: folder, TMPDIR: temporary };
const tia = installedFile("dist/tia.js");
const key = execFileSync(process.execPath, [tia, "keys", "create"], { env, stdio: "pipe" }).toString().trim();
const server = spawn(process.execPath, [tia, "serve", "--port", "0"], { env, stdio: ["ignore", "pipe", "inherit"] });
process.on("exit", () => server.kill());
const { url } = JSON.parse(String(await once(createInterface(server.stdout), "line")));

const headers = { "X-API-Key": key, "Content-Type": "application/json", Accept: "application/json, text/event-stream" };
const get = async (path: string) => (await fetch(url + path, { headers })).text();

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const percentile = (times: number[], share: number) =>
  Math.round(times.toSorted((a, b) => a - b)[Math.floor((times.length - 1) * share)] ?? 0);

const CALLS = [
  ...["get_affected_tests", "impact_analysis", "test_recommendation", "risk_assessment"].map((name) => ({
    name,
    arguments: { name: "corpus", from: base },
  })),
  ...["status", "check"].map((action) => ({ name: "repo_monitor", arguments: { name: "corpus", action } })),
];

/** One round, with /health asked all the while. */
async function runRound() {
  const [calls, health]: [number[], number[]] = [[], []];
  let errors = 0;
  async function client(_: unknown, first: number): Promise<void> {
    for (let index = first; index < first + CALLS_PER_CLIENT; index++) {
      const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: CALLS[index % CALLS.length] });
      const call = async () => {
        const answer = await (await fetch(`${url}/mcp`, { method: "POST", headers, body })).text();
        if (!answer.includes('"isError":false') && errors++ === 0) console.error(answer);
      };
      calls.push(await timed(call));
    }
  }
  let done = false;
  const clients = Promise.all(Array.from({ length: CLIENTS }, client)).finally(() => {
    done = true;
  });
  for (; !done; await sleep(HEALTH_GAP_MS)) health.push(await timed(() => get("/health")));
  await clients;
  return {
    errors,
    "call p50 ms": percentile(calls, 0.5),
    "health p50 ms": percentile(health, 0.5),
    "health p99 ms": percentile(health, 0.99),
  };
}

const rows: Record<string, object> = {};
let cpuBefore = 0;
for (let round = 0; round < Number(rounds); round++) {
  commitChange(round);
  const times = await runRound();
  const metrics = await get("/metrics");
  const metric = (name: string) => Number(metrics.split(`\n${name} `)[1]?.split("\n", 1)[0] ?? 0);
  const cpu = metric("process_cpu_seconds_total");
  rows[round === 0 ? "cold" : `warm ${round}`] = {
    ...times,
    "CPU ms/call": Math.round(((cpu - cpuBefore) * 1000) / (CLIENTS * CALLS_PER_CLIENT)),
    "RSS MB": Math.round(metric("process_resident_memory_bytes") / 2 ** 20),
    descriptors: metric("process_open_fds"),
    children: metric('nodejs_active_resources{type="ProcessWrap"}'),
    "temporary files": readdirSync(temporary).length,
  };
  cpuBefore = cpu;
}
console.table(rows);
server.kill();
