import { z } from "zod";
import type { Monitor } from "../../config/monitors.ts";
import { bearer, type Forge, ownerAndRepo, pageOf, requestId, sha, time, webOrigin } from "./forge.ts";

const request = z
  .object({
    number: requestId,
    title: z.string(),
    user: z.object({ login: z.string() }).nullish(),
    base: z.object({ ref: z.string().optional() }).nullish(),
    updated_at: time.optional(),
    merged_at: time.nullish(),
    merge_commit_sha: sha,
  })
  .transform((pull) => ({
    id: pull.number,
    title: pull.title,
    author: pull.user?.login ?? "",
    targetBranch: pull.base?.ref,
    updatedAt: pull.updated_at,
    mergedAt: pull.merged_at,
    mergeSha: pull.merge_commit_sha,
  }));

const commit = z
  .object({ commit: z.object({ message: z.string(), author: z.object({ date: time.nullish() }).nullish() }) })
  .transform(({ commit }) => ({ message: commit.message, authoredAt: commit.author?.date }));

/** GitHub's pull requests, whose paths and fields Gitea shares. */
export function pullsApi(apiBase: string, monitor: Monitor, queries: { list: string; commits: string }) {
  const pulls = `${apiBase}/repos/${ownerAndRepo(monitor)}/pulls`;
  return {
    list: { url: () => `${pulls}?state=closed&${queries.list}`, page: pageOf(request) },
    one: { url: (id: string) => `${pulls}/${id}`, request },
    commits: { url: (id: string) => `${pulls}/${id}/commits?${queries.commits}`, page: pageOf(commit) },
  };
}

function defaultApiBase(monitor: Monitor): string {
  const origin = webOrigin(monitor);
  const host = new URL(origin).hostname.replace(/^(www|ssh)\./, "");
  return host === "github.com" || host.endsWith(".ghe.com") ? `https://api.${host}` : `${origin}/api/v3`;
}

export const github = (monitor: Monitor): Forge => ({
  // Later versions of the API have no `merge_commit_sha`.
  headers: (token) => ({
    Accept: "application/vnd.github+json",
    "X-GitHub-Api-Version": "2022-11-28",
    ...bearer(token),
  }),
  ...pullsApi(monitor.apiBase ?? defaultApiBase(monitor), monitor, {
    list: `base=${encodeURIComponent(monitor.branch)}&sort=updated&direction=desc&per_page=100`,
    commits: "per_page=100",
  }),
});
