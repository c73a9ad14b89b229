import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findTarget } from "../../apps/core/tools/target.ts";
import { tia } from "../support/cli.ts";
import { carryOut, GIT_TOKEN, monitoring, serveRepository } from "../support/git-server.ts";
import { createRepository, temporaryFolder } from "../support/repository.ts";
import { localTools, startTestServer } from "../support/server.ts";

const rule = (name: string) => ({
  id: name,
  name,
  riskLevel: "high",
  filePatterns: [`${name}/**`],
  testPaths: [`test/${name}.test.js`],
});
const FILES = {
  "impact-rules.conf.json": JSON.stringify({
    rules: [rule("cart"), rule("search")],
    testPatterns: ["test/*"],
    testCommand: { argv: ["node", "--test"] },
  }),
  "cart/notes.md": "1",
  "search/notes.md": "1",
  "test/cart.test.js": "test('cart', () => {});",
  "test/search.test.js": "test('search', () => {});",
};

function cloneOf(origin, url = origin.url) {
  const path = join(temporaryFolder("my work"), "the shop");
  origin.git("clone", ".", path);
  const clone = createRepository(undefined, path);
  clone.git("remote", "set-url", "origin", url);
  return clone;
}

async function team() {
  const shop = await serveRepository(FILES);
  const other = { name: "other", platform: "local", localPath: createRepository({ a: "" }).path };
  const server = await startTestServer(monitoring(shop.monitor, other));
  return { shop, server, call: server.call, clone: cloneOf(shop), base: shop.git("rev-parse", "HEAD") };
}

test("a client with only a path is led to an upload, which all four analyses take", async () => {
  const { shop, server, call, clone, base } = await team();
  shop.commit({ "search/notes.md": "a teammate's push, which is not part of this change" });
  clone.write({ "cart/notes.md": "2" });
  const temporary = temporaryFolder("my temp");

  const question = await call("get_affected_tests", { project_path: clone.path, client_temp_dir: temporary });
  const [remote_url, base_sha] = await carryOut(question, "/");
  expect([question.status, remote_url, base_sha]).toEqual(["action_required", shop.url, base]);
  const plan = await call(question.next_call.tool, { ...question.next_call.arguments, remote_url, base_sha });
  expect((await call(plan.next_call.tool, plan.next_call.arguments)).code).toBe("upload_missing");
  await carryOut(plan, "/");
  expect(readdirSync(temporary)).toEqual([]);

  const { upload } = plan.next_call.arguments;
  expect(await call(plan.next_call.tool, plan.next_call.arguments)).toMatchObject({
    name: "shop",
    base_sha: base,
    tests: ["test/cart.test.js"],
  });
  expect((await call("impact_analysis", { upload })).changed_files).toEqual(["cart/notes.md"]);
  expect((await call("test_recommendation", { name: "shop", upload })).status).toBe("ok");
  expect((await call("risk_assessment", { upload })).breakdown).toMatchObject({ files: 10, modules: 20 });

  const stranger = await server.connect({ key: await server.newKey() });
  expect((await stranger.call("impact_analysis", { upload })).code).toBe("unknown_upload");
  expect((await call("impact_analysis", { upload, name: "other" })).message).toContain("not for other");
  expect((await call("impact_analysis", { upload, to: "main" })).code).toBe("invalid_input");
  expect(JSON.stringify([question, plan, server.service.logs])).not.toMatch(new RegExp(`${GIT_TOKEN}|${server.key}`));
});

test("instructions fit the client, and a base that the server lacks is never replaced", async () => {
  const { call, clone, base } = await team();
  const ask = (args) => call("impact_analysis", { name: "shop", ...args });
  expect((await ask({ repo_path: ".", base_branch: "upstream/next" })).instructions).toMatchObject([
    { argv: ["git", "merge-base", "--end-of-options", "upstream/next", "HEAD"], cwd: "." },
  ]);
  expect(await carryOut(await ask({ repo_path: clone.path, from: "HEAD" }), "/")).toEqual([base]);
  expect((await ask({ name: undefined, from: "v1", to: "v2" })).next_call.arguments).toEqual({
    from: "v1",
    to: "v2",
    remote_url: expect.any(String),
  });
  const { instructions } = await ask({ base_sha: base, client_os: "windows" });
  expect(instructions.slice(-2).map(({ argv }) => argv[0])).toEqual(["curl.exe", "cmd.exe"]);
  expect(instructions[0].argv.at(-1)).toMatch(/^C:\\Windows\\Temp\\tia-/);

  expect((await ask({ base_sha: clone.commit() })).code).toBe("unknown_base");
  expect((await ask({ base_sha: base.slice(0, 7) })).message).toContain("full SHA");
  expect((await ask({ base_sha: base, client_temp_dir: "tmp" })).message).toContain("absolute");
  const unknown = await ask({ name: undefined, remote_url: "https://me:hunter2@example.com/else.git" });
  expect([unknown.code, unknown.message]).toEqual([
    "unknown_repository",
    expect.stringMatching(/^https:\/\/example.com\/else.git is not/),
  ]);
});

test("tia affected --server sends the change in one step, also from a fork", async () => {
  const { shop, server, clone } = await team();
  clone.git("remote", "set-url", "origin", "git@example.com:me/fork.git");
  clone.git("remote", "add", "upstream", shop.url);
  clone.write({ "search/new.md": "untracked" });
  const args = ["affected", "--server", server.url, "--format", "files"];
  expect(await tia(args, { cwd: clone.path, env: { TIA_API_KEY: server.key } })).toEqual({
    stdout: "test/search.test.js\n",
    stderr: "",
    exitCode: 0,
  });
});

test("a monitored repository's range runs from the watermark to the head as it is now", async () => {
  const { shop, call, base } = await team();
  const ask = (args = {}) => call("impact_analysis", { name: "shop", ...args });
  expect((await ask()).code).toBe("no_watermark");
  await call("repo_monitor", { action: "check" });
  const cart = shop.commit({ "cart/notes.md": "2" });
  expect(await ask()).toMatchObject({ base_sha: base, head_sha: cart, changed_files: ["cart/notes.md"] });

  shop.server.requests.length = 0;
  await ask();
  expect(shop.server.requests.filter((request) => request.startsWith("git/"))).toEqual([]);
  shop.server.requests.length = 0;
  await ask({ from: base, to: cart });
  expect(shop.server.requests).toEqual([]);

  shop.git("switch", "--create", "feature", base);
  shop.commit({ "search/notes.md": "2" });
  expect((await ask({ to: "feature", base_branch: "origin/main" })).changed_files).toEqual(["search/notes.md"]);
  expect((await ask({ from: "main~1" })).changed_files).toEqual(["cart/notes.md"]);
  for (const to of ["nothing", "--all", "^main", "f".repeat(40)]) expect((await ask({ to })).code).toBe("unknown_ref");
});

test("a module gives an entry for each repository, and a checkout takes from and to", async () => {
  const shop = createRepository(FILES);
  const entry = { module: "Orders", platform: "local", localPath: shop.path };
  const { call } = await localTools({
    ...monitoring({ ...entry, name: "shop" }, { ...entry, name: "unchecked" }),
    cwd: shop.path,
  });
  await call("repo_monitor", { action: "check", name: "shop" });
  shop.git("switch", "--create", "feature");
  shop.commit({ "search/notes.md": "2" });
  shop.git("switch", "main");
  shop.commit({ "cart/notes.md": "2" });
  shop.write({ "uncommitted.md": "" });

  expect((await call("impact_analysis", { module: "Orders" })).repositories).toMatchObject([
    { name: "shop", status: "ok", changed_files: ["cart/notes.md"] },
    { name: "unchecked", status: "error", code: "no_watermark" },
  ]);
  const changed = async (args) => (await call("impact_analysis", args)).changed_files;
  expect(await changed({})).toEqual(["uncommitted.md"]);
  expect(await changed({ repo_path: "cart", from: "HEAD~1" })).toEqual(["cart/notes.md", "uncommitted.md"]);
  expect(await changed({ to: "feature" })).toEqual(["search/notes.md"]);
});

test("clones, work trees and the monitor of one remote are one repository", async () => {
  const origin = createRepository(FILES);
  const { context } = await localTools(
    monitoring(
      { name: "shop", platform: "github", url: "https://example.com/Team/Shop.git" },
      { name: "folder", platform: "local", localPath: origin.path },
    ),
  );
  const find = (request) => findTarget(request, context);
  const { id } = await find({ name: "SHOP" });
  const clone = cloneOf(origin, "git@example.com:team/shop");
  expect(await find({ repo_path: join(clone.path, "cart") })).toMatchObject({
    id,
    name: "shop",
    checkout: { root: clone.path },
  });
  expect((await find({ remote_url: "ssh://git@EXAMPLE.com:2222/team/shop.git/" })).id).toBe(id);
  clone.git("remote", "set-url", "origin", origin.path);
  expect((await find({ repo_path: clone.path })).name).toBe("folder");

  clone.git("remote", "remove", "origin");
  clone.git("worktree", "add", "../linked");
  const alone = await find({ repo_path: clone.path });
  expect([alone.name, alone.monitor, alone.remoteUrl, alone.id === id]).toEqual([
    "the shop",
    undefined,
    undefined,
    false,
  ]);
  expect((await find({ repo_path: join(clone.path, "../linked") })).id).toBe(alone.id);

  const caller = { kind: "local", cwd: "/", allowedPaths: [join(clone.path, "cart")] };
  await expect(findTarget({ repo_path: join(clone.path, "cart") }, { ...context, caller })).rejects.toMatchObject({
    code: "path_not_allowed",
  });
});
