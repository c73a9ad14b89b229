// Trains on a repository's last 2,000 commits from nothing and again, then predicts, through the built `tia stdio`.
//   npm run build && npx tsx bench/training.ts GIT_DIR_OR_URL
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { z } from "zod";
import { installedFile } from "../apps/core/installation.ts";
import { trainRiskModel } from "../apps/core/tools/train-risk-model.ts";

const [source] = process.argv.slice(2);
if (!source) throw new Error("Usage: npx tsx bench/training.ts GIT_DIR_OR_URL");

const scratch = mkdtempSync(join(tmpdir(), "tia-bench-"));
const cwd = join(scratch, "checkout");
const env = { PATH: process.env.PATH ?? "", TIA_HOME: join(scratch, "home"), TIA_LOG_LEVEL: "warn" };
const tia = installedFile("dist/tia.cjs");
const client = new Client({ name: "bench", version: "1" });

async function timed<Result>(work: () => Result) {
  const start = performance.now();
  return { result: await work(), seconds: Math.round(performance.now() - start) / 1000 };
}

async function call(name: string, args = {}): Promise<unknown> {
  const { structuredContent, isError } = await client.callTool({ name, arguments: args });
  if (isError) throw new Error(JSON.stringify(structuredContent));
  const job = z.object({ job_id: z.string() }).safeParse(structuredContent).data;
  return job ? call("get_job", job) : structuredContent;
}

/** How long another call has to wait, at the worst, while `work` runs. */
async function longestPing(work: Promise<unknown>): Promise<number> {
  let longest = 0;
  while (await Promise.race([work.then(() => false), sleep(20, true)])) {
    longest = Math.max(longest, (await timed(() => client.ping())).seconds);
  }
  return longest;
}

try {
  execFileSync("git", ["clone", "--quiet", "--", source, cwd]);
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [tia, "stdio"], cwd, env }));
  await call("get_test_history");
  const training = timed(() => call("train_risk_model"));
  const ping = await longestPing(training);
  const trained = trainRiskModel.output.parse((await training).result);
  const predictFrom = async (base_ref: string) => (await timed(() => call("predict_pr_risk", { base_ref }))).seconds;
  const command = [tia, "call", "predict_pr_risk", '{"base_ref": "HEAD~5"}'];
  console.table({
    commits: trained.commit_count,
    "real samples": trained.real_sample_count,
    "went wrong": trained.went_wrong_count,
    "held out": trained.test_set_size,
    AUC: trained.metrics.auc,
    "AUC of lines added": trained.metrics.baseline_auc,
    "training from nothing, s": (await training).seconds,
    "longest ping meanwhile, s": ping,
    "training again, s": (await timed(() => call("train_risk_model"))).seconds,
    "prediction for 5 commits, s": await predictFrom("HEAD~5"),
    "prediction for 50 commits, s": await predictFrom("HEAD~50"),
    "tia call for 5 commits, s": (await timed(() => execFileSync(process.execPath, command, { cwd, env }))).seconds,
  });
  if (trained.caveat) console.log(trained.caveat);
} finally {
  await client.close();
  rmSync(scratch, { recursive: true, force: true });
}
