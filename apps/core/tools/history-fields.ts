import { z } from "zod";
import { commitSchema } from "../history/recording.ts";
import { actionRequired, clientOsInput } from "./instructions.ts";
import { type PageRequest, paged, pageInput } from "./paging.ts";
import { oneLine, remoteStep, targetInput } from "./target.ts";

/** Spread into the input of a tool that runs tests. */
export const testRunInput = {
  ...targetInput,
  test_path: oneLine.optional().describe("A test file, folder, class or test name. Default: all tests."),
  commit_sha: commitSchema
    .optional()
    .describe("The full SHA of the commit that the reports are from. Default: the checkout's."),
  upload: oneLine.optional().describe("Remote calls: the uploaded reports, as next_call names them."),
  ...clientOsInput,
};

/** Spread into the input of a tool that records a run. */
export const recordingInput = {
  ...testRunInput,
  report_paths: z
    .array(oneLine)
    .min(1)
    .optional()
    .describe(
      "Report files, folders or globs to read in place of running the tests: JUnit XML, go test -json, lcov, Cobertura, JaCoCo, a Go profile, or istanbul's or coverage.py's JSON.",
    ),
  branch: oneLine.max(255).optional().describe("Default: the checkout's."),
  run_key: oneLine.max(200).optional().describe("Calls with one key and commit add up to one run, as shards do."),
};

export type TestRunRequest = z.output<z.ZodObject<typeof testRunInput>>;
export type RecordingRequest = z.output<z.ZodObject<typeof recordingInput>> & { base_ref?: string };

export const testRunOutput = {
  notes: z.array(z.string()).optional(),
  upload_url: z.string().optional(),
};

/** A project's tests can do anything, and each run adds to the history. */
export const runsTests = { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false };

/** The first answer to a remote call that names only a path. */
export const askForRemote = (tool: string, input: { repo_path?: string }) =>
  actionRequired(
    [remoteStep(input.repo_path)],
    { tool, arguments: { ...input, remote_url: "<what git ls-remote printed>" } },
    "Put what it prints in next_call's arguments.",
  );

/** The cursor of these tools also names the stored result, so that a later page runs no test again. */
export const storedPageInput = {
  ...pageInput,
  cursor: z
    .string()
    .regex(/^\d{1,9}\.\d{1,9}$/, "pass the next_cursor of the previous answer")
    .optional()
    .describe("The next_cursor of the previous answer. Later pages come from the stored result."),
};

export const storedIdIn = ({ cursor }: PageRequest): number | undefined =>
  cursor === undefined ? undefined : Number.parseInt(cursor, 10);

export function pageOfStored<Result extends Record<string, unknown>>(
  id: number,
  result: Result,
  names: string[],
  { limit, cursor }: PageRequest,
  call: { unlimited: boolean },
) {
  const page = paged(result, names, { limit, cursor: cursor?.split(".")[1] }, call);
  return page.next_cursor ? { ...page, next_cursor: `${id}.${page.next_cursor}` } : page;
}

export const selectionRecordOutput = z.object({
  full_runs: z.number(),
  failures_caught: z.number(),
  failures_missed: z.number(),
  missed_tests: z.array(z.string()),
  seconds_saved: z.number(),
  seconds_total: z.number(),
});

export const recordedRunSchema = z.object({
  run_id: z.number(),
  repo_id: z.string(),
  commit_sha: z.string(),
  branch: z.string().nullable(),
  dirty: z.boolean().describe("The working tree differed from the commit."),
  duration_seconds: z.number(),
  total_tests: z.number(),
  passed_count: z.number(),
  failed_count: z.number(),
  skipped_count: z.number(),
  failed_tests: z
    .array(z.object({ node_id: z.string(), error_message: z.string().optional(), known_flaky: z.boolean() }))
    .describe("The first ten. get_test_history has them all."),
  exit_code: z.number().optional().describe("The runner's. It can fail although no test did."),
  overall_coverage_percent: z.number().optional(),
  duplicate_reports: z.number().optional().describe("Reports that had been recorded before, and count once."),
  selection_check: selectionRecordOutput.optional().describe("For a full run: how the selection would have done."),
  ...testRunOutput,
});
export type RecordedRun = z.output<typeof recordedRunSchema>;
