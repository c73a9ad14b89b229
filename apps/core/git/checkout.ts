import { TiaError } from "../errors.ts";
import { askGit, git, tryGit } from "./git.ts";
import type { Range } from "./snapshot.ts";

/** The base when a caller names none, best first. `origin/HEAD` is the remote's default branch. */
const DEFAULT_BASES = ["refs/remotes/origin/main", "refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master"];
export const DEFAULT_BASE = "origin/main";

/** The top of the work tree that holds the folder. */
export async function findCheckout(path: string): Promise<string> {
  const { exitCode, stdout, stderr } = await tryGit(path, ["rev-parse", "--show-toplevel"]);
  if (exitCode === 0) return stdout.toString().replace(/\n$/, "");
  throw new TiaError("not_a_repository", `${path} is not in a git work tree. Name a folder of a checkout. (${stderr})`);
}

export const findCommit = async (directory: string, ref: string) =>
  // Git reads a leading `^` as "not", and no process takes a NUL.
  /^\^|\0/.test(ref)
    ? undefined
    : askGit(directory, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${ref}^{commit}`]);

export const isShallow = async (directory: string) =>
  (await git(directory, ["rev-parse", "--is-shallow-repository"])) === "true";

/** The SHA of the commit that a caller's ref names. */
export async function resolveCommit(directory: string, ref: string): Promise<string> {
  const sha = await findCommit(directory, ref);
  if (sha) return sha;
  if (!(await askGit(directory, ["rev-list", "--max-count=1", "--all"]))) {
    throw new TiaError("empty_repository", "The repository has no commits, so there is no base. Commit first.");
  }
  const remedy = (await isShallow(directory))
    ? "This is a shallow clone: fetch that ref with its history (in GitHub Actions, set fetch-depth: 0)."
    : "Check the spelling, or fetch it.";
  throw new TiaError("unknown_ref", `"${ref}" names no commit in this repository. ${remedy}`);
}

/** The newest commit in the history of both refs. */
export async function mergeBase(directory: string, base: string, head: string): Promise<string> {
  const sha = (base + head).includes("\0")
    ? undefined
    : await askGit(directory, ["merge-base", "--end-of-options", base, head]);
  if (sha) return sha;
  await resolveCommit(directory, head);
  await resolveCommit(directory, base);
  throw new TiaError(
    "no_merge_base",
    (await isShallow(directory))
      ? `This shallow clone has no merge base of ${base} and ${head}. Run "git fetch --unshallow" (in GitHub Actions, set fetch-depth: 0).`
      : `${base} and ${head} have no history in common. Name another base.`,
  );
}

async function defaultBase(root: string): Promise<string> {
  const lines = await git(root, ["for-each-ref", "--format=%(refname) %(symref)", ...DEFAULT_BASES]);
  const targets = new Map(lines.split("\n").map((line) => [line.split(" ")[0], line.trim().split(" ").at(-1)]));
  const found = DEFAULT_BASES.map((ref) => targets.get(ref)).find(Boolean);
  if (found) return found.replace(/^refs\/(remotes|heads)\//, "");
  await resolveCommit(root, "HEAD");
  throw new TiaError(
    "unknown_ref",
    `This repository has no ${DEFAULT_BASE}, default branch, main or master to compare with. Name a base, or fetch one.`,
  );
}

/** From the merge base with `baseRef` to the working tree. The result's `baseRef` is the one that was used. */
export async function checkoutRange(root: string, baseRef = DEFAULT_BASE): Promise<Range & { baseRef: string }> {
  const used = baseRef === DEFAULT_BASE ? await defaultBase(root) : baseRef;
  return { directory: root, base: await mergeBase(root, used, "HEAD"), baseRef: used };
}
