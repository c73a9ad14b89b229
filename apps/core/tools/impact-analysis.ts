import { z } from "zod";
import { byScore } from "../risk/ranking.ts";
import type { Pick } from "../selection/selection.ts";
import {
  analysisAnnotations,
  analysisInput,
  analysisOutput,
  forSelection,
  riskLevelField,
  untestedField,
  widenedField,
} from "./analysis.ts";
import { paged } from "./paging.ts";
import { defineTool } from "./tool.ts";

/** `changed_files` has them all. */
const FILES_NAMED = 5;

export const pickFields = {
  name: z.string(),
  file: z.string(),
  risk_level: riskLevelField,
  confidence: z.number(),
  reason: z.string().describe("The rule, the trace, or the chain of declarations from the change to the test."),
  flaky: z.boolean().optional(),
};

export const describePick = ({ test, riskLevel, confidence, reason }: Pick, flaky: ReadonlySet<string>) => ({
  name: test.name,
  file: test.file,
  risk_level: riskLevel,
  confidence,
  reason,
  ...(flaky.has(test.name) && { flaky: true }),
});

export const impactAnalysis = defineTool({
  name: "impact_analysis",
  title: "Analyse a change's impact",
  description:
    "Shows what a change touches: its files, its modules, and the affected tests, highest priority first, each with a " +
    "risk level, a confidence from 0 to 100 and a reason. With name or module the change runs from the watermark's " +
    "base (or from) to the branch's head (or to). With repo_path it is the work in that checkout.",
  scope: "read",
  annotations: analysisAnnotations,
  input: z.object(analysisInput),
  output: analysisOutput({
    changed_files: z.array(z.string()),
    affected_modules: z
      .array(
        z.object({
          name: z.string(),
          rule_id: z.string().optional(),
          risk_level: riskLevelField,
          file_count: z.number(),
          files: z.array(z.string()).describe(`The first ${FILES_NAMED}.`),
        }),
      )
      .describe("Each rule that matched, or else the package or build module of a changed file."),
    affected_tests: z.array(z.object(pickFields)),
    untested: untestedField,
    widened: widenedField,
  }),
  async run(input, call) {
    const result = await forSelection("impact_analysis", input, call, ({ selection, flaky }) => ({
      changed_files: selection.changedFiles.map(({ path }) => path),
      affected_modules: selection.modules.map(({ name, ruleId, riskLevel, files }) => ({
        name,
        rule_id: ruleId,
        risk_level: riskLevel,
        file_count: files.length,
        files: files.slice(0, FILES_NAMED),
      })),
      affected_tests: byScore(selection.picks).map((pick) => describePick(pick, flaky)),
      untested: selection.untested,
      widened: selection.widened,
    }));
    const lists = ["changed_files", "affected_modules", "affected_tests", "untested", "widened", "warnings"];
    return paged(result, lists, input, call);
  },
});
