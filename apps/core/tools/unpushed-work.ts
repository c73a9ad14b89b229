import { randomUUID } from "node:crypto";
import { posix, win32 } from "node:path";
import { signUpload } from "../access/uploads.ts";
import { TiaError } from "../errors.ts";
import { DEFAULT_BASE } from "../git/checkout.ts";
import { UNTRACKED_MARK, unpushedPlan } from "../git/unpushed.ts";
import { readMonitors } from "../monitoring/monitors.ts";
import { type Source, withSource } from "../monitoring/source.ts";
import type { Step } from "../steps/step.ts";
import type { ChangeRequest } from "./change.ts";
import { actionRequired, isWindows } from "./instructions.ts";
import { findTarget, monitorOf, remoteStep, type Target, uploadFor } from "./target.ts";
import type { Call } from "./tool.ts";

/** A path or a merge base speaks of the client's checkout. A bare `name`, or a range, speaks of the server's copy. */
const isUnpushed = ({ name, repo_path, base_sha, from, to }: ChangeRequest) =>
  !to && Boolean(repo_path || base_sha || !(name || from));

const isNamed = ({ name, remote_url }: ChangeRequest) => Boolean(name || remote_url);

/** Whether only the client's git knows the repository, or the change. */
export const needsClient = (request: ChangeRequest, { caller }: Call): boolean =>
  caller.kind === "remote" && (!isNamed(request) || isUnpushed(request));

export async function checkBase(source: Source, { name }: Target, base: string): Promise<void> {
  if (await source.find(base)) return;
  throw new TiaError(
    "unknown_base",
    `${name} has no commit ${base} on the server. Push it, or take the merge base with a branch that is pushed.`,
  );
}

/** Before the repository is known, the branch that all monitors share is the best guess. */
function likelyBranch(target: Target | undefined, call: Call): string {
  const monitors = target?.monitor ? [target.monitor] : readMonitors(call).repositories;
  const [branch, another] = new Set(monitors.map(({ branch }) => branch));
  return branch && !another ? `origin/${branch}` : DEFAULT_BASE;
}

function baseStep({ from, base_branch, repo_path: cwd }: ChangeRequest, target: Target | undefined, call: Call): Step {
  const description = "Print the commit where the change starts, to pass as base_sha";
  if (from) return { description, argv: ["git", "rev-parse", "--verify", "--end-of-options", `${from}^{commit}`], cwd };
  const isChosen = base_branch !== undefined && base_branch !== DEFAULT_BASE;
  const branch = isChosen ? base_branch : likelyBranch(target, call);
  const remedy = target || isChosen ? "another base branch" : "remote_url and no base_sha";
  return {
    description: `${description}. If you have no ${branch}, call again with ${remedy}.`,
    argv: ["git", "merge-base", "--end-of-options", branch, "HEAD"],
    cwd,
  };
}

/** First the remote and the base, as far as they are missing; then the diff. `input` is as the tool got it. */
export async function askClient(tool: string, input: ChangeRequest, request: ChangeRequest, call: Call) {
  const { repo_path: cwd, base_sha: base } = request;
  const target = isNamed(request) ? await findTarget(request, call) : undefined;
  const monitor = target && monitorOf(target, call);
  if (target && monitor && base) {
    const scratch = clientScratch(request);
    await withSource(call, monitor, (source) => checkBase(source, target, base));
    const { id, url } = await signUpload(call, { kind: "diff", ...uploadFor(target, { base }) });
    const steps = uploadSteps({ base, cwd, scratch, windows: isWindows(request) }, url);
    const { from: _, ...kept } = input;
    const note =
      "They send your unpushed work, but no untracked file that looks like a secret, and change none of your files.";
    return { ...actionRequired(steps, { tool, arguments: { ...kept, upload: id } }, note), upload_url: url };
  }

  const needsBase = !base && isUnpushed(request);
  const blanks = {
    ...(!target && { remote_url: "<the remote that git printed>" }),
    ...(needsBase && { base_sha: "<the SHA that git printed>" }),
  };
  return actionRequired(
    [...(target ? [] : [remoteStep(cwd)]), ...(needsBase ? [baseStep(request, target, call)] : [])],
    { tool, arguments: { ...input, ...blanks } },
    "Put what they print in next_call's arguments.",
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
