import { z } from "zod";
import { isShallow, resolveCommit } from "../git/checkout.ts";
import type { Objects } from "../git/snapshot.ts";
import { withSource } from "../monitoring/source.ts";
import { askForRemote } from "./history-fields.ts";
import { findTarget, monitorOf, needsRemote, saveRepository, targetInput } from "./target.ts";
import { defineTool } from "./tool.ts";

const COMMITS = { usual: 2000, most: 20_000 };

export const trainRiskModel = defineTool({
  name: "train_risk_model",
  title: "Train the risk model",
  description:
    "Trains a new version of a repository's risk model, for predict_pr_risk. A sample is one file's change in one " +
    "commit. It went wrong if a later fix changed its lines, or if a test that reaches it newly failed in a recorded " +
    "run, so git history alone is enough. Metrics come from the newest quarter of the samples, beside ranking by lines " +
    "added. With too few real samples it adds synthetic ones. Always show the user the caveat, if there is one.",
  scope: "write",
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false },
  input: z.object({
    ...targetInput,
    max_commits: z
      .int()
      .min(1)
      .max(COMMITS.most)
      .default(COMMITS.usual)
      .describe(`How many of the newest commits to learn from, 1 to ${COMMITS.most}. Default: ${COMMITS.usual}.`),
  }),
  output: z.object({
    repo_id: z.string(),
    model_path: z.string().describe("The table, repository and version under which TIA's database keeps the model."),
    model_version: z.number(),
    trained_at: z.string(),
    commit_count: z.number(),
    real_sample_count: z.number(),
    synthetic_sample_count: z.number(),
    total_sample_count: z.number(),
    went_wrong_count: z.number().describe("Of the real samples."),
    test_set_size: z.number(),
    metrics: z.object({
      accuracy: z.number(),
      precision: z.number(),
      recall: z.number(),
      f1: z.number(),
      auc: z.number(),
      baseline_auc: z.number().describe("That of ranking by lines added."),
      threshold: z.number().describe("The probability from which accuracy, precision, recall and f1 count an alarm."),
    }),
    caveat: z.string().nullable(),
    past_predictions: z
      .object({
        failed_count: z.number(),
        passed_count: z.number(),
        mean_probability_when_failed: z.number().nullable(),
        mean_probability_when_passed: z.number().nullable(),
        auc: z.number().nullable(),
      })
      .describe("How earlier predictions fared, for files whose commit then had a recorded run."),
  }),
  async run(input, call) {
    if (needsRemote(input, call)) return askForRemote("train_risk_model", input);
    const { train } = await import("../risk/training.ts");
    const target = await findTarget(input, call);
    const { id: repositoryId, checkout } = target;
    async function trainOn(objects: Objects, head: string) {
      await saveRepository(await call.store(), target);
      return train(call, repositoryId, objects, head, input.max_commits);
    }
    if (checkout) {
      const result = await trainOn({ directory: checkout.root }, await resolveCommit(checkout.root, "HEAD"));
      const hint = ' This is a shallow clone: run "git fetch --unshallow", and train again.';
      return result.caveat && (await isShallow(checkout.root)) ? { ...result, caveat: result.caveat + hint } : result;
    }
    return withSource(call, monitorOf(target, call), async (source) => trainOn(source, await source.head()));
  },
});
