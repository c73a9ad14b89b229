import { randomUUID } from "node:crypto";
import { z } from "zod";
import { check, recallCheck } from "../monitoring/check.ts";
import { commitEntry } from "../monitoring/commits.ts";
import { reset } from "../monitoring/reset.ts";
import { status } from "../monitoring/status.ts";
import { paged, pageInput, pageOutput } from "./paging.ts";
import { invalidInput, mergeRequestEntry, readSince, sinceInput } from "./since.ts";
import { chosenMonitors, forMonitors, moduleInput, nameInput, oneLine, oneOrSeveral } from "./target.ts";
import { defineTool } from "./tool.ts";

const watermark = z.object({ base: z.string(), seen: z.string() });
const event = z.object({ at: z.string(), outcome: z.string(), message: z.string().optional() }).nullable();
const snapshot = z.object({
  id: z.number(),
  label: z.string().nullable(),
  saved_by: z.string(),
  saved_at: z.string(),
  watermark,
});

/** An offset. That of a check also names the check, since asking again would find nothing new. */
const CURSOR = /^(\d{1,9})(?:\.([\w-]{13}))?$/;

export const repoMonitor = defineTool({
  name: "repo_monitor",
  title: "Watch repositories",
  description: [
    "Follows the monitored repositories: the one called name, those of a module, or all.",
    "Each has a watermark: base is where analysis starts, and seen is the newest commit that a check has reported.",
    "status shows the watermark, the commits since base, the snapshots and the last check.",
    "check lists the commits that no check has reported yet, and moves seen. The first check sets the watermark.",
    "reset starts a new sprint. It saves a snapshot, then moves base and seen to the branch's head; or to just before",
    "the first merge request merged on or after sinceDate; or to just before sinceMrId; or back to a snapshot.",
  ].join(" "),
  scope: "read",
  scopeFor: ({ action }) => (action === "status" ? "read" : "write"),
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false },
  input: z.object({
    action: z.enum(["status", "check", "reset"]).describe("status, check or reset."),
    ...nameInput,
    ...moduleInput,
    label: oneLine.max(200).optional().describe("reset: a label for the snapshot, of at most 200 characters."),
    ...sinceInput,
    snapshot: z.union([z.string(), z.int()]).optional().describe("reset: the id or label of a snapshot to restore."),
    ...pageInput,
    cursor: z
      .string()
      .regex(CURSOR, "pass the next_cursor of the previous answer")
      .optional()
      .describe(pageInput.cursor.description ?? ""),
  }),
  output: oneOrSeveral({
    watermark: watermark.nullable(),
    module: z.string(),
    platform: z.string(),
    branch: z.string(),
    head: z.string(),
    commits: z.array(commitEntry).describe("status: the commits since base, newest first."),
    snapshots: z.array(snapshot),
    last_check: event,
    last_fetch: event.describe("By a schedule or a webhook."),
    error: z.object({ code: z.string(), message: z.string() }).describe("status: why head and commits are missing."),
    new_commits: z.array(commitEntry).describe("check: newest first."),
    force_pushed: z.boolean(),
    snapshot: snapshot.describe("reset: the watermark as it was."),
    merge_request: mergeRequestEntry,
    ...pageOutput,
  }),

  async run(input, call) {
    const { action, label, snapshot, limit } = input;
    const monitors = chosenMonitors(input, call);
    const since = readSince(input);
    if (action !== "reset" && (since || label || snapshot !== undefined)) {
      throw invalidInput('label, sinceDate, sinceMrId and snapshot go with the action "reset".');
    }
    if (since && snapshot !== undefined) throw invalidInput("Give snapshot with no sinceDate or sinceMrId.");
    const [, cursor, earlierCheck] = CURSOR.exec(input.cursor ?? "") ?? [];
    if (cursor && action !== (earlierCheck ? "check" : "status"))
      throw invalidInput("That cursor is from another action.");

    if (action === "reset")
      return forMonitors(monitors, call, (monitor) => reset(call, monitor, { ...since, label, snapshot }));
    if (action === "status") {
      const result = await forMonitors(monitors, call, (monitor) => status(call, monitor));
      return paged(result, ["commits", "snapshots"], { limit, cursor }, call);
    }
    const checkId = earlierCheck ?? (call.origin?.id ?? randomUUID()).slice(0, 13);
    const result = await forMonitors(monitors, call, (monitor) =>
      (earlierCheck ? recallCheck : check)(call, monitor, checkId),
    );
    const page = paged(result, ["new_commits"], { limit, cursor }, call);
    return page.next_cursor ? { ...page, next_cursor: `${page.next_cursor}.${checkId}` } : page;
  },
});
