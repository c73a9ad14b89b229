import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readdir, rename, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { codeOf, TiaError } from "../errors.ts";
import { withLock } from "./folder-lock.ts";
import { type GitResult, git, tryGit } from "./git.ts";
import { accessVariables, type RemoteAccess, remoteFault, unreachable } from "./remote-access.ts";

const ALL_REFS = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];

const SETTINGS = [
  // A watermark may name a commit that a force push has taken off every branch.
  "gc.pruneExpire=never",
  // A pack appears at once. Loose objects would show a reader a commit before its files.
  "fetch.unpackLimit=1",
];

const DRAFT_PREFIX = "draft-";

/** A monitor may be taken out for a while, or be in the config of another process with the same `TIA_HOME`. */
const UNUSED_MS = 7 * 86_400_000;

/** Holds a folder for each mirror. */
export const mirrorsFolder = (home: string): string => join(home, "mirrors");

export const isMirror = (home: string, directory: string): boolean =>
  dirname(dirname(directory)) === mirrorsFolder(home);

/** Deletes the mirrors that `kept` does not name, once nothing has fetched into them for a week. */
export async function removeUnusedMirrors(home: string, kept: string[]): Promise<void> {
  for (const name of await readdir(mirrorsFolder(home)).catch(() => [])) {
    const folder = join(mirrorsFolder(home), name);
    // Each fetch makes its lock in the folder, which renews the folder's time.
    const stats = await stat(folder).catch(() => undefined);
    if (stats && !kept.includes(name) && Date.now() - stats.mtimeMs > UNUSED_MS) await remove(folder);
  }
}

/** A bare copy of a remote, only to read. It is disposable, and several processes may share it. */
export class Mirror {
  readonly directory: string;
  /** Without it, git would take a damaged mirror for a plain folder of whatever repository lies above. */
  readonly env: Record<string, string>;
  private lastFetch: { startedAt: number; fault?: unknown } = { startedAt: -1 };

  constructor(
    private readonly folder: string,
    private readonly branch: string,
  ) {
    this.directory = join(folder, "mirror.git");
    this.env = { GIT_DIR: this.directory };
  }

  get exists(): boolean {
    return existsSync(this.directory);
  }

  /** Makes it as new as the remote was at `askedAt` (by `performance.now`). Callers that waited together share one fetch. */
  async update(access: RemoteAccess, askedAt: number, signal: AbortSignal): Promise<void> {
    const isDue = () => this.lastFetch.startedAt < askedAt;
    if (isDue()) {
      await this.locked(signal, async () => {
        if (!isDue()) return;
        const startedAt = performance.now();
        const fault = await this.fetchOrBuild(access, signal).catch((error: unknown) => error);
        signal.throwIfAborted();
        this.lastFetch = { startedAt, fault };
      });
    }
    if (this.lastFetch.fault) throw this.lastFetch.fault;
  }

  /** Asks for a commit that is on no branch, which not every remote allows. */
  async fetchCommit(access: RemoteAccess, sha: string, signal: AbortSignal): Promise<void> {
    await this.locked(signal, () => this.fetch(access, [sha], signal));
  }

  /** Reads every object, and builds the mirror again if one is damaged or missing. Says whether it did. */
  repair(access: RemoteAccess, signal: AbortSignal): Promise<boolean> {
    return this.locked(signal, async () => {
      const options = { env: this.env, signal, timeoutMs: access.fetchSeconds * 1000 };
      if ((await tryGit(this.directory, ["fsck", "--no-dangling"], options)).exitCode === 0) return false;
      await this.build(access, signal);
      return true;
    });
  }

  private async locked<Result>(signal: AbortSignal, work: () => Promise<Result>): Promise<Result> {
    await mkdir(this.folder, { recursive: true, mode: 0o700 });
    return withLock(this.directory, signal, work);
  }

  private async fetchOrBuild(access: RemoteAccess, signal: AbortSignal): Promise<void> {
    if (this.exists) {
      let result = await this.fetch(access, ALL_REFS, signal);
      if (/\.lock': File exists/.test(result.stderr)) {
        await this.removeLockFiles();
        result = await this.fetch(access, ALL_REFS, signal);
      }
      if (result.exitCode === 0) return;
      const fault = diskFault(result.stderr) ?? remoteFault(access, result.stderr);
      if (fault) throw fault;
    }
    await this.build(access, signal);
  }

  private fetch(access: RemoteAccess, refs: string[], signal: AbortSignal): Promise<GitResult> {
    const options = ["--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules"];
    return talk(
      this.directory,
      ["fetch", ...options, "--end-of-options", access.url, ...refs],
      access,
      signal,
      this.env,
    );
  }

  /** The old mirror stays until the new one is whole. */
  private async build(access: RemoteAccess, signal: AbortSignal): Promise<void> {
    for (const name of await readdir(this.folder)) {
      if (name.startsWith(DRAFT_PREFIX)) await remove(join(this.folder, name));
    }
    const draft = await mkdtemp(join(this.folder, DRAFT_PREFIX));
    try {
      const options = ["--quiet", "--bare", "--no-local", "--template=", ...SETTINGS.map((pair) => `--config=${pair}`)];
      const { exitCode, stderr } = await talk(draft, ["clone", ...options, "--", access.url, "new"], access, signal);
      if (exitCode !== 0) throw diskFault(stderr) ?? remoteFault(access, stderr) ?? unreachable(access, stderr);
      const built = join(draft, "new");
      await git(built, ["symbolic-ref", "HEAD", `refs/heads/${this.branch}`], { env: { GIT_DIR: built } });
      if (this.exists) await rename(this.directory, join(draft, "old"));
      await rename(built, this.directory);
    } finally {
      await remove(draft);
    }
  }

  /** Left by a git that was killed. */
  private async removeLockFiles(): Promise<void> {
    for (const name of await readdir(this.directory, { recursive: true })) {
      if (name.endsWith(".lock")) await remove(join(this.directory, name));
    }
  }
}

const remove = (path: string) => rm(path, { recursive: true, force: true, maxRetries: 3 });

const diskFault = (output: string) =>
  /No space left|quota exceeded/i.test(output)
    ? new TiaError("disk_full", "The disk that holds TIA_HOME is full. Free some space, then try again.")
    : undefined;

async function talk(directory: string, args: string[], access: RemoteAccess, signal: AbortSignal, env = {}) {
  try {
    const timeoutMs = access.fetchSeconds * 1000;
    return await tryGit(directory, args, { env: { ...accessVariables(access), ...env }, signal, timeoutMs });
  } catch (error) {
    if (codeOf(error) !== "git_timeout") throw error;
    throw unreachable(access, `The fetch passed its time limit of ${access.fetchSeconds} s (fetchSeconds).`);
  }
}
