import { z } from "zod";
import { recordingInput, runsTests, storedPageInput, testRunOutput } from "./history-fields.ts";
import { pageOutput } from "./paging.ts";
import { oneLine } from "./target.ts";
import { defineTool } from "./tool.ts";

const NAME = "analyze_coverage";

const fileCoverage = z.object({
  file: z.string(),
  coverage_percent: z.number(),
  num_statements: z.number().describe("Executable lines."),
  covered_lines: z.number(),
  uncovered_line_count: z.number(),
  uncovered_lines: z.array(z.number()),
  not_in_repository: z.boolean().optional().describe("No file matched, so file is the report's own path."),
});

export const analyzeCoverage = defineTool({
  name: NAME,
  title: "Analyse coverage",
  description:
    "Runs the project's tests with coverage, or reads report_paths, and gives line coverage for each file, least covered first. With base_ref it adds the coverage of the changed lines. The run is recorded. A remote call returns instructions to run and upload, and then the result when called with upload.",
  scope: "write",
  scopeFor: ({ run_id }) => (run_id ? "read" : "write"),
  annotations: runsTests,
  input: z.object({
    ...recordingInput,
    base_ref: oneLine.optional().describe("The changed lines are those since the merge base with this ref."),
    run_id: z
      .int()
      .min(1)
      .max(2 ** 31 - 1)
      .optional()
      .describe("Reads the coverage of this recorded run, and runs nothing."),
    ...storedPageInput,
  }),
  output: z.object({
    run_id: z.number(),
    tests_passed: z.boolean().nullable().describe("Null if the reports hold no test results."),
    overall_coverage_percent: z.number(),
    total_statements: z.number(),
    total_covered_lines: z.number(),
    total_uncovered_lines: z.number(),
    files: z.array(fileCoverage),
    changed_lines: z
      .object({
        base_ref: z.string(),
        coverage_percent: z.number(),
        total_statements: z.number(),
        covered_lines: z.number(),
        uncovered_line_count: z.number(),
      })
      .optional(),
    changed_files: z.array(fileCoverage).optional().describe("As files, counting only the changed lines."),
    unmeasured_changed_files: z.array(z.string()).optional().describe("Changed source files that no report covers."),
    ...testRunOutput,
    ...pageOutput,
  }),
  async run(input, call) {
    if (call.caller.kind === "remote" && !input.upload && !input.cursor && !input.run_id) {
      const { askForReports } = await import("./remote-tests.ts");
      return askForReports(NAME, input, call, { coverage: true });
    }
    const { coverageAnswer } = await import("./coverage-answer.ts");
    return coverageAnswer(input, call);
  },
});
