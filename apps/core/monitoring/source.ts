import { join } from "node:path";
import { LRUCache } from "lru-cache";
import type { Call, Service } from "../access/context.ts";
import { lazy, valueFor } from "../collections.ts";
import { MONITORS_FILE, type Monitor } from "../config/monitors.ts";
import { codeOf, TiaError } from "../errors.ts";
import { git } from "../git/git.ts";
import { identifyFolder } from "../git/identity.ts";
import { Mirror, mirrorsFolder, removeUnusedMirrors } from "../git/mirror.ts";
import { remoteHead } from "../git/remote-head.ts";
import { isWebUrl } from "../git/remote-url.ts";
import type { Objects } from "../git/snapshot.ts";
import { listed } from "../text.ts";
import { accessOf, monitorKey, readMonitors } from "./monitors.ts";

/** A call, or work in the background. */
export type Task = Service & Pick<Call, "signal" | "progress">;

/** The commits of a monitored repository: its own folder if it is `local`, else its mirror. */
export interface Source {
  /** A git folder, with no work tree around it. */
  directory: string;
  /** For every git command in `directory`. */
  env: Record<string, string>;
  /** The branch's head, as the remote has it when this is first called. */
  head(): Promise<string>;
  /** The commit that a ref names now. A SHA that is already here needs no remote. */
  find(ref: string): Promise<string | undefined>;
}

export const isSha = (text: string): boolean => /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(text);

/** Callers write a branch as their clone has it, with `origin/` before it. */
async function lookUp({ directory, env }: Objects, ref: string): Promise<string | undefined> {
  if (/\p{Cc}/u.test(ref)) return undefined;
  const input = `${ref}^{commit}\n${ref.replace(/^origin\//, "")}^{commit}\n`;
  return (await git(directory, ["cat-file", "--batch-check=%(objectname)"], { env, input, shared: true }))
    .split("\n")
    .find(isSha);
}

async function branchHead(place: Objects, { name, branch }: Monitor): Promise<string> {
  const head = await lookUp(place, `refs/heads/${branch}`);
  if (head) return head;
  const { directory, env } = place;
  const names = await git(directory, ["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"], { env });
  if (names === "") throw new TiaError("empty_repository", `${name} has no commits yet. Push one to ${branch}.`);
  const branches = names.split("\n");
  // A branch that is listed but names no commit has lost its objects.
  if (branches.includes(branch)) throw new TiaError("git_failed", `${branch} of ${name} is damaged. Run "git fsck".`);
  throw new TiaError(
    "unknown_ref",
    `${name} has no branch "${branch}". Set "branch" in ${MONITORS_FILE} to one that it has: ${listed(branches, 5)}.`,
  );
}

/** What this process has learnt of a mirror, so that a warm call starts no git process. */
interface Memory {
  mirror: Mirror;
  commits: LRUCache<string, true>;
  head?: string;
  /** Set when only git gets through, as behind a proxy. */
  askGitUntil?: number;
}

const memories = new Map<string, Memory>();
/** The bases and heads that a team has in use at one time. */
const RECENT_COMMITS = 256;
/** Then the shortcut gets another try, in case its failure was a passing one. */
const ASK_GIT_MS = 10 * 60_000;

function memoryOf(task: Task, monitor: Monitor): Memory {
  const folder = join(mirrorsFolder(task.settings.home), monitorKey(monitor));
  return valueFor(memories, folder, () => ({
    mirror: new Mirror(folder, monitor.branch),
    commits: new LRUCache<string, true>({ max: RECENT_COMMITS }),
  }));
}

export const removeOldMirrors = (service: Service): Promise<void> =>
  removeUnusedMirrors(service.settings.home, readMonitors(service).repositories.map(monitorKey));

function mirrorSource(task: Task, monitor: Monitor, memory: Memory): Source {
  const { mirror, commits } = memory;
  const { signal } = task;
  const access = accessOf(monitor, task.settings);
  const openedAt = performance.now();
  const update = async (askedAt = openedAt) => {
    task.progress(`Fetching ${monitor.name}`);
    // Only a server has schedules, so room is also made when it is needed.
    if (!mirror.exists) await removeOldMirrors(task);
    return mirror.update(access, askedAt, signal);
  };

  async function head(): Promise<string> {
    const askedAt = performance.now();
    const canAsk = memory.head && isWebUrl(access.url) && askedAt > (memory.askGitUntil ?? 0) && mirror.exists;
    const answer = canAsk ? await remoteHead(access, monitor.branch, signal).catch(() => null) : undefined;
    if (answer && answer === memory.head) return answer;
    await update(askedAt);
    if (answer === null) memory.askGitUntil = askedAt + ASK_GIT_MS;
    memory.head = await branchHead(mirror, monitor);
    commits.set(memory.head, true);
    return memory.head;
  }

  async function findSha(sha: string): Promise<string | undefined> {
    if (mirror.exists && commits.get(sha)) return sha;
    let found = mirror.exists ? await lookUp(mirror, sha) : undefined;
    found ??= await update().then(() => lookUp(mirror, sha));
    found ??= await mirror.fetchCommit(access, sha, signal).then(() => lookUp(mirror, sha));
    if (found) commits.set(found, true);
    return found;
  }

  async function find(ref: string): Promise<string | undefined> {
    if (isSha(ref)) return findSha(ref);
    await update();
    return lookUp(mirror, ref);
  }

  return { directory: mirror.directory, env: mirror.env, head: lazy(head), find };
}

/** The commits that local repositories were seen to have, as folder and SHA. */
const localCommits = new LRUCache<string, true>({ max: RECENT_COMMITS });

async function withLocalSource<Result>(monitor: Monitor, use: (source: Source) => Promise<Result>): Promise<Result> {
  const { gitFolder } = await identifyFolder(monitor.url);
  const place = { directory: gitFolder, env: { GIT_DIR: gitFolder } };
  const head = lazy(() => branchHead(place, monitor));
  let recalled = false;
  async function find(ref: string) {
    if (localCommits.get(gitFolder + ref)) {
      recalled = true;
      return ref;
    }
    const sha = await lookUp(place, ref);
    if (sha) localCommits.set(gitFolder + sha, true);
    return sha;
  }
  return use({ ...place, head, find }).catch((error: unknown) => {
    if (!recalled || codeOf(error) !== "git_failed") throw error;
    // Git may have pruned such a commit since, which asking again will name.
    localCommits.clear();
    return use({ ...place, head, find });
  });
}

/**
 * Calls `use` with the repository, as it is now or later. If git fails in a mirror that proves to be damaged, the
 * mirror is built again and `use` runs a second time.
 */
export async function withSource<Result>(
  task: Task,
  monitor: Monitor,
  use: (source: Source) => Promise<Result>,
): Promise<Result> {
  if (monitor.platform === "local") return withLocalSource(monitor, use);

  const memory = memoryOf(task, monitor);
  try {
    return await use(mirrorSource(task, monitor, memory));
  } catch (error) {
    if (!(error instanceof TiaError && error.code === "git_failed")) throw error;
    memory.head = undefined;
    memory.commits.clear();
    task.progress(`Checking the mirror of ${monitor.name}`);
    if (await memory.mirror.repair(accessOf(monitor, task.settings), task.signal)) {
      task.log.warn({ repository: monitor.name, cause: error.message }, "A damaged mirror was built again");
    }
    // Also when it was sound, since another process may have just replaced it.
    return use(mirrorSource(task, monitor, memory));
  }
}

/** The commit that a caller's ref names. */
export async function commitOf(source: Source, ref: string): Promise<string> {
  const sha = await source.find(ref);
  if (sha) return sha;
  throw new TiaError("unknown_ref", `"${ref}" names no commit in this repository. Check the spelling, or push it.`);
}
