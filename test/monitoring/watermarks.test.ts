import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { auditEvents } from "../../apps/core/access/audit.ts";
import { callTool } from "../../apps/core/tools/catalogue.ts";
import { monitoring, serveRepository } from "../support/git-server.ts";
import { createRepository, temporaryFolder, writeFiles } from "../support/repository.ts";
import { localTools, startTestServer } from "../support/server.ts";

const shas = (commits) => commits.map(({ sha }) => sha);
const local = (name, localPath, more = {}) => ({ name, platform: "local", localPath, ...more });

async function watch() {
  const shop = createRepository({ "a.txt": "1" });
  const tools = await localTools(monitoring(local("shop", shop.path)));
  const monitor = (action, more = {}) => tools.call("repo_monitor", { action, name: "shop", ...more });
  return { shop, start: shop.git("rev-parse", "HEAD"), tools, monitor };
}

test("a check reports new commits once and leaves the base, over MCP and through a mirror", async () => {
  const shop = await serveRepository({ "a.txt": "1" });
  const start = shop.git("rev-parse", "HEAD");
  const { call, service } = await startTestServer(monitoring(shop.monitor));
  const monitor = (action, more = {}) => call("repo_monitor", { action, ...more });

  expect(await monitor("status")).toMatchObject({
    name: "shop",
    watermark: null,
    last_check: null,
    head: start,
    commits: [],
  });
  expect(await monitor("check")).toMatchObject({ watermark: { base: start, seen: start }, new_commits: [] });
  const [first, second] = [shop.commit({}, "Füge hinzu\n\nA body"), shop.commit({}, "Second")];
  expect(await monitor("check")).toEqual({
    status: "ok",
    name: "shop",
    watermark: { base: start, seen: second },
    new_commits: [
      { sha: second, subject: "Second", author: "Test", date: expect.stringMatching(/^\d{4}-.*Z$/) },
      { sha: first, subject: "Füge hinzu", author: "Test", date: expect.any(String) },
    ],
  });
  expect((await monitor("check")).new_commits).toEqual([]);
  const status = await monitor("status");
  expect([shas(status.commits), status.last_check.outcome]).toEqual([[second, first], "ok"]);

  expect(await monitor("reset", { label: "Sprint 1" })).toMatchObject({
    watermark: { base: second, seen: second },
    snapshot: {
      label: "Sprint 1",
      saved_by: expect.stringMatching(/^test \(/),
      watermark: { base: start, seen: second },
    },
  });
  expect((await monitor("status")).commits).toEqual([]);
  expect((await auditEvents(await service.store(), 1))[0]).toMatchObject({
    action: "watermark.reset",
    subject: "shop",
  });
});

test("a key that may only read sees the status and moves nothing", async () => {
  const server = await startTestServer(monitoring(local("shop", createRepository({ a: "" }).path)));
  const { call } = await server.connect({ key: await server.newKey(["read"]) });
  const codes = [];
  for (const action of ["check", "reset", "status"]) codes.push((await call("repo_monitor", { action })).code);
  expect(codes).toEqual(["scope_required", "scope_required", undefined]);
});

test("after a force push only the rewritten commits are new, and undoing it repeats none", async () => {
  const { shop, start, monitor } = await watch();
  await monitor("check");
  const [kept, dropped] = [shop.commit({}, "Kept"), shop.commit({}, "Dropped")];
  await monitor("check");
  shop.git("reset", "--hard", kept);
  const rewritten = shop.commit({}, "Rewritten");
  expect(await monitor("check")).toMatchObject({ force_pushed: true, new_commits: [{ sha: rewritten }] });
  shop.git("reset", "--hard", dropped);
  expect(await monitor("check")).toMatchObject({ watermark: { base: start, seen: dropped }, new_commits: [] });
});

test("callers at once share the commits out, with none twice and none lost", async () => {
  const { shop, monitor } = await watch();
  await Promise.all([monitor("check"), monitor("check")]);
  const made = [];
  const checks = [];
  for (let round = 0; round < 4; round++) {
    made.push(shop.commit({}, `Round ${round}`));
    checks.push(monitor("check"), monitor("check"), monitor("check"));
    await Promise.race(checks.slice(-3));
  }
  const results = await Promise.all(checks);
  expect(results.flatMap((result) => shas(result.new_commits)).sort()).toEqual(made.toSorted());
  expect(results.filter((result) => result.force_pushed)).toEqual([]);
});

test("a caller that has left takes no commits with it", async () => {
  const { shop, tools, monitor } = await watch();
  await monitor("check");
  const sha = shop.commit();
  const left = await callTool("repo_monitor", { action: "check" }, { ...tools.context, signal: AbortSignal.abort() });
  expect(left.status).toBe("error");
  expect(shas((await monitor("check")).new_commits)).toEqual([sha]);
});

test("a long check comes in pages, which a later check does not disturb", async () => {
  const { shop, start, monitor } = await watch();
  await monitor("check");
  const commit = (_, index) =>
    `commit refs/heads/main\ncommitter T <t@example.com> ${2e9 + index} +0000\ndata 1\nx\n${index ? "" : `from ${start}\n`}`;
  execFileSync("git", ["fast-import", "--quiet"], {
    cwd: shop.path,
    input: Array.from({ length: 1000 }, commit).join(""),
  });
  const expected = shop.git("rev-list", `${start}..main`).split("\n");

  const first = await monitor("check");
  expect([first.totals, JSON.stringify(first).length < 10_240]).toEqual([{ new_commits: 1000 }, true]);
  const later = shop.commit();
  expect(shas((await monitor("check")).new_commits)).toEqual([later]);
  const rest = await monitor("check", { cursor: first.next_cursor, limit: 1000 });
  expect([shas([...first.new_commits, ...rest.new_commits]), rest.next_cursor]).toEqual([expected, undefined]);

  await monitor("reset", { snapshot: (await monitor("reset")).snapshot.id });
  expect((await monitor("status", { limit: 1 })).totals).toEqual({ commits: 1001, snapshots: 2 });
});

test("a snapshot is restored by label, and the check after it reports what followed", async () => {
  const { shop, start, monitor } = await watch();
  await monitor("check");
  const first = shop.commit();
  await monitor("reset", { label: "Sprint 1" });
  const second = shop.commit();
  await monitor("check");

  expect(await monitor("reset", { snapshot: "Sprint 1" })).toMatchObject({
    watermark: { base: start, seen: start },
    snapshot: { label: null, watermark: { base: first, seen: second } },
  });
  expect(shas((await monitor("check")).new_commits)).toEqual([second, first]);
  expect((await monitor("reset", { snapshot: "Sprint 9" })).code).toBe("unknown_snapshot");
});

test("one repository that fails hides no other, and each fault has its own message", async () => {
  const good = createRepository({ a: "" });
  const { call } = await localTools(
    monitoring(
      local("good", good.path, { module: "Orders" }),
      local("empty", createRepository().path, { module: "Orders" }),
      local("branch", good.path, { branch: "develop", module: "Broken" }),
      local("folder", temporaryFolder(), { module: "Broken" }),
    ),
  );
  const { repositories, message } = await call("repo_monitor", { action: "check" });
  expect(repositories.map(({ name, status, code }) => [name, code ?? status])).toEqual([
    ["good", "ok"],
    ["empty", "empty_repository"],
    ["branch", "unknown_ref"],
    ["folder", "not_a_repository"],
  ]);
  expect([repositories[2].message, message]).toEqual([
    expect.stringContaining("that it has: main"),
    expect.stringContaining("No answer for"),
  ]);
  expect((await call("repo_monitor", { action: "check", module: "orders" })).repositories).toHaveLength(2);
  expect(await call("repo_monitor", { action: "check", module: "Broken" })).toMatchObject({
    status: "error",
    message: expect.stringMatching(/branch: .*\nfolder: |folder: .*\nbranch: /s),
  });
  expect(await call("repo_monitor", { action: "status", name: "empty" })).toMatchObject({
    error: { code: "empty_repository" },
    last_check: { outcome: "empty_repository" },
  });
});

test.each([
  [{ action: "check", name: "shp" }, "Use the name shop"],
  [{ action: "check", module: "Orders" }, 'Set "module"'],
  [{ action: "check", label: "Sprint" }, 'go with the action "reset"'],
  [{ action: "check", cursor: "20" }, "another action"],
  [{ action: "reset", sinceDate: "2026-02-30" }, "no date"],
  [{ action: "reset", sinceMrId: 4 }, "needs name"],
  [{ action: "reset", name: "shop", sinceMrId: "../4" }, "no merge request's number"],
  [{ action: "reset", name: "shop", sinceMrId: 4 }, "Give sinceDate in place of"],
  [{ action: "reset", name: "shop", sinceMrId: 4, sinceDate: "2026-01-01" }, "not both"],
  [{ action: "reset", snapshot: 1, sinceDate: "2026-01-01" }, "Give snapshot with no"],
])("%j is refused: %s", async (args, message) => {
  refusing ??= await watch();
  expect(await refusing.tools.call("repo_monitor", args)).toMatchObject({
    status: "error",
    message: expect.stringContaining(message),
  });
});
let refusing;

test("the shipped config works, edits are read at once, and a bad edit leaves the last good config", async () => {
  const { call, service } = await localTools({ files: { "monitors.conf.json": readFileSync("monitors.conf.json") } });
  const status = () => call("repo_monitor", { action: "status" });
  expect(await status()).toMatchObject({
    status: "ok",
    repositories: [],
    message: expect.stringContaining("Add repositories"),
  });
  writeFiles(service.settings.configDir, monitoring(local("shop", createRepository({ a: "" }).path)).files);
  expect((await status()).name).toBe("shop");
  writeFiles(service.settings.configDir, { "monitors.conf.json": "{ nonsense" });
  expect((await status()).name).toBe("shop");
  expect(service.logs.join()).toContain("monitors.conf.json, line 1");
});
