import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { homeFolder } from "../config/locations.ts";
import { MONITORS_FILE, type Monitor } from "../config/monitors.ts";
import { TiaError } from "../errors.ts";
import { withLock } from "../git/folder-lock.ts";
import { git } from "../git/git.ts";
import { accessVariables, remoteFault } from "../git/remote-access.ts";
import { tryStep, withOutput } from "../steps/run.ts";
import type { Step } from "../steps/step.ts";
import { cloneSteps, mergeRequestSteps } from "./clone-plan.ts";
import { forgeOf } from "./forges/forges.ts";
import { describeRequest, type MergeHistory, mergeHistory, type Since } from "./merge-requests.ts";
import { accessOf, monitorKey } from "./monitors.ts";
import { type Source, type Task, withSource } from "./source.ts";

export interface CloneRequest {
  /** With `/` between its parts, which git also takes on Windows. */
  baseDir: string;
  url: string;
  force?: boolean;
  /** For an incremental clone. */
  since?: Since;
  /** The part of the merge requests to plan for. */
  part: { start: number; end?: number };
}

const FOLDERS = { frontend: "Frontend repository/", backend: "Backend repository/" };

async function mergedAfter(history: MergeHistory, { id, date = new Date(0) }: Since) {
  if (!id) return history.mergedSince(new Date(date.getTime() + 1));
  const requests = await history.mergedSince((await history.find(id)).mergedAt);
  return requests.slice(requests.findIndex((request) => request.id === id) + 1);
}

const NONE = { requests: [], total: 0 };

/** Only `part` is placed, since each may cost a request to the forge. */
async function placedRequests(history: MergeHistory, since: Since, { start, end }: CloneRequest["part"]) {
  const all = await mergedAfter(history, since);
  const requests = [];
  for (const request of all.slice(start, end)) requests.push(await history.place(request));
  return { requests, total: all.length };
}

function checkIncremental(monitor: Monitor): void {
  const hasList = monitor.platform === "local" || forgeOf(monitor);
  const missing = !monitor.repoType ? "repoType" : !hasList && "genericConfig.mrApiTemplate";
  if (!missing) return;
  throw new TiaError(
    "invalid_config",
    `An incremental clone needs ${missing}. Add it to ${monitor.name} in ${MONITORS_FILE}, or use the mode "full".`,
  );
}

async function commitsBetween({ directory, env }: Source, base: string, head: string): Promise<number> {
  return Number(await git(directory, ["rev-list", "--count", "--first-parent", head, `^${base}`], { env }));
}

/** The steps that clone or update a repository, and what they will have made. */
export function planClone(task: Task, monitor: Monitor, { baseDir, url, force, since, part }: CloneRequest) {
  if (since) checkIncremental(monitor);
  const { name, branch, repoType } = monitor;
  const folder = `${baseDir}/Repository/${repoType ? FOLDERS[repoType] : ""}${name}`;
  const saveAs = force ? `tia-saved/${new Date().toISOString().slice(0, 10)}-${randomUUID().slice(0, 6)}` : undefined;

  return withSource(task, monitor, async (source) => {
    const { requests, total } = since ? await placedRequests(mergeHistory(task, monitor, source), since, part) : NONE;
    const steps: Step[] = [];
    const entries = [];
    for (const placed of requests) {
      const path = `${folder}.mrs/${placed.id}`;
      const depth = 1 + (await commitsBetween(source, placed.baseSha, placed.mergeSha));
      steps.push(
        ...mergeRequestSteps(`../../${name}`, depth, {
          folder: path,
          branch: `mr-${placed.id}`,
          sha: placed.mergeSha,
          saveAs,
        }),
      );
      entries.push({ ...describeRequest(placed), path });
    }
    const sha = await source.head();
    return {
      steps: [...cloneSteps(url, { folder, branch, sha, saveAs }), ...steps],
      total,
      result: { path: folder, branch, head_sha: sha, saved_as: saveAs, ...(since && { merge_requests: entries }) },
    };
  });
}

/** Carries out a plan on this machine. Only its fetches get the token. */
export function runClone(task: Task, monitor: Monitor, steps: Step[]): Promise<void> {
  const { settings, signal } = task;
  const access = accessOf(monitor, settings);
  return withLock(join(homeFolder(settings.home, "clones"), monitorKey(monitor)), signal, async () => {
    for (const [index, step] of steps.entries()) {
      task.progress(`${monitor.name}: ${step.description}`, index, steps.length);
      const isFetch = step.argv.includes("fetch");
      const env = { LC_ALL: "C", ...(isFetch && accessVariables(access)) };
      const { exitCode, output } = await tryStep({ ...step, env }, { signal, timeoutMs: monitor.fetchSeconds * 1000 });
      if (exitCode === 0) continue;
      const message = `The clone of ${monitor.name} stopped at "${step.description}", and nothing is lost. If local work is in the way, move it, or call again with force, which saves it first.`;
      throw (isFetch && remoteFault(access, output)) || new TiaError("clone_failed", withOutput(message, output));
    }
  });
}
