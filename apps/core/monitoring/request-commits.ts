import { TiaError } from "../errors.ts";
import { type Commit, isAncestor, readCommits, titleOf } from "./commits.ts";
import type { OwnCommit } from "./forges/forge.ts";
import type { MergeRequest, PlacedRequest } from "./merge-requests.ts";
import type { Source } from "./source.ts";

const isCopyOf = (commit: Commit, { message, authoredAt }: OwnCommit) =>
  commit.subject === titleOf(message) && (!authoredAt || authoredAt.getTime() === commit.authoredAt.getTime());

/** The commit, or its copy on the branch: GitLab names the commit from before its own rebase. */
export async function onBranch(source: Source, sha: string | null | undefined): Promise<Commit | undefined> {
  const head = await source.head();
  const found = sha && (await source.find(sha));
  const [named] = found ? await readCommits(source, [found], ["--max-count=1"]) : [];
  if (!named || (await isAncestor(source, named.sha, head))) return named;
  const later = await readCommits(source, [head, `^${named.sha}`], ["--first-parent"]);
  return later.findLast((commit) => isCopyOf(commit, { message: named.subject, authoredAt: named.authoredAt }));
}

/**
 * The branch's head before a merge. No forge says whether it squashed or rebased, so this walks back while it finds
 * copies of the request's own commits. That also holds when a rebase dropped some of them.
 */
async function headBefore(source: Source, merge: Commit, ownCommits?: () => Promise<OwnCommit[]>): Promise<string> {
  const own = ownCommits && merge.parents.length === 1 ? await ownCommits() : [];
  if (own.length < 2) return merge.parents[0] ?? merge.sha;
  const line = await readCommits(source, [merge.sha], ["--first-parent", `--max-count=${own.length + 1}`]);
  const base = line.slice(1).find((commit) => !own.some((original) => isCopyOf(commit, original)));
  return (base ?? line.at(-1) ?? merge).sha;
}

/** Finds where a merge request starts and ends on the branch. */
export async function place(
  source: Source,
  request: MergeRequest,
  ownCommits?: () => Promise<OwnCommit[]>,
): Promise<PlacedRequest> {
  const merge = await onBranch(source, request.mergeSha);
  if (!merge) {
    const fault = request.mergeSha
      ? `The branch lacks its commit ${request.mergeSha}, as after a force push`
      : "The forge names no commit for it";
    throw new TiaError("unknown_ref", `Merge request ${request.id} cannot be found. ${fault}. Start after it.`);
  }
  const named = request.baseSha && (await source.find(request.baseSha));
  return { ...request, mergeSha: merge.sha, baseSha: named || (await headBefore(source, merge, ownCommits)) };
}
