import { z } from "zod";
import { changeInput, changeOutput, forChange } from "./change.ts";
import { paged, pageInput, pageOutput } from "./paging.ts";
import { findTarget, needsRemote, saveRepository } from "./target.ts";
import { defineTool } from "./tool.ts";

const { base_branch: baseField, ...rangeInput } = changeInput;

export const learnedRiskOutput = z.object({
  model_version: z.number(),
  caveat: z.string().nullable().describe("Why the model deserves less trust, if it does."),
  predictions: z.array(
    z.object({
      file: z.string(),
      predicted_risk_probability: z.number(),
      lines_added: z.number(),
      lines_deleted: z.number(),
      factors: z.array(z.string()).describe("What sets it apart most from an average change."),
    }),
  ),
});

export const predictPrRisk = defineTool({
  name: "predict_pr_risk",
  title: "Predict each changed file's risk",
  description:
    "For each changed file, riskiest first, the probability that its change will break a test or need a fix, and the " +
    "main factors. It uses the repository's newest model from train_risk_model, and never trains. With repo_path the " +
    "change is the work in that checkout; with name it runs from the watermark's base (or from) to the branch's head " +
    "(or to). The prediction is stored, and judged by the next recorded run of that commit.",
  scope: "read",
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  input: z.object({ ...rangeInput, base_ref: baseField, ...pageInput }),
  output: changeOutput({
    repo_id: z.string(),
    base_ref: z.string(),
    commit_sha: z.string().describe("For uncommitted or uploaded work, the commit that it goes beyond."),
    model_trained_at: z.string(),
    model_real_sample_count: z.number(),
    ...learnedRiskOutput.shape,
    ...pageOutput,
  }),
  async run(input, call) {
    const { requireModel } = await import("../risk/models.ts");
    const { savePredictions } = await import("../risk/outcomes.ts");
    const { predict } = await import("../risk/prediction.ts");
    const store = await call.store();
    // Before a client is asked to upload its work for nothing.
    if (!input.upload && !input.module && !needsRemote(input, call))
      await requireModel(store, await findTarget(input, call));

    const result = await forChange("predict_pr_risk", input, call, async (target, range, fields) => {
      const { model, version, ...stored } = await requireModel(store, target);
      const { commitSha, dirty, predictions } = await predict(call, target.id, range, model);
      if (!input.cursor) {
        await saveRepository(store, target);
        const change = { repositoryId: target.id, commitSha, dirty, baseSha: range.base, modelVersion: version };
        await savePredictions(store, change, predictions);
      }
      return {
        repo_id: target.id,
        base_ref: fields.base_branch ?? input.from ?? range.base,
        commit_sha: commitSha,
        model_version: version,
        model_trained_at: stored.trainedAt.toISOString(),
        model_real_sample_count: stored.realSampleCount,
        caveat: stored.caveat,
        predictions,
      };
    });
    return paged(result, ["predictions"], input, call);
  },
});
