import { z } from "zod";
import { affectedTests } from "../selection/affected.ts";
import {
  analysisAnnotations,
  analysisInput,
  commandsField,
  forSelection,
  remarkFields,
  untestedField,
  widenedField,
} from "./analysis.ts";
import { changeOutput } from "./change.ts";
import { paged, pageOutput } from "./paging.ts";
import { pathField } from "./target.ts";
import { defineTool } from "./tool.ts";

const names = z.array(z.string());

export const affectedFields = z.object({
  tests: names.describe("Qualified test names; for TypeScript and JavaScript, test files."),
  test_files: names,
  total_tests: z.number(),
  total_test_files: z.number().describe("In the whole repository."),
  commands: commandsField,
  reasons: z.array(z.object({ test: z.string(), confidence: z.number(), reason: z.string() })),
  untested: untestedField,
  widened: widenedField,
  flaky_tests: names.optional().describe("The selected tests that are known to be flaky."),
  dropped_by_traces: z.number().optional().describe("How many tests reach the change, but are known not to run it."),
  why: z.array(z.object({ test: z.string(), selected: z.boolean(), reason: z.string(), chain: names })).optional(),
  ...remarkFields,
});

const { repo_path: _, ...shared } = analysisInput;

export const getAffectedTests = defineTool({
  name: "get_affected_tests",
  title: "Get affected tests",
  description:
    "Lists the tests that a change needs, with the reason for each and commands that run just those. Call it after " +
    "editing code, before running tests. In a checkout the change runs from the merge base with base_branch to the " +
    "working tree, with staged, unstaged and untracked files. It reads TypeScript, JavaScript, Python, Go, Kotlin and " +
    "Java, and needs no install or build. A remote call with project_path returns instructions that upload the diff.",
  scope: "read",
  annotations: analysisAnnotations,
  input: z.object({
    project_path: pathField,
    ...shared,
    why: z.string().optional().describe("A test's name or file: explains why it is picked or left out."),
  }),
  output: changeOutput({ ...affectedFields.shape, ...pageOutput }),
  async run(input, call) {
    const result = await forSelection("get_affected_tests", input, call, ({ selection, flaky, commandOptions }) =>
      affectedTests(selection, { ...commandOptions, flaky, why: input.why }),
    );
    const lists = ["tests", "test_files", "reasons", "untested", "widened", "flaky_tests", "why", "warnings"];
    return paged(result, lists, input, call);
  },
});
