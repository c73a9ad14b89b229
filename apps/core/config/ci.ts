import { readFileSync } from "node:fs";

/** What a CI service says about the job that this process runs in. */
export interface Ci {
  service: "GitHub Actions" | "GitLab CI";
  /** What the change is compared with: a SHA, or `origin/BRANCH` where the event names no commit. */
  base?: string;
  /** Where `base` comes from, such as "the pull request's base", or else why there is none. */
  baseReason: string;
  /** The repository, for a job that has no checkout. */
  remoteUrl?: string;
  commit?: string;
  /** The branch under test, which a detached checkout cannot tell. */
  branch?: string;
  /** The same in all jobs of one pipeline run, so that their shards merge. */
  runKey?: string;
  /** Set where a retried job keeps its run key: the job's name, and an id that is new on each try. */
  job?: { name: string; id: string };
}

type Base = Pick<Ci, "base" | "baseReason">;

/** Both services write zeros for "no commit". */
const shaOf = (text: string | undefined) => (text && /^(?!0+$)[0-9a-f]{40,64}$/.test(text) ? text : undefined);

function baseOf(known: { request?: string; before?: string; branch?: string; defaultBranch?: string }): Base {
  const { branch, defaultBranch } = known;
  const [request, before] = [shaOf(known.request), shaOf(known.before)];
  if (request) return { base: request, baseReason: "the pull request's base" };
  if (before) return { base: before, baseReason: "the commit before the push" };
  if (branch && defaultBranch && branch !== defaultBranch) {
    return { base: `origin/${defaultBranch}`, baseReason: "the default branch" };
  }
  return { baseReason: "the CI event is neither a pull request nor a push with an earlier commit" };
}

/** The text at a path of keys in GitHub's event. zod would cost `tia affected` more than these few fields are worth. */
function eventReader(path: string | undefined): (...keys: string[]) => string | undefined {
  let event: unknown;
  try {
    event = path && JSON.parse(readFileSync(path, "utf8"));
  } catch {
    // A job's own container may get the variables without the file. Then no commit is known.
  }
  return (...keys) => {
    const value = keys.reduce((outer, key) => (outer instanceof Object ? Reflect.get(outer, key) : undefined), event);
    return typeof value === "string" ? value : undefined;
  };
}

function gitHub(env: NodeJS.ProcessEnv): Ci {
  const event = eventReader(env.GITHUB_EVENT_PATH);
  const branch = env.GITHUB_HEAD_REF || (env.GITHUB_REF_TYPE === "tag" ? undefined : env.GITHUB_REF_NAME);
  return {
    service: "GitHub Actions",
    ...baseOf({
      request: event("pull_request", "base", "sha") ?? event("merge_group", "base_sha"),
      before: event("before"),
      branch,
      defaultBranch: env.GITHUB_BASE_REF || event("repository", "default_branch"),
    }),
    remoteUrl: env.GITHUB_REPOSITORY && `${env.GITHUB_SERVER_URL}/${env.GITHUB_REPOSITORY}`,
    commit: shaOf(env.GITHUB_SHA),
    branch,
    runKey: env.GITHUB_RUN_ID && `github-${env.GITHUB_RUN_ID}-${env.GITHUB_RUN_ATTEMPT || 1}`,
  };
}

function gitLab(env: NodeJS.ProcessEnv): Ci {
  const branch =
    env.CI_MERGE_REQUEST_SOURCE_BRANCH_NAME ||
    env.CI_COMMIT_BRANCH ||
    (env.CI_COMMIT_TAG ? undefined : env.CI_COMMIT_REF_NAME);
  return {
    service: "GitLab CI",
    ...baseOf({
      // The first is set only where the pipeline runs on the merged result.
      request: env.CI_MERGE_REQUEST_TARGET_BRANCH_SHA || env.CI_MERGE_REQUEST_DIFF_BASE_SHA,
      before: env.CI_COMMIT_BEFORE_SHA,
      branch,
      defaultBranch: env.CI_MERGE_REQUEST_TARGET_BRANCH_NAME || env.CI_DEFAULT_BRANCH,
    }),
    remoteUrl: env.CI_PROJECT_URL,
    commit: shaOf(env.CI_COMMIT_SHA),
    branch,
    runKey: env.CI_PIPELINE_ID && `gitlab-${env.CI_PIPELINE_ID}`,
    job: env.CI_JOB_NAME && env.CI_JOB_ID ? { name: env.CI_JOB_NAME, id: env.CI_JOB_ID } : undefined,
  };
}

export function readCi(env: NodeJS.ProcessEnv): Ci | undefined {
  if (env.GITHUB_ACTIONS === "true") return gitHub(env);
  if (env.GITLAB_CI === "true") return gitLab(env);
  return undefined;
}
