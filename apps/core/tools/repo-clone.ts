import { posix } from "node:path";
import { z } from "zod";
import type { Monitor } from "../config/monitors.ts";
import { askGit } from "../git/git.ts";
import { identifyFolder } from "../git/identity.ts";
import type { Since } from "../monitoring/merge-requests.ts";
import { readMonitors } from "../monitoring/monitors.ts";
import type { Step } from "../steps/step.ts";
import { actionRequired, clientOsInput, isWindows } from "./instructions.ts";
import { paged, pageInput, pageOutput } from "./paging.ts";
import { invalidInput, mergeRequestEntry, readSince, sinceInput } from "./since.ts";
import { chosenMonitors, forMonitors, moduleInput, nameInput, oneLine, oneOrSeveral } from "./target.ts";
import { type Call, defineTool } from "./tool.ts";

const input = z.object({
  mode: z.enum(["full", "incremental"]).describe("full, or incremental, which needs sinceDate or sinceMrId."),
  ...nameInput,
  ...moduleInput,
  ...sinceInput,
  force: z.boolean().optional().describe("Overwrite local work, after saving it. Default: false."),
  clientBaseDir: oneLine.optional().describe('Remote calls: the folder to hold Repository/. Default: ".".'),
  ...clientOsInput,
  ...pageInput,
});
type Input = z.output<typeof input>;

/** So many merge requests' instructions fit in 10 KB beside the clone's own. Forced ones are three times as long. */
const REQUESTS_A_PAGE = 6;

const SAVED = "Local work is saved first: commits in the branches that saved_as names, and files in git's stash.";

function clientFolder(input: Input): string {
  const { clientBaseDir = "." } = input;
  if (clientBaseDir.startsWith("~"))
    throw invalidInput("No shell expands the ~ in clientBaseDir. Write the full path.");
  const folder = (isWindows(input) ? clientBaseDir.replaceAll("\\", "/") : clientBaseDir).replace(/\/+$/, "");
  // Git would read a leading dash as an option.
  return folder.startsWith("-") ? `./${posix.normalize(folder)}` : folder;
}

async function cloneHere(monitors: Monitor[], since: Since | undefined, input: Input, call: Call) {
  const { planClone, runClone } = await import("../monitoring/clone.ts");
  const { baseDir } = readMonitors(call);
  const result = await forMonitors(monitors, call, async (monitor) => {
    const plan = await planClone(call, monitor, {
      baseDir,
      url: monitor.url,
      force: input.force,
      since,
      part: { start: 0 },
    });
    await runClone(call, monitor, plan.steps);
    return { ...plan.result, ...(input.force && { message: SAVED }) };
  });
  return paged(result, ["merge_requests"], input, call);
}

/** Another machine cannot reach a `local` repository's folder, but may reach its remote, unless that is behind. */
async function urlForClients({ platform, url, branch }: Monitor): Promise<string> {
  if (platform !== "local") return url;
  const unpushed = await askGit(url, ["rev-list", "-1", `refs/remotes/origin/${branch}..refs/heads/${branch}`, "--"]);
  return (!unpushed && (await identifyFolder(url)).remoteUrl) || url;
}

async function instruct(monitors: Monitor[], since: Since | undefined, input: Input, call: Call) {
  const { planClone } = await import("../monitoring/clone.ts");
  const { force } = input;
  const baseDir = clientFolder(input);
  const start = Number(input.cursor ?? 0);
  const end = start + (input.limit ?? Math.ceil(REQUESTS_A_PAGE / monitors.length / (force ? 3 : 1)));
  const plans = new Map<Monitor, { steps: Step[]; total: number }>();

  const result = await forMonitors(monitors, call, async (monitor) => {
    const plan = await planClone(call, monitor, {
      baseDir,
      url: await urlForClients(monitor),
      force,
      since,
      part: { start, end },
    });
    plans.set(monitor, plan);
    return { ...plan.result, ...((start > 0 || plan.total > end) && { totals: { merge_requests: plan.total } }) };
  });
  const cursor = [...plans.values()].some(({ total }) => total > end) ? String(end) : undefined;
  const notes = [
    "message" in result && result.message,
    force ? SAVED : "A step fails rather than overwrite local work; force saves that work and goes on.",
  ];
  return {
    ...result,
    ...actionRequired(
      monitors.flatMap((monitor) => plans.get(monitor)?.steps ?? []),
      cursor ? { tool: "repo_clone", arguments: { ...input, cursor } } : undefined,
      notes.filter(Boolean).join(" "),
    ),
    next_cursor: cursor,
  };
}

export const repoClone = defineTool({
  name: "repo_clone",
  title: "Clone repositories",
  description: [
    "Clones a monitored repository, or all of a module, into Repository/Frontend repository/NAME or",
    "Repository/Backend repository/NAME, or updates the clone. It can be repeated, and only force overwrites local work.",
    "The mode incremental also checks out each merge request merged after sinceDate or sinceMrId, in NAME.mrs/ID,",
    "and lists them. A server returns the git commands for you to run with your own git credentials.",
  ].join(" "),
  scope: "read",
  annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: false },
  input,
  output: oneOrSeveral({
    path: z.string(),
    branch: z.string(),
    head_sha: z.string(),
    saved_as: z.string().describe("With force: the prefix of the saved branches, and the stash's message."),
    merge_requests: z.array(mergeRequestEntry.extend({ path: z.string() })).describe("In the order of merging."),
    ...pageOutput,
  }),

  async run(input, call) {
    if (!input.name && !input.module) throw invalidInput("Give name or module.");
    const since = readSince(input);
    if (input.mode === "incremental" && !since)
      throw invalidInput('The mode "incremental" needs sinceDate or sinceMrId.');
    if (input.mode === "full" && since) throw invalidInput('sinceDate and sinceMrId go with the mode "incremental".');
    return (call.caller.kind === "local" ? cloneHere : instruct)(chosenMonitors(input, call), since, input, call);
  },
});
