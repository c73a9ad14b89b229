import { z } from "zod";
import { OUTCOMES } from "../reports/report.ts";
import { briefingInput, briefingOutput } from "./briefing-fields.ts";
import { askForRemote, selectionRecordOutput } from "./history-fields.ts";
import { paged, pageInput, pageOutput } from "./paging.ts";
import { findTarget, needsRemote, targetInput } from "./target.ts";
import { defineTool } from "./tool.ts";

const NAME = "get_test_history";

/** More than fit in a default answer. */
const DEFAULT_ROWS = 60;
/** Bounds one answer's memory. `next_cursor` leads on from there. */
const MOST_ROWS = 10_000;

export const getTestHistory = defineTool({
  name: NAME,
  title: "Read the test history",
  description:
    "Gives recorded test results, newest first, with commit, duration and error message. With no repository it reads them all. For one repository it also says how test selection has done in its full runs.",
  scope: "read",
  annotations: { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false },
  input: z.object({
    ...targetInput,
    node_id: z
      .string()
      .min(1)
      .optional()
      .describe("A test's id, or its name in a selection for all its cases and parameters."),
    outcome: z.enum(OUTCOMES).optional().describe("Only passed, failed or skipped results. An error counts as failed."),
    ...pageInput,
    ...briefingInput,
  }),
  output: z.object({
    count: z.number().describe("The entries in this answer."),
    history: z.array(
      z.object({
        repo_name: z.string(),
        run_id: z.number(),
        commit_sha: z.string(),
        branch: z.string().nullable(),
        started_at: z.string(),
        node_id: z.string(),
        file_path: z.string().nullable(),
        not_in_repository: z.boolean().optional().describe("No file matched, so file_path is the report's own."),
        outcome: z.enum(OUTCOMES),
        duration_seconds: z.number(),
        error_message: z.string().nullable(),
        retries: z.number().optional(),
        dirty: z.boolean().optional(),
      }),
    ),
    selection: selectionRecordOutput.optional(),
    ...briefingOutput,
    ...pageOutput,
  }),
  async run(input, call) {
    if (input.repo_path && needsRemote(input, call)) return askForRemote(NAME, input);
    if (input.briefing) {
      const { brief } = await import("./briefing.ts");
      return { count: 0, history: [], briefing: await brief(input.briefing, await findTarget(input, call), call) };
    }
    const target = input.repo_path || input.name || input.remote_url ? await findTarget(input, call) : undefined;
    const store = await call.store();
    const [{ readHistory }, { selectionRecord }] = await Promise.all([
      import("../history/read-history.ts"),
      import("../history/selection-check.ts"),
    ]);
    const repositories = target ? [target] : await store.db.repository.findMany();
    const skip = Number(input.cursor ?? 0);
    const { history, total } = await readHistory(store, {
      repositories: new Map(repositories.map(({ id, name }) => [id, name])),
      nodeId: input.node_id,
      outcome: input.outcome,
      skip,
      take: Math.min(input.limit ?? (call.unlimited ? MOST_ROWS : DEFAULT_ROWS), MOST_ROWS),
    });
    const selection = target && !input.node_id ? await selectionRecord(store, { repositoryId: target.id }) : undefined;
    const whole = { count: total, history, selection };
    const page = paged(whole, ["history"], { limit: input.limit }, call).history;
    const end = skip + page.length;
    return {
      ...whole,
      count: page.length,
      history: page,
      ...(page.length < total && { totals: { history: total } }),
      ...(end < total && page.length > 0 && { next_cursor: String(end) }),
    };
  },
});
