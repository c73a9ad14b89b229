import { z } from "zod";
import { signUpload } from "../access/uploads.ts";
import { recordedRunSchema, recordingInput, runsTests } from "./history-fields.ts";
import { actionRequired } from "./instructions.ts";
import { findTarget, uploadFor } from "./target.ts";
import { defineTool } from "./tool.ts";

const NAME = "record_test_run";

export const recordTestRun = defineTool({
  name: NAME,
  title: "Record a test run",
  description:
    "Runs the project's tests, or reads report_paths, and stores each test's result with the commit and the files changed since the last recorded one. The history finds flaky tests and orders later selections. A remote call returns instructions to run and upload, and then the result when called with upload.",
  scope: "write",
  annotations: runsTests,
  input: z.object({
    ...recordingInput,
    send: z
      .enum(["recording", "traces"])
      .optional()
      .describe("For the tia command, which runs the tests itself: asks only for an upload URL."),
  }),
  output: recordedRunSchema,
  async run(input, call) {
    if (input.send && !input.upload) {
      const kind = input.send === "traces" ? "trace" : "report";
      const { id, url } = await signUpload(call, { kind, ...uploadFor(await findTarget(input, call)) });
      const next = { tool: NAME, arguments: { ...input, upload: id } };
      return { ...actionRequired([], next, "PUT the recording to upload_url."), upload_url: url };
    }
    if (call.caller.kind === "remote" && !input.upload) {
      const { askForReports } = await import("./remote-tests.ts");
      return askForReports(NAME, input, call, {});
    }
    const { keepRun, obtainRun } = await import("./recorded-run.ts");
    return keepRun(await obtainRun(input, call), call);
  },
});
