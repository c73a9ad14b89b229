import { groupBy } from "../collections.ts";
import type { Monitor } from "../config/monitors.ts";
import { TiaError } from "../errors.ts";
import { git } from "../git/git.ts";
import { readCommits, titleOf } from "./commits.ts";
import { type Connection, getAll, getOne } from "./forges/client.ts";
import type { Forge, Listed } from "./forges/forge.ts";
import { forgeOf } from "./forges/forges.ts";
import { tokenOf } from "./monitors.ts";
import { onBranch, place } from "./request-commits.ts";
import type { Source, Task } from "./source.ts";

/** A point in a branch's history: a time, or a merge request. */
export interface Since {
  date?: Date;
  id?: string;
}

export type MergeRequest = Listed & { mergedAt: Date };

/** With both ends found in the repository. */
export type PlacedRequest = MergeRequest & { mergeSha: string; baseSha: string };

export interface MergeHistory {
  /** Those merged into the branch on or after `date`, in the order of merging. */
  mergedSince(date: Date): Promise<MergeRequest[]>;
  find(id: string): Promise<MergeRequest>;
  place(request: MergeRequest): Promise<PlacedRequest>;
}

export const describeRequest = ({ id, title, author, mergedAt, mergeSha, baseSha }: PlacedRequest) => ({
  id,
  title: titleOf(title),
  author: titleOf(author),
  merged_at: mergedAt.toISOString(),
  base_sha: baseSha,
  merge_sha: mergeSha,
});

const isMerged = (request: Listed): request is MergeRequest => Boolean(request.mergedAt);

/** Times are to the second, and a merge queue lands several requests in one. The branch tells their order. */
async function inMergeOrder(source: Source, requests: MergeRequest[]): Promise<MergeRequest[]> {
  const together = groupBy(requests, ({ mergedAt }) => mergedAt.getTime());
  const tied = [...together.values()].filter((group) => group.length > 1).flat();
  const { directory, env } = source;
  const line =
    tied.length > 0 ? await git(directory, ["rev-list", "--first-parent", await source.head()], { env }) : "";
  const ages = new Map<MergeRequest, number>();
  for (const request of tied) ages.set(request, line.indexOf((await onBranch(source, request.mergeSha))?.sha ?? ""));
  const age = (request: MergeRequest) => ages.get(request) ?? 0;
  return requests.toSorted((a, b) => a.mergedAt.getTime() - b.mergedAt.getTime() || age(b) - age(a));
}

function forgeHistory(
  { list, one, commits }: Forge,
  connection: Connection,
  { name, branch }: Monitor,
  source: Source,
): MergeHistory {
  const isIntoBranch = ({ targetBranch }: Listed) => !targetBranch || targetBranch === branch;
  // A merge is an update, so nothing that was last updated before `date` was merged after it.
  const listed = (date: Date) =>
    getAll(list.url(date), list.page, connection, (items) => (items.at(-1)?.updatedAt ?? date) < date);

  return {
    async mergedSince(date) {
      const requests = (await listed(date))
        .filter(isMerged)
        .filter((request) => isIntoBranch(request) && request.mergedAt >= date);
      // An update while the pages are read pushes an entry onto the next page too.
      return inMergeOrder(source, [...new Map(requests.map((request) => [request.id, request])).values()]);
    },
    async find(id) {
      const request = one
        ? await getOne(one.url(id), one.request, connection)
        : (await listed(new Date(0))).find((request) => request.id === id);
      if (request && isMerged(request) && isIntoBranch(request)) return request;
      const fault = request ? `was not merged into ${branch}` : "does not exist, or the token may not read it";
      throw new TiaError("unknown_merge_request", `Merge request ${id} of ${name} ${fault}. Give another sinceMrId.`);
    },
    place: (request) =>
      place(source, request, commits && (() => getAll(commits.url(request.id), commits.page, connection))),
  };
}

/** Long enough to be unique in the largest repositories. */
const SHORT_SHA = 12;

/** With no API, the merge commits of the branch's first-parent history stand for merge requests. */
function gitHistory({ name }: Monitor, source: Source): MergeHistory {
  return {
    async mergedSince(date) {
      const merges = await readCommits(source, [await source.head()], ["--first-parent", "--merges", "--reverse"]);
      return merges
        .filter(({ committedAt }) => committedAt >= date)
        .map(({ sha, subject, author, committedAt }) => ({
          id: sha.slice(0, SHORT_SHA),
          title: subject,
          author,
          mergedAt: committedAt,
          mergeSha: sha,
        }));
    },
    async find() {
      throw new TiaError(
        "invalid_input",
        `${name} has no forge that lists merge requests. Give sinceDate in place of sinceMrId.`,
      );
    },
    place: (request) => place(source, request),
  };
}

export function mergeHistory({ settings, signal }: Task, monitor: Monitor, source: Source): MergeHistory {
  const forge = forgeOf(monitor);
  if (!forge) return gitHistory(monitor, source);
  const connection = {
    headers: forge.headers(tokenOf(monitor, settings)),
    timeoutMs: monitor.silenceSeconds * 1000,
    signal,
  };
  return forgeHistory(forge, connection, monitor, source);
}
