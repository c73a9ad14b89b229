import { z } from "zod";
import { assessRisk, LEVELS } from "../risk/score.ts";
import { analysisAnnotations, analysisInput, analysisOutput, forSelection } from "./analysis.ts";
import { paged } from "./paging.ts";
import { learnedRiskOutput } from "./predict-pr-risk.ts";
import { defineTool } from "./tool.ts";

export const riskAssessment = defineTool({
  name: "risk_assessment",
  title: "Assess a change's risk",
  description:
    "Scores a change from 0 to 100 by its size, the risk of its modules and how well tests reach it, and says what " +
    "would lower the risk. Levels: low to 30, medium to 60, high to 85, else critical. With name or module the change " +
    "runs from the watermark's base (or from) to the branch's head (or to). With repo_path it is the work in that checkout.",
  scope: "read",
  annotations: analysisAnnotations,
  input: z.object(analysisInput),
  output: analysisOutput({
    score: z.number(),
    level: z.enum(LEVELS),
    breakdown: z.object({ files: z.number(), modules: z.number(), confidence_penalty: z.number() }),
    changed_file_count: z.number(),
    mean_confidence: z.number().describe("Over the changed source files, each at its best test's confidence."),
    mitigations: z.array(z.string()),
    learned_risk: learnedRiskOutput.describe("The riskiest files by the repository's model, once it has one."),
  }),
  async run(input, call) {
    const { learnedRisk } = await import("../risk/prediction.ts");
    const result = await forSelection("risk_assessment", input, call, async ({ selection, flaky, target, range }) => ({
      ...assessRisk(selection, flaky),
      learned_risk: await learnedRisk(call, target.id, range),
    }));
    return paged(result, ["mitigations", "warnings"], input, call);
  },
});
