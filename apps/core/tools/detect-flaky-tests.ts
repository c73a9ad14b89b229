import { flakyCheckSchema, flakyRequestSchema } from "./flaky-fields.ts";
import { runsTests } from "./history-fields.ts";
import { pageOutput } from "./paging.ts";
import { defineTool } from "./tool.ts";

export const detectFlakyTests = defineTool({
  name: "detect_flaky_tests",
  title: "Find flaky tests",
  description:
    "Runs the tests several times and lists those whose outcome varies. In random order it gives the seed that reproduces a failure, and says whether the test depends on order. With runs 0 it runs nothing and judges from recorded history. A remote call returns instructions to run and upload, and then the result when called with upload.",
  scope: "write",
  scopeFor: ({ runs }) => (runs === 0 ? "read" : "write"),
  annotations: runsTests,
  input: flakyRequestSchema,
  output: flakyCheckSchema.extend(pageOutput),
  async run(input, call) {
    const { flakyAnswer } = await import("./flaky-answer.ts");
    return flakyAnswer(input, call);
  },
});
