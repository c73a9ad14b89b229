import { join } from "node:path";
import { expect, test } from "vitest";
import { temporaryFolder, writeFiles } from "../../../test/support/repository.ts";
import { readCi } from "./ci.ts";

const [BASE, HEAD, OTHER, NONE] = ["a", "b", "c", "0"].map((digit) => digit.repeat(40));

function gitHub(event, env = {}) {
  const folder = temporaryFolder();
  writeFiles(folder, { event: JSON.stringify({ repository: { default_branch: "main" }, ...event }) });
  const job = { GITHUB_SHA: HEAD, GITHUB_REF_NAME: "main", GITHUB_RUN_ID: "7", GITHUB_RUN_ATTEMPT: "2" };
  return readCi({
    GITHUB_ACTIONS: "true",
    GITHUB_EVENT_PATH: join(folder, "event"),
    GITHUB_HEAD_REF: "",
    ...job,
    ...env,
  });
}

const gitLab = (env) =>
  readCi({ GITLAB_CI: "true", CI_DEFAULT_BRANCH: "main", CI_COMMIT_SHA: HEAD, CI_PIPELINE_ID: "7", ...env });

test("GitHub Actions", () => {
  expect(gitHub({ before: BASE })).toMatchObject({ base: BASE, commit: HEAD, branch: "main", runKey: "github-7-2" });
  // An update of a pull request also has `before`, which would hide its earlier commits.
  const update = { before: OTHER, pull_request: { base: { sha: BASE } } };
  expect(gitHub(update, { GITHUB_REF_NAME: "3/merge", GITHUB_HEAD_REF: "topic" })).toMatchObject({
    base: BASE,
    branch: "topic",
  });
  expect(gitHub({ merge_group: { base_sha: BASE } }).base).toBe(BASE);
  expect(gitHub({ before: NONE }, { GITHUB_REF_NAME: "topic" }).base).toBe("origin/main");
  expect(gitHub({}, { GITHUB_REF_NAME: "v1", GITHUB_REF_TYPE: "tag" })).toMatchObject({ branch: undefined });
  for (const ci of [gitHub({}), gitHub({ before: "--all" }), gitHub({}, { GITHUB_EVENT_PATH: "missing" })]) {
    expect(ci.base).toBeUndefined();
  }
});

test("GitLab CI", () => {
  const push = gitLab({ CI_COMMIT_BEFORE_SHA: BASE, CI_COMMIT_BRANCH: "main" });
  expect(push).toMatchObject({ base: BASE, commit: HEAD, branch: "main", runKey: "gitlab-7" });
  const request = {
    CI_COMMIT_BEFORE_SHA: NONE,
    CI_MERGE_REQUEST_DIFF_BASE_SHA: BASE,
    CI_MERGE_REQUEST_SOURCE_BRANCH_NAME: "topic",
  };
  expect(gitLab({ ...request, CI_MERGE_REQUEST_TARGET_BRANCH_SHA: "" })).toMatchObject({ base: BASE, branch: "topic" });
  expect(gitLab({ ...request, CI_MERGE_REQUEST_TARGET_BRANCH_SHA: OTHER }).base).toBe(OTHER);
  expect(gitLab({ CI_COMMIT_TAG: "v1", CI_COMMIT_REF_NAME: "v1" }).base).toBeUndefined();
});

test("anywhere else there is no CI", () => expect(readCi({ CI: "true" })).toBeUndefined());
