import { readdirSync } from "node:fs";
import { describe, expect, test, vi } from "vitest";
import { GIT_TOKEN, listenOnLoopback, monitoring, reconfigure } from "../support/git-server.ts";
import { createRepository, temporaryFolder } from "../support/repository.ts";
import { localTools } from "../support/server.ts";

// One history with each way to merge, served in the form that each forge's API documents.

const shop = createRepository({ "a.txt": "" }, `${temporaryFolder()}/team/shop`);
const head = () => shop.git("rev-parse", "HEAD");

function mergeRequest(id: number, mergedAt: string, subjects: string[], merge: (branch: string) => unknown) {
  const branch = `request-${id}`;
  shop.git("switch", "--create", branch);
  const commits = subjects.map((subject) => {
    shop.commit({ [subject]: "" }, `${subject}\n\nThe reason.`);
    return { message: `${subject}\n\nThe reason.`, date: shop.git("log", "-1", "--format=%aI") };
  });
  shop.git("switch", "main");
  const base = shop.commit({}, `Pushed directly before ${id}`);
  merge(branch);
  const isMergeCommit = shop.git("log", "-1", "--format=%P").includes(" ");
  return { id, mergedAt, updatedAt: mergedAt, target: "main", commits, base, sha: head(), isMergeCommit };
}

const merged = mergeRequest(7, "2026-03-01T10:00:00Z", ["m1", "m2"], (branch) => shop.git("merge", "--no-ff", branch));
const squashed = mergeRequest(3, "2026-03-02T00:00:00Z", ["s1", "s2", "s3"], (branch) => {
  shop.git("merge", "--squash", branch);
  shop.commit({}, "s1");
});
// The rebase drops the first of its commits.
const rebased = mergeRequest(9, "2026-03-05T12:00:00Z", ["r0", "r1", "r2", "r3"], (branch) =>
  shop.git("cherry-pick", `${branch}~3..${branch}`),
);
const sameSecond = mergeRequest(4, "2026-03-05T12:00:00Z", ["t1"], (branch) => shop.git("cherry-pick", branch));
const old = (id: number) => ({ ...merged, id, mergedAt: "2025-01-01T00:00:00Z", updatedAt: "2025-01-01T00:00:00Z" });

/** Latest update first, which is not the order of merging. */
const REQUESTS = [
  { ...merged, updatedAt: "2026-04-01T00:00:00Z" },
  { ...merged, id: 11, mergedAt: null, updatedAt: "2026-03-20T00:00:00Z" },
  { ...merged, id: 12, target: "release", mergedAt: "2026-03-03T00:00:00Z", updatedAt: "2026-03-19T00:00:00Z" },
  sameSecond,
  rebased,
  squashed,
  ...[20, 21, 22, 23, 24, 25].map(old),
];

const pull = ({ id, mergedAt, updatedAt, target, sha }) => ({
  id: 1000 + id,
  number: id,
  title: `Request ${id}`,
  user: { login: "author" },
  base: { ref: target, sha: "0".repeat(40) },
  updated_at: updatedAt,
  merged_at: mergedAt,
  merge_commit_sha: sha,
});
const pullCommit = ({ message, date }) => ({ commit: { message, author: { date } } });

const APIS = {
  github: {
    path: "/repos/team/shop/pulls",
    login: `Bearer ${GIT_TOKEN}`,
    query: { state: "closed", base: "main", sort: "updated", direction: "desc" },
    request: pull,
    commit: pullCommit,
  },
  gitea: {
    path: "/repos/team/shop/pulls",
    login: `token ${GIT_TOKEN}`,
    query: { state: "closed", sort: "recentupdate" },
    request: pull,
    commit: pullCommit,
  },
  gitlab: {
    path: `/projects/${encodeURIComponent(shop.path)}/merge_requests`,
    login: `Bearer ${GIT_TOKEN}`,
    query: { state: "merged", target_branch: "main", order_by: "updated_at" },
    request: ({ id, mergedAt, updatedAt, target, sha, isMergeCommit }) => ({
      id: 1000 + id,
      iid: id,
      title: `Request ${id}`,
      state: mergedAt ? "merged" : "closed",
      author: { username: "author" },
      target_branch: target,
      updated_at: updatedAt,
      merged_at: mergedAt,
      merge_commit_sha: isMergeCommit ? sha : null,
      squash_commit_sha: id === squashed.id ? sha : null,
      // The request's own head, which is not on the branch if GitLab rebased it while merging.
      sha:
        id === rebased.id
          ? shop.git("rev-parse", `request-${id}`)
          : isMergeCommit || id === squashed.id
            ? "0".repeat(40)
            : sha,
    }),
    commit: ({ message, date }) => ({ message, authored_date: date }),
  },
};

const PAGE = 2;

async function serveForge(platform: string) {
  const api = APIS[platform];
  const forge = { urls: [], faults: [], headers: {} };
  const apiBase = await listenOnLoopback((request, response) => {
    const url = new URL(request.url, "https://misnamed.invalid");
    const send = (status, body, headers = {}) => response.writeHead(status, headers).end(JSON.stringify(body));
    const sendPage = (items) => {
      const page = Number(url.searchParams.get("page") ?? 1);
      url.searchParams.set("page", String(page + 1));
      const next = page * PAGE < items.length ? `, <${url}>; rel="next"` : "";
      send(200, items.slice((page - 1) * PAGE, page * PAGE), { Link: `<${url.origin}/first>; rel="first"${next}` });
    };
    forge.urls.push(request.url);
    forge.headers = request.headers;
    if (forge.faults.length > 0) return forge.faults.shift()(response);
    if (request.headers.authorization !== api.login) return send(401, { message: "Bad credentials" });
    if (url.pathname === api.path) {
      const isAsDocumented = Object.entries(api.query).every(([name, value]) => url.searchParams.get(name) === value);
      return isAsDocumented ? sendPage(REQUESTS.map(api.request)) : send(422, {});
    }
    const [id, commits] = url.pathname.slice(api.path.length + 1).split("/");
    const found = REQUESTS.find((request) => request.id === Number(id));
    if (!found) return send(404, { message: "Not Found" });
    return commits ? sendPage(found.commits.map(api.commit)) : send(200, api.request(found));
  });
  return { forge, ...(await connect({ platform, apiBase })) };
}

async function connect(settings) {
  const auth = { type: "token", tokenEnv: "TIA_SHOP_TOKEN" };
  const { call, service } = await localTools(
    monitoring({ name: "shop", repoType: "backend", url: shop.path, auth, ...settings }),
  );
  return { call, service, reset: (since) => call("repo_monitor", { action: "reset", name: "shop", ...since }) };
}

describe.each(["github", "gitlab", "gitea"])("%s", (platform) => {
  test("a reset finds the base of a merge, a squash and a rebase, by number and by date", async () => {
    const { forge, reset } = await serveForge(platform);
    for (const { id, base, sha } of [merged, squashed, rebased, sameSecond]) {
      expect(await reset({ sinceMrId: `#${id}` })).toMatchObject({
        watermark: { base, seen: base },
        merge_request: { id: String(id), title: `Request ${id}`, author: "author", merge_sha: sha },
      });
    }
    for (const sinceMrId of [11, 12, 99]) expect((await reset({ sinceMrId })).code).toBe("unknown_merge_request");

    vi.stubEnv("TZ", "America/Los_Angeles");
    expect((await reset({ sinceDate: "2026-03-02T00:00" })).watermark.base).toBe(squashed.base);
    vi.unstubAllEnvs();
    expect(forge.urls.filter((url) => /[?&]page=5/.test(url))).toEqual([]);
    expect((await reset({ sinceDate: "2026-03-02T00:00:01Z" })).watermark.base).toBe(rebased.base);
    expect(await reset({ sinceDate: "2026-03-06" })).toMatchObject({
      watermark: { base: head() },
      message: expect.stringContaining("Nothing was merged"),
    });
  });
});

test("an incremental clone takes what was merged after a request or a date, in the order of merging", async () => {
  const { call, forge } = await serveForge("github");
  const clone = (since) => call("repo_clone", { mode: "incremental", name: "shop", ...since });
  const ids = ({ merge_requests }) => merge_requests.map(({ id }) => id);
  const result = await clone({ sinceMrId: 3 });
  expect([ids(result), readdirSync(`${result.path}.mrs`)]).toEqual([
    ["9", "4"],
    ["4", "9"],
  ]);
  expect(result.merge_requests[0]).toMatchObject({ merged_at: "2026-03-05T12:00:00.000Z", base_sha: rebased.base });
  expect(createRepository(undefined, `${result.path}.mrs/9`).git("diff", "--name-only", rebased.base)).toBe(
    "r1\nr2\nr3",
  );
  expect(ids(await clone({ sinceMrId: 9 }))).toEqual(["4"]);
  expect(ids(await clone({ sinceDate: "2026-03-02" }))).toEqual(["9", "4"]);
  expect(forge.headers["x-github-api-version"]).toBe("2022-11-28");
});

test("a passing fault is tried again, and a lasting one is named and moves nothing", async () => {
  const { call, service, forge, reset } = await serveForge("github");
  const answer =
    (status, headers = {}, body = "{}") =>
    (response) =>
      response.writeHead(status, headers).end(body);
  const after = async (...faults) => {
    forge.faults = faults;
    return reset({ sinceDate: "2026-03-01" });
  };
  const startedAt = Date.now();
  expect((await after(answer(429, { "Retry-After": "1" }))).watermark.base).toBe(merged.base);
  expect(Date.now() - startedAt).toBeGreaterThanOrEqual(1000);
  expect((await after((response) => response.destroy())).status).toBe("ok");

  const inAnHour = { "X-RateLimit-Remaining": "0", "X-RateLimit-Reset": String(Math.floor(Date.now() / 1000) + 3600) };
  for (const [faults, code, message] of [
    [[answer(403, inAnHour)], "forge_rate_limited", /Try again in 3\d{3} s/],
    [[answer(403, {}, "You have exceeded a secondary rate limit")], "forge_rate_limited", /in 60 s/],
    [Array(4).fill(answer(502)), "forge_unreachable", /4 times \(HTTP 502\)/],
    [[answer(401)], "forge_denied", /Check "auth"/],
    [[answer(404)], "forge_error", /HTTP 404/],
    [[answer(200, {}, "<html>")], "forge_error", /no JSON/],
    [
      [answer(200, {}, JSON.stringify([pull({ ...merged, id: "../../x" })]))],
      "forge_error",
      /unknown form \(\[0\].number/,
    ],
    [
      [answer(200, {}, JSON.stringify([pull({ ...merged, sha: "--upload-pack=x" })]))],
      "forge_error",
      /merge_commit_sha/,
    ],
    [[answer(200, {}, JSON.stringify([pull({ ...merged, sha: "f".repeat(40) })]))], "unknown_ref", /lacks its commit/],
  ]) {
    expect(await after(...faults)).toMatchObject({ code, message: expect.stringMatching(message) });
  }
  reconfigure(service, { silenceSeconds: 0.05 });
  expect((await after(...Array(4).fill(() => {}))).message).toMatch(/4 times \(no answer in 0.05 s/);
  expect((await call("repo_monitor", { action: "status" })).snapshots).toHaveLength(2);
});

test("a generic forge is read through a template and named fields", async () => {
  const entry = ({ id, mergedAt, sha, base }) => ({
    key: `PR-${id}`,
    by: { name: "author" },
    closed: mergedAt && Date.parse(mergedAt),
    commits: { merged: sha, onto: base },
  });
  const pages = {
    "/v2/41/team/shop/merged?into=main": { values: [entry(rebased), entry(REQUESTS[1])], more: "?after=2" },
    "/v2/41/team/shop/merged?after=2": { values: [entry(REQUESTS[1])], more: "?after=3" },
    "/v2/41/team/shop/merged?after=3": { values: [entry(squashed)] },
    "/v2/usual": [merged, squashed].map(pull),
  };
  const origin = await listenOnLoopback((request, response) => response.end(JSON.stringify(pages[request.url])));
  const generic = (genericConfig) =>
    connect({ platform: "generic", genericConfig: { apiBase: `${origin}/v2/`, ...genericConfig } });
  const fields = {
    list: "values",
    next: "more",
    id: "key",
    author: "by.name",
    mergedAt: "closed",
    mergeSha: "commits.merged",
    baseSha: "commits.onto",
  };
  const template = { projectId: 41, mrApiTemplate: "/{projectId}/{owner}/{repo}/merged?into={branch}" };

  const { reset } = await generic({ ...template, fields });
  expect((await reset({ sinceDate: "2026-03-01" })).merge_request).toMatchObject({
    id: "PR-3",
    author: "author",
    base_sha: squashed.base,
  });
  expect((await reset({ sinceMrId: "PR-9" })).watermark.base).toBe(rebased.base);
  const misnamed = await generic({ ...template, fields: { ...fields, mergedAt: "merged" } });
  expect((await misnamed.reset({ sinceDate: "2026-03-01" })).message).toContain("genericConfig.fields.mergedAt");
  const usual = await generic({ mrApiTemplate: "{apiBase}/usual" });
  expect((await usual.reset({ sinceMrId: 3 })).watermark.base).toBe(squashed.base);
});

test("with no API, a reset by date reads the merge commits", async () => {
  const { reset } = await connect({ platform: "generic" });
  expect((await reset({ sinceDate: "2020-01-01" })).watermark.base).toBe(merged.base);
});
