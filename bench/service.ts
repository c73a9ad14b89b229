import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { z } from "zod";
import { checkOut, scratchFolder, withEdit } from "./corpus.ts";
import type { Edit } from "./edits.ts";
import { medianOver, percentile, runProgram, TIA, timed } from "./measure.ts";

const CLIENTS = 50;
const KEYS = 5;
const CALLS_EACH = 10;
const answer = z.looseObject({ status: z.string(), api_key: z.string().optional(), job_id: z.string().optional() });

async function connect(transport: Transport) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  async function call(name: string, args: Record<string, unknown>): Promise<z.output<typeof answer>> {
    const result = answer.parse((await client.callTool({ name, arguments: args })).structuredContent);
    if (result.status === "running") return sleep(200).then(() => call("get_job", { job_id: result.job_id }));
    if (result.status !== "ok") throw new Error(JSON.stringify(result));
    return result;
  }
  return { client, call };
}

const overStdio = (cwd: string) =>
  connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [TIA, "stdio"],
      cwd,
      env: { TIA_HOME: scratchFolder(), TIA_LOG_LEVEL: "warn" },
    }),
  );

export const timeToolList = (): Promise<number> =>
  medianOver([1, 2, 3, 4, 5], async () => {
    const started = performance.now();
    const { client } = await overStdio(scratchFolder());
    await client.listTools();
    const ms = performance.now() - started;
    await client.close();
    return ms;
  });

/** `get_affected_tests` over stdio, after a first call, with one file edited. */
export async function timeStdio(checkout: string, edits: Edit[]): Promise<number> {
  const { client, call } = await overStdio(checkout);
  const ask = () => call("get_affected_tests", { project_path: checkout, base_branch: "HEAD" });
  await ask();
  return medianOver(edits, ({ file, apply }) => withEdit(checkout, file, apply, () => timed(ask))).finally(() =>
    client.close(),
  );
}

/** Runs `work` with a server on loopback that monitors a scratch clone of each checkout. */
async function withServer<Result>(checkouts: string[], work: (server: Server) => Promise<Result>): Promise<Result> {
  const clones = checkouts.map((checkout) => checkOut(checkout));
  for (const clone of clones) runProgram(["git", "checkout", "--quiet", "-B", "main"], clone);
  const folder = scratchFolder();
  const repositories = clones.map((localPath, index) => ({
    name: `r${index}`,
    platform: "local",
    branch: "main",
    localPath,
  }));
  writeFileSync(join(folder, "monitors.conf.json"), JSON.stringify({ repositories }));
  const env = { ...process.env, TIA_HOME: folder, TIA_PORT: "0" };
  const child = spawn(process.execPath, [TIA, "serve"], { cwd: folder, env, stdio: ["ignore", "pipe", "inherit"] });
  try {
    const url = await new Promise<string>((resolve, reject) => {
      createInterface(child.stdout).on("line", (line) => line.includes("listening") && resolve(JSON.parse(line).url));
      child.on("exit", () => reject(new Error("The server ended.")));
    });
    const connectWith = (key = "") =>
      connect(
        new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit: { headers: { "X-API-Key": key } } }),
      );
    // Several keys, as a team has: one would meet its rate limit.
    const keys: (string | undefined)[] = [];
    while (keys.length < KEYS)
      keys.push((await (await connectWith()).call("tia_init", { agentType: "Codex" })).api_key);
    let connections = 0;
    const server = { url, clones, connect: () => connectWith(keys[connections++ % KEYS]) };
    await (await server.connect()).call("repo_monitor", { action: "check" });
    return await work(server);
  } finally {
    child.kill();
    await once(child, "exit");
  }
}

interface Server {
  url: string;
  clones: string[];
  connect(): ReturnType<typeof connect>;
}

function commit(clone: string, { file, apply }: Edit): void {
  const path = join(clone, file);
  writeFileSync(path, apply(readFileSync(path, "utf8")));
  runProgram(
    [
      "git",
      "-c",
      "user.name=Bench",
      "-c",
      "user.email=bench@example.com",
      "-c",
      "gc.auto=0",
      "commit",
      "--quiet",
      "-m",
      "Edit",
      file,
    ],
    clone,
  );
}

/** `impact_analysis` over HTTP from the watermark, after each of a row of new commits. */
export const timeHttp = (checkout: string, edits: Edit[]): Promise<number> =>
  withServer([checkout], async ({ clones: [clone = ""], connect }) => {
    const { call } = await connect();
    const ask = () => call("impact_analysis", { name: "r0" });
    await ask();
    return medianOver(edits, (edit) => {
      commit(clone, edit);
      return timed(ask);
    });
  });

/** Many clients call mixed tools on one repository while another is indexed for the first time. */
export const timeUnderLoad = (small: string, edit: Edit, large: string) =>
  withServer([small, large], async ({ url, clones: [clone = ""], connect }) => {
    commit(clone, edit);
    const tools = [
      "get_affected_tests",
      "impact_analysis",
      "test_recommendation",
      "risk_assessment",
      "get_test_history",
    ];
    const clients = await Promise.all(Array.from({ length: CLIENTS }, connect));
    let errors = 0;
    let isOver = false;
    const calls = clients.map(async ({ call }, client) => {
      for (let turn = 0; turn < CALLS_EACH; turn++) {
        await call(tools[(client + turn) % tools.length] ?? "", { name: "r0" }).catch(() => errors++);
      }
    });
    const finished = Promise.all([clients[0]?.call("impact_analysis", { name: "r1" }), ...calls]).finally(() => {
      isOver = true;
    });
    const health: number[] = [];
    for (; !isOver; await sleep(20)) health.push(await timed(async () => (await fetch(`${url}/health`)).text()));
    await finished;
    return { clients: CLIENTS, calls: CLIENTS * CALLS_EACH, errors, healthP99: percentile(health, 0.99) };
  });
