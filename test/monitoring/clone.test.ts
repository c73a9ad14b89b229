import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tia } from "../support/cli.ts";
import { carryOut, GIT_TOKEN, monitoring, serveRepository } from "../support/git-server.ts";
import { createRepository, temporaryFolder, writeFiles } from "../support/repository.ts";
import { localTools, startTestServer } from "../support/server.ts";

const gitIn =
  (cwd: string) =>
  (...args: string[]) =>
    execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe" }).trim();
const read = (...path: string[]) => readFileSync(join(...path), "utf8");

/** A client that has its own way to the git server. */
const ownLogin = {
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: "http.extraHeader",
  GIT_CONFIG_VALUE_0: `Authorization: Basic ${btoa(`me:${GIT_TOKEN}`)}`,
};

/** Merges a new branch with a merge commit. */
function merge(shop, name: string) {
  const base = shop.git("rev-parse", "HEAD");
  shop.git("switch", "--create", name);
  shop.commit({ [`${name}.txt`]: name });
  shop.git("switch", "main");
  shop.git("merge", "--no-ff", "--message", `Merge ${name}`, name);
  return { base_sha: base, merge_sha: shop.git("rev-parse", "HEAD"), title: `Merge ${name}` };
}

async function cloned() {
  const shop = createRepository({ "a.txt": "1\n", "b.txt": "1\n", ".gitignore": ".env\nbuild/\n" });
  const { call } = await localTools(
    monitoring({ name: "my shop", repoType: "frontend", platform: "local", localPath: shop.path }),
  );
  const clone = (more = {}) => call("repo_clone", { mode: "full", name: "my shop", ...more });
  const { path } = await clone();
  return { shop, clone, path, git: gitIn(path) };
}

test("a server's instructions clone and update in a folder with spaces, with the client's own login", async () => {
  const shop = await serveRepository({ "a.txt": "1" });
  const { call } = await startTestServer(monitoring({ ...shop.monitor, repoType: "backend" }));
  const folder = temporaryFolder("my work");
  const ask = () => call("repo_clone", { mode: "full", name: "shop", clientBaseDir: "-team's code" });

  const answer = await ask();
  const pinned = shop.git("rev-parse", "HEAD");
  const later = shop.commit({ "a.txt": "2" });
  expect(answer).toMatchObject({
    status: "action_required",
    head_sha: pinned,
    path: "./-team's code/Repository/Backend repository/shop",
  });
  expect(JSON.stringify(answer)).not.toContain(GIT_TOKEN);
  await expect(carryOut(answer, folder)).rejects.toThrow("could not read Username");
  await carryOut(answer, folder, ownLogin);
  await carryOut(answer, folder, ownLogin);
  const git = gitIn(join(folder, answer.path));
  expect([
    git("rev-parse", "HEAD"),
    git("remote", "get-url", "--all", "origin"),
    git("status", "--short", "--branch"),
  ]).toEqual([pinned, shop.url, "## main...origin/main"]);

  await carryOut(await ask(), folder, ownLogin);
  expect([git("rev-parse", "HEAD"), read(folder, answer.path, "a.txt")]).toEqual([later, "2"]);
});

test("a local call clones a private repository under baseDir, and leaves no token in it", async () => {
  const shop = await serveRepository({ "a.txt": "1" });
  const { call, service } = await localTools(monitoring(shop.monitor));
  const { status, path } = await call("repo_clone", { mode: "full", name: "shop" });
  expect([status, path, read(path, "a.txt")]).toEqual(["ok", join(service.settings.configDir, "Repository/shop"), "1"]);
  expect(read(path, ".git/config")).not.toContain(GIT_TOKEN);
});

test("an update keeps edits, the clone's own remote, and the branch that was checked out", async () => {
  const { shop, clone, path, git } = await cloned();
  git("remote", "set-url", "origin", `file://${shop.path}`);
  git("switch", "--create", "feature");
  const feature = git("rev-parse", "HEAD");
  writeFiles(path, { "b.txt": "mine\n", "notes.txt": "mine" });
  const head = shop.commit({ "a.txt": "2\n" });

  expect((await clone()).status).toBe("ok");
  expect([git("rev-parse", "main"), git("rev-parse", "feature")]).toEqual([head, feature]);
  expect(["a.txt", "b.txt", "notes.txt"].map((file) => read(path, file))).toEqual(["2\n", "mine\n", "mine"]);
  expect(git("remote", "get-url", "--all", "origin")).toBe(`file://${shop.path}`);
});

test.each([
  ["an edit", "a.txt", "stash", () => {}],
  ["an untracked file", "new.txt", "stash^3", () => {}],
  ["an ignored file", ".env", "stash", () => {}],
  ["a commit", "b.txt", "SAVED/branch", (git) => git("commit", "-am", "Mine")],
  ["a commit on no branch", "b.txt", "SAVED/head", (git) => git("switch", "--detach") + git("commit", "-am", "Mine")],
])("%s in the way stops an update, and force saves it", async (_, file, place, finish) => {
  const { shop, clone, path, git } = await cloned();
  writeFiles(path, { [file]: "mine\n", "build/out": "kept" });
  finish(git);
  const before = git("rev-parse", "HEAD");
  shop.write({ "a.txt": "2\n", "new.txt": "theirs", ".env": "theirs" });
  shop.git("add", "--force", ".env");
  const head = shop.commit();

  expect(await clone()).toMatchObject({ code: "clone_failed", message: expect.stringContaining("force") });
  expect([read(path, file), git("rev-parse", "HEAD")]).toEqual(["mine\n", before]);

  const { saved_as } = await clone({ force: true });
  expect([git("rev-parse", "HEAD"), git("status", "--short", "--branch")]).toEqual([head, "## main...origin/main"]);
  expect([
    git("show", `${place.replace("SAVED", saved_as)}:${file}`),
    git("rev-parse", `${saved_as}/head`),
    read(path, "build/out"),
  ]).toEqual(["mine", before, "kept"]);
});

test("force makes no stash of a clean clone, and a stash brings back what was staged as well as edited", async () => {
  const { shop, clone, path, git } = await cloned();
  shop.commit({ "a.txt": "2\n", "c.txt": "", "b.txt": null });
  expect([(await clone({ force: true })).status, git("stash", "list"), git("status", "--short")]).toEqual([
    "ok",
    "",
    "",
  ]);

  writeFiles(path, { "a.txt": "staged\n", "half added.txt": "half" });
  git("add", "a.txt");
  git("add", "--intent-to-add", "half added.txt");
  writeFiles(path, { "a.txt": "edited\n", "notes.txt": "notes" });
  shop.commit({ "a.txt": "3\n" });
  await clone({ force: true });
  expect([read(path, "a.txt"), git("status", "--short")]).toEqual(["3\n", ""]);
  git("stash", "branch", "mine");
  expect([git("show", ":a.txt"), ...["a.txt", "half added.txt", "notes.txt"].map((file) => read(path, file))]).toEqual([
    "staged",
    "edited\n",
    "half",
    "notes",
  ]);
});

test("force follows a file that becomes a folder and back, and a submodule that comes and goes", async () => {
  const { shop, clone, git } = await cloned();
  const changes = [
    () => shop.commit({ "a.txt": null }) && shop.commit({ "a.txt/inner": "1" }),
    () => shop.commit({ "a.txt": null }) && shop.commit({ "a.txt": "again" }),
    () => createRepository({ x: "" }, join(shop.path, "module")) && shop.commit(),
    () => shop.commit({ module: null }),
  ];
  for (const change of changes) {
    const head = change();
    const { message } = await clone({ force: true });
    expect([git("rev-parse", "HEAD"), git("status", "--short")], message).toEqual([head, ""]);
  }
});

test("force saves a merge in conflict, and a folder that is no clone yet", async () => {
  const { shop, clone, path, git } = await cloned();
  createRepository(undefined, path).commit({ "a.txt": "mine\n" });
  const head = shop.commit({ "a.txt": "theirs\n" });
  expect(() => git("pull", "--no-rebase")).toThrow();
  writeFiles(path, { "a.txt": "half resolved" });
  await clone({ force: true });
  expect([git("rev-parse", "HEAD"), git("show", "stash:a.txt")]).toEqual([head, "half resolved"]);
  expect(existsSync(join(path, ".git/MERGE_HEAD"))).toBe(false);

  writeFiles(path, { ".git": null, "a.txt": "from a zip" });
  await clone({ force: true });
  expect([read(path, "a.txt"), git("show", "stash^3:a.txt")]).toEqual(["theirs\n", "from a zip"]);
});

test("forced instructions make a new clone too, and run twice they keep what each run saved", async () => {
  const shop = createRepository({ "a.txt": "1" });
  const { call } = await startTestServer(monitoring({ name: "shop", platform: "local", localPath: shop.path }));
  const folder = temporaryFolder("my work");
  const answer = await call("repo_clone", { mode: "full", name: "shop", force: true });
  await carryOut(answer, folder);
  const clone = createRepository(undefined, join(folder, answer.path));
  expect([clone.git("status", "--short", "--branch"), read(clone.path, "a.txt")]).toEqual([
    "## main...origin/main",
    "1",
  ]);
  expect([clone.git("stash", "list"), clone.git("branch")]).toEqual(["", "* main"]);

  const mine = [];
  for (const name of ["first", "second"]) {
    mine.push(clone.commit({ [name]: name }));
    await carryOut(answer, folder);
  }
  await carryOut(answer, folder);
  expect(clone.git("rev-list", "--branches").split("\n")).toEqual(expect.arrayContaining(mine));
  expect(clone.git("rev-parse", "HEAD")).toBe(answer.head_sha);
});

test("an incremental clone checks out each merge beside the clone, and a repeat keeps work in them", async () => {
  const { shop, clone, path } = await cloned();
  const merges = [merge(shop, "one"), merge(shop, "two")];
  shop.commit({ "direct.txt": "" });
  const incremental = (more = {}) => clone({ mode: "incremental", sinceDate: "2020-01-01", ...more });

  const { merge_requests } = await incremental();
  expect(merge_requests).toMatchObject(
    merges.map((merged) => ({ ...merged, author: "Test", path: `${path}.mrs/${merged.merge_sha.slice(0, 12)}` })),
  );
  const [one] = merge_requests;
  expect(gitIn(one.path)("diff", "--name-only", one.base_sha)).toBe("one.txt");
  expect([existsSync(join(one.path, "two.txt")), existsSync(join(path, "direct.txt"))]).toEqual([false, true]);

  writeFiles(one.path, { "one.txt": "mine" });
  expect([(await incremental()).status, read(one.path, "one.txt")]).toEqual(["ok", "mine"]);
  await incremental({ force: true });
  expect([read(one.path, "one.txt"), gitIn(one.path)("show", "stash:one.txt")]).toEqual(["one", "mine"]);
  expect((await incremental({ sinceDate: "2200-01-01" })).merge_requests).toEqual([]);
});

test("a module's instructions come in pages of under 10 KB, past a repository that fails", async () => {
  const shop = createRepository({ "a.txt": "1" });
  for (let number = 0; number < 7; number++) merge(shop, `change-${number}`);
  const entry = { module: "Orders", platform: "local", localPath: shop.path };
  const { call, url, key } = await startTestServer(
    monitoring({ ...entry, name: "shop", repoType: "backend" }, { ...entry, name: "untyped" }),
  );
  const folder = temporaryFolder("my work");
  const args = { mode: "incremental", sinceDate: "2020-01-01", clientBaseDir: folder };
  for (const force of [false, true]) {
    const answer = await call("repo_clone", { ...args, name: "shop", clientBaseDir: ".", force });
    expect(JSON.stringify(answer).length).toBeLessThan(10_240);
  }

  for (let next = { arguments: { ...args, module: "Orders" } }; next; ) {
    const answer = await call("repo_clone", next.arguments);
    expect(answer.repositories).toMatchObject([
      { totals: { merge_requests: 7 } },
      { message: expect.stringContaining("needs repoType") },
    ]);
    await carryOut(answer, "/");
    next = answer.next_call;
  }
  expect(readdirSync(join(folder, "Repository/Backend repository/shop.mrs"))).toHaveLength(7);

  const json = JSON.stringify({ ...args, name: "shop", clientBaseDir: "whole" });
  const whole = JSON.parse(
    (await tia(["call", "repo_clone", json], { env: { TIA_URL: url, TIA_API_KEY: key } })).stdout,
  );
  await carryOut(whole, folder);
  expect([whole.merge_requests.length, whole.next_call]).toEqual([7, undefined]);
  expect(readdirSync(join(folder, "whole/Repository/Backend repository/shop.mrs"))).toHaveLength(7);
});

test("a call that cannot be planned says what it lacks, and Windows paths get git's form", async () => {
  const shop = await serveRepository({ a: "" });
  const { call } = await startTestServer(monitoring({ ...shop.monitor, repoType: "backend" }));
  const clone = (more) => call("repo_clone", { mode: "full", name: "shop", ...more });
  for (const [args, message] of [
    [{ name: undefined }, "Give name or module"],
    [{ mode: "incremental" }, "needs sinceDate or sinceMrId"],
    [{ sinceDate: "2026-01-01" }, 'go with the mode "incremental"'],
    [{ mode: "incremental", sinceDate: "2026-01-01" }, "needs genericConfig.mrApiTemplate"],
    [{ clientBaseDir: "~/code" }, "Write the full path"],
  ]) {
    expect((await clone(args)).message).toContain(message);
  }
  expect((await clone({ clientBaseDir: "C:\\My work\\", client_os: "windows" })).path).toBe(
    "C:/My work/Repository/Backend repository/shop",
  );
});

test("a local repository is cloned from its remote, but from its folder while it has commits that are not pushed", async () => {
  const origin = createRepository({ "a.txt": "1" });
  const path = temporaryFolder();
  origin.git("clone", "--quiet", ".", path);
  const { call } = await startTestServer(monitoring({ name: "shop", platform: "local", localPath: path }));
  async function cloneOf() {
    const [answer, folder] = [await call("repo_clone", { mode: "full", name: "shop" }), temporaryFolder()];
    await carryOut(answer, folder);
    return [gitIn(join(folder, answer.path))("remote", "get-url", "origin"), read(folder, answer.path, "a.txt")];
  }

  expect(await cloneOf()).toEqual([origin.path, "1"]);
  createRepository(undefined, path).commit({ "a.txt": "2" });
  expect(await cloneOf()).toEqual([path, "2"]);
});
