import { z } from "zod";
import type { Monitor } from "../../config/monitors.ts";
import { bearer, type Forge, pageOf, projectPath, requestId, sha, time, webOrigin } from "./forge.ts";

const request = z
  .object({
    iid: requestId,
    title: z.string(),
    state: z.string().default("merged"),
    author: z.object({ username: z.string() }).nullish(),
    target_branch: z.string().optional(),
    updated_at: time.optional(),
    merged_at: time.nullish(),
    merge_commit_sha: sha,
    squash_commit_sha: sha,
    sha,
  })
  .transform((request) => ({
    id: request.iid,
    title: request.title,
    author: request.author?.username ?? "",
    targetBranch: request.target_branch,
    updatedAt: request.updated_at,
    // An imported request has no time of merging.
    mergedAt: request.state === "merged" ? (request.merged_at ?? request.updated_at) : undefined,
    // A fast-forward makes no commit of its own.
    mergeSha: request.merge_commit_sha || request.squash_commit_sha || request.sha,
  }));

const commit = z
  .object({ message: z.string(), authored_date: time.nullish() })
  .transform(({ message, authored_date }) => ({ message, authoredAt: authored_date }));

export function gitlab(monitor: Monitor): Forge {
  const apiBase = monitor.apiBase ?? `${webOrigin(monitor)}/api/v4`;
  const requests = `${apiBase}/projects/${encodeURIComponent(projectPath(monitor).join("/"))}/merge_requests`;
  const query = `state=merged&target_branch=${encodeURIComponent(monitor.branch)}&order_by=updated_at&sort=desc&per_page=100`;
  return {
    // Unlike `PRIVATE-TOKEN`, this header does not follow a redirect to another host.
    headers: bearer,
    list: { url: (since) => `${requests}?${query}&updated_after=${since.toISOString()}`, page: pageOf(request) },
    one: { url: (id) => `${requests}/${id}`, request },
    commits: { url: (id) => `${requests}/${id}/commits?per_page=100`, page: pageOf(commit) },
  };
}
