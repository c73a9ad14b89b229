import { TiaError } from "../errors.ts";
import { git } from "../git/git.ts";
import { readingOf } from "../selection/facts/extract.ts";
import { isForeignCode } from "../selection/file-kinds.ts";

/** What a checkout held when its tests ran. */
export interface WorkState {
  commit: string;
  branch?: string;
  dirty: boolean;
  /** The untracked files that are code. */
  untracked: string[];
}

/** Where runners and installers leave code of their own, also in a project that forgot to ignore it. */
const LEFT_BY_TOOLS = /(^|\/)(node_modules|\.venv|\.gradle|coverage|htmlcov|lcov-report|build\/reports|target\/site)\//;

const isCode = (path: string) => (readingOf(path) !== undefined || isForeignCode(path)) && !LEFT_BY_TOOLS.test(path);

/** Git quotes a path that holds a quote, a backslash or a control character. */
export const unquoted = (path: string): string =>
  path.startsWith('"')
    ? path.slice(1, -1).replace(/\\(.)/g, (_, sign: string) => ({ n: "\n", t: "\t" })[sign] ?? sign)
    : path;

/**
 * Reads `git status --porcelain=v2 --branch`. Reports and other leftovers of a run do not make a checkout dirty, or no
 * two runs would ever be of the same clean commit.
 */
export function parseStatus(status: string, reports: ReadonlySet<string> = new Set()): WorkState {
  const commit = /^# branch\.oid ([0-9a-f]{40,64})$/m.exec(status)?.[1];
  if (!commit)
    throw new TiaError("empty_repository", "A run is recorded for a commit, and there is none. Commit first.");
  const pathsIn = (lines: RegExp) => [...status.matchAll(lines)].map(([, path = ""]) => unquoted(path));
  const untracked = pathsIn(/^\? (.+)$/gm).filter((path) => isCode(path) && !reports.has(path));
  const changed = pathsIn(/^[12u] (?:\S+ ){7}(.+)$/gm).filter((path) => !reports.has(path));
  const branch = /^# branch\.head (?!\(detached\)$)(.+)$/m.exec(status)?.[1];
  return { commit, branch, dirty: changed.length + untracked.length > 0, untracked };
}

export const workState = async (root: string, reports?: ReadonlySet<string>): Promise<WorkState> =>
  parseStatus(await git(root, ["status", "--porcelain=v2", "--branch", "--untracked-files=all"]), reports);
