import { randomUUID } from "node:crypto";
import { posix, win32 } from "node:path";
import { z } from "zod";
import { openUpload, signUpload } from "../access/uploads.ts";
import type { Monitor } from "../config/monitors.ts";
import { TiaError } from "../errors.ts";
import { checkoutRange, DEFAULT_BASE, mergeBase, resolveCommit } from "../git/checkout.ts";
import type { Range } from "../git/snapshot.ts";
import { UNTRACKED_MARK, unpushedPlan } from "../git/unpushed.ts";
import { commitOf, isSha, type Source, withSource } from "../monitoring/source.ts";
import { watermarkBase } from "../monitoring/watermarks.ts";
import { type ActionRequired, actionRequired, clientOsInput, isWindows } from "./instructions.ts";
import {
  chosenMonitors,
  findTarget,
  forMonitors,
  moduleInput,
  monitorTarget,
  needsRemote,
  oneLine,
  oneOrSeveral,
  remoteStep,
  type Several,
  type Target,
  targetInput,
  unknownRepository,
  uploadFor,
  uploadTarget,
} from "./target.ts";
import type { Call } from "./tool.ts";

/** Spread into the input of a tool that calls `forChange`. */
export const changeInput = {
  ...targetInput,
  ...moduleInput,
  base_branch: oneLine
    .optional()
    .describe(`A checkout's change starts at its merge base with this branch. Default: ${DEFAULT_BASE}.`),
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
  if (call.caller.kind === "remote" && meansUnpushedWork(request)) return askClient(tool, input, request, call);
  const target = await findTarget(request, call);
  if (!target.checkout) return inMonitor(target, request, call, answer);

  const { baseRef, ...range } = await rangeInCheckout(target.checkout.root, request);
  return answer(target, range, { base_sha: range.base, head_sha: range.head, base_branch: baseRef });
}

/** A path, a remote or a merge base speaks of the client's checkout; a bare `name` or a range, of the server's copy. */
const meansUnpushedWork = ({ name, repo_path, base_sha, from, to, remote_url }: ChangeRequest) =>
  from || to ? !name && !remote_url : Boolean(!name || repo_path || base_sha);

async function rangeInCheckout(root: string, request: ChangeRequest): Promise<Range & { baseRef?: string }> {
  const from = request.from ?? request.base_sha;
  const head = request.to && (await resolveCommit(root, request.to));
  if (from) return { directory: root, base: await resolveCommit(root, from), head };
  const range = await checkoutRange(root, request.base_branch);
  return head ? { ...range, base: await mergeBase(root, range.baseRef, head), head } : range;
}

function monitorOf(target: Target, call: Call): Monitor {
  if (target.monitor) return target.monitor;
  throw unknownRepository(call, target.remoteUrl ?? target.name);
}

function inMonitor<Result>(target: Target, request: ChangeRequest, call: Call, answer: Analyse<Result>) {
  const monitor = monitorOf(target, call);
  const { to, base_branch } = request;
  const from = request.from ?? request.base_sha;
  return withSource(call, monitor, async (source) => {
    const { directory, env } = source;
    const head = to ? await commitOf(source, to) : await source.head();
    if (base_branch && to && !from) {
      const base = await mergeBase(directory, await commitOf(source, base_branch), head);
      return answer(target, { directory, base, head, env }, { base_sha: base, head_sha: head, base_branch });
    }
    const base = from ? await commitOf(source, from) : await watermarkBase(call, monitor, source);
    return answer(target, { directory, base, head, env }, { base_sha: base, head_sha: head });
  });
}

async function checkBase(source: Source, { name }: Target, base: string): Promise<void> {
  if (await source.find(base)) return;
  throw new TiaError(
    "unknown_base",
    `${name} has no commit ${base} on the server. Push it, or take the merge base with a branch that is pushed.`,
  );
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

/** `input` is as the tool got it, for the next call. */
async function askClient(tool: string, input: ChangeRequest, request: ChangeRequest, call: Call) {
  const { repo_path: cwd, base_sha: base } = request;
  const target = needsRemote({ ...request, module: undefined }, call) ? undefined : await findTarget(request, call);
  const monitor = target && monitorOf(target, call);
  if (target && monitor && base) {
    await withSource(call, monitor, (source) => checkBase(source, target, base));
    const scratch = clientScratch(request);
    const { id, url } = await signUpload(call, { kind: "diff", ...uploadFor(target, { base }) });
    const steps = uploadSteps({ base, cwd, scratch, windows: isWindows(request) }, url);
    const note = "They send your unpushed work, and leave your files and .git as they are.";
    return { ...actionRequired(steps, { tool, arguments: { ...input, upload: id } }, note), upload_url: url };
  }

  const needsBase = !base && !request.from && !request.to;
  const branch = request.base_branch ?? (monitor ? `origin/${monitor.branch}` : DEFAULT_BASE);
  const baseStep = {
    description: "Print the merge base, to pass as base_sha",
    argv: ["git", "merge-base", "--end-of-options", branch, "HEAD"],
    cwd,
  };
  const blanks = {
    ...(!target && { remote_url: "<what git ls-remote printed>" }),
    ...(needsBase && { base_sha: "<what git merge-base printed>" }),
  };
  const otherBranch = target ? "another base_branch" : "remote_url and no base_sha, to use the monitored branch";
  return actionRequired(
    [...(target ? [] : [remoteStep(cwd)]), ...(needsBase ? [baseStep] : [])],
    { tool, arguments: { ...input, ...blanks } },
    `Put what they print in next_call's arguments.${needsBase ? ` If you have no ${branch}, call again with ${otherBranch}.` : ""}`,
  );
}

function clientScratch(request: ChangeRequest): string {
  const [paths, usual] = isWindows(request) ? [win32, "C:\\Windows\\Temp"] : [posix, "/tmp"];
  const folder = request.client_temp_dir ?? usual;
  if (paths.isAbsolute(folder)) return paths.join(folder, `tia-${randomUUID().slice(0, 13)}`);
  throw new TiaError("invalid_input", `client_temp_dir must be an absolute path, such as ${usual}.`);
}

function uploadSteps(request: Parameters<typeof unpushedPlan>[0], url: string) {
  const { scratch, windows, cwd } = request;
  const { steps, tracked, untracked } = unpushedPlan(request);
  const body = [`@${tracked}`, UNTRACKED_MARK, `@${untracked}`].flatMap((part) => ["--data-binary", part]);
  const options = ["--fail-with-body", "-sS", "--globoff", "-X", "PUT", "-H", "Content-Type: application/octet-stream"];
  return [
    ...steps,
    { description: "Upload the changes", argv: [windows ? "curl.exe" : "curl", ...options, ...body, url], cwd },
    {
      description: "Remove the temporary folder",
      argv: windows ? ["cmd.exe", "/c", "rmdir", "/s", "/q", scratch] : ["rm", "-rf", scratch],
      cwd,
    },
  ];
}
