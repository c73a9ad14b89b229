// Trains on a repository's last 2,000 commits from nothing and again, then predicts, all through the built command.
//   npm run build && npx tsx bench/training.ts GIT_DIR_OR_URL
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { installedFile } from "../apps/core/installation.ts";

const [source] = process.argv.slice(2);
if (!source) throw new Error("Usage: npx tsx bench/training.ts GIT_DIR_OR_URL");

const scratch = mkdtempSync(join(tmpdir(), "tia-bench-"));
const checkout = join(scratch, "checkout");

/** The time includes the start of the process and the opening of the database. */
function timed(tool: string, args: object) {
  const start = performance.now();
  const argv = [installedFile("dist/tia.js"), "call", tool, JSON.stringify({ repo_path: checkout, ...args })];
  const env = { PATH: process.env.PATH, TIA_HOME: join(scratch, "home") };
  const result = JSON.parse(execFileSync(process.execPath, argv, { env, encoding: "utf8" }));
  return { ...result, seconds: Math.round(performance.now() - start) / 1000 };
}

try {
  execFileSync("git", ["clone", "--quiet", "--", source, checkout]);
  const cold = timed("train_risk_model", {});
  const again = timed("train_risk_model", {});
  const predictions = [1, 5, 20].map((commits) => timed("predict_pr_risk", { base_ref: `HEAD~${commits}` }));
  console.table({
    commits: cold.commit_count,
    "real samples": cold.real_sample_count,
    "went wrong": cold.went_wrong_count,
    "held out": cold.test_set_size,
    AUC: cold.metrics.auc,
    "AUC of lines added": cold.metrics.baseline_auc,
    "training from nothing, s": cold.seconds,
    "training again, s": again.seconds,
    ...Object.fromEntries(
      predictions.map(({ base_ref, seconds, predictions }) => [
        `from ${base_ref} (${predictions.length} files), s`,
        seconds,
      ]),
    ),
  });
  if (cold.caveat) console.log(cold.caveat);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
