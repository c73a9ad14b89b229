import { z } from "zod";
import { openUpload } from "../access/uploads.ts";
import { TiaError } from "../errors.ts";
import { checkoutRange, DEFAULT_BASE, mergeBase, resolveCommit } from "../git/checkout.ts";
import type { Range } from "../git/snapshot.ts";
import { commitOf, isSha, withSource } from "../monitoring/source.ts";
import { watermarkBase } from "../monitoring/watermarks.ts";
import { type ActionRequired, clientOsInput } from "./instructions.ts";
import {
  chosenMonitors,
  findTarget,
  forMonitors,
  moduleInput,
  monitorOf,
  monitorTarget,
  oneLine,
  oneOrSeveral,
  type Several,
  type Target,
  targetInput,
  uploadTarget,
} from "./target.ts";
import type { Call } from "./tool.ts";
import { askClient, checkBase, needsClient } from "./unpushed-work.ts";

/** Spread into the input of a tool that calls `forChange`. */
export const changeInput = {
  ...targetInput,
  ...moduleInput,
  base_branch: oneLine
    .optional()
    .describe(`The change starts at the merge base with this ref. Default for a checkout: ${DEFAULT_BASE}.`),
  from: oneLine.optional().describe("The commit where the change starts. Default for name: the watermark's base."),
  to: oneLine.optional().describe("Where it ends. Default: the branch's head, or a checkout's working tree."),
  base_sha: z
    .string()
    .trim()
    .refine(isSha, "pass the full SHA that git merge-base printed")
    .optional()
    .describe("Remote calls on unpushed work: the full SHA of your merge base."),
  upload: oneLine.optional().describe("Remote calls: the uploaded diff, as next_call names it."),
  ...clientOsInput,
  client_temp_dir: oneLine
    .optional()
    .describe("Remote calls: an absolute folder for temporary files. Default: /tmp, or C:\\Windows\\Temp."),
};

/** A tool may name the path `project_path`, and the base branch `base_ref`. */
export type ChangeRequest = z.output<z.ZodObject<typeof changeInput>> & { project_path?: string; base_ref?: string };

const rangeFields = {
  base_sha: z.string(),
  head_sha: z.string().optional().describe("Missing where the change ends at a working tree or an upload."),
  base_branch: z.string().optional().describe("The branch whose merge base was taken."),
};
type RangeFields = z.output<z.ZodObject<typeof rangeFields>>;

/** The output of a tool that returns what `forChange` gives, where `shape` is the callback's result. */
export const changeOutput = <Shape extends z.ZodRawShape>(shape: Shape) =>
  oneOrSeveral({ ...rangeFields, upload_url: z.string(), ...shape });

type Analyse<Result> = (target: Target, range: Range, fields: RangeFields) => Promise<Result>;
type Answer<Result> = { name: string } & RangeFields & Result;

/**
 * Calls `analyse` with the change that a request names: in a checkout, in each monitored repository, or in an upload.
 * Returns instructions instead while a remote caller's git has something to add. `range` is good only in the callback.
 */
export async function forChange<Result extends object>(
  tool: string,
  input: ChangeRequest,
  call: Call,
  analyse: Analyse<Result>,
): Promise<Answer<Result> | Several<RangeFields & Result> | ActionRequired> {
  const request = {
    ...input,
    repo_path: input.project_path ?? input.repo_path,
    base_branch: input.base_ref ?? input.base_branch,
  };
  const answer = async (target: Target, range: Range, fields: RangeFields) => ({
    name: target.name,
    ...fields,
    ...(await analyse(target, range, fields)),
  });

  if (request.upload) return inUpload(request.upload, request, call, answer);
  if (request.module && !request.name && !request.repo_path && !request.remote_url) {
    return forMonitors(chosenMonitors(request, call), call, async (monitor) =>
      inMonitor(await monitorTarget(monitor), request, call, answer),
    );
  }
  if (needsClient(request, call)) return askClient(tool, input, request, call);
  const target = await findTarget(request, call);
  if (!target.checkout) return inMonitor(target, request, call, answer);

  const { baseRef, ...range } = await rangeInCheckout(target.checkout.root, request);
  return answer(target, range, { base_sha: range.base, head_sha: range.head, base_branch: baseRef });
}

async function rangeInCheckout(root: string, request: ChangeRequest): Promise<Range & { baseRef?: string }> {
  const from = request.from ?? request.base_sha;
  const head = request.to && (await resolveCommit(root, request.to));
  if (from) return { directory: root, base: await resolveCommit(root, from), head };
  const range = await checkoutRange(root, request.base_branch);
  return head ? { ...range, base: await mergeBase(root, range.baseRef, head), head } : range;
}

function inMonitor<Result>(target: Target, request: ChangeRequest, call: Call, answer: Analyse<Result>) {
  const monitor = monitorOf(target, call);
  const { to, base_branch } = request;
  const from = request.from ?? request.base_sha;
  return withSource(call, monitor, async (source) => {
    const { directory, env } = source;
    const head = to ? await commitOf(source, to) : await source.head();
    // The monitored branch has no change against itself, so naming it, or the default, leaves the watermark.
    const isOwn = !to && [DEFAULT_BASE, monitor.branch, `origin/${monitor.branch}`].includes(base_branch ?? "");
    if (base_branch && !from && !isOwn) {
      const base = await mergeBase(directory, await commitOf(source, base_branch), head);
      return answer(target, { directory, base, head, env }, { base_sha: base, head_sha: head, base_branch });
    }
    const base = from ? await commitOf(source, from) : await watermarkBase(call, monitor, source);
    return answer(target, { directory, base, head, env }, { base_sha: base, head_sha: head });
  });
}

async function inUpload<Result>(id: string, request: ChangeRequest, call: Call, answer: Analyse<Result>) {
  const upload = await openUpload(call, id, ["diff"]);
  const { base = "" } = upload.details;
  if (request.from || request.to || (request.base_sha ?? base) !== base) {
    throw new TiaError("invalid_input", `This upload is a change from ${base}. Leave out from, to and base_sha.`);
  }
  const target = await uploadTarget(upload, request, call);
  const { withDiffApplied } = await import("../git/uploaded-diff.ts");
  const limits = { signal: call.signal, mostBytes: call.settings.limits.uploadBytes };
  return withSource(call, monitorOf(target, call), async (source) => {
    await checkBase(source, target, base);
    const start = { directory: source.directory, base, env: source.env };
    return withDiffApplied(start, await upload.bytes(), limits, (range) => answer(target, range, { base_sha: base }));
  });
}
