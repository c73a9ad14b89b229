import { createHash } from "node:crypto";
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createRepository, temporaryFolder } from "../../../test/support/repository.ts";
import { runSteps } from "../steps/run.ts";
import { git, gitRecords } from "./git.ts";
import { UNTRACKED_MARK, unpushedPlan } from "./unpushed.ts";
import { withDiffApplied } from "./uploaded-diff.ts";

const limits = { signal: new AbortController().signal, mostBytes: 100_000 };

/** Every file under a folder, `.git` included, with its time and content. */
const fingerprint = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .map((path) => `${path} ${statSync(path).mtimeMs} ${createHash("sha1").update(readFileSync(path)).digest("hex")}`);

function pushedAndCloned(files) {
  const origin = createRepository(files);
  const path = join(temporaryFolder("my work"), "the shop");
  origin.git("clone", "--no-local", ".", path);
  const start = { directory: join(origin.path, ".git"), base: origin.git("rev-parse", "HEAD") };
  return { origin, start, clone: createRepository(undefined, path) };
}

/** What differs on the server once the checkout's diff is applied: the new text by path, or `null` for a deletion. */
async function send(start, cwd: string) {
  const scratch = join(temporaryFolder("my temp"), "new");
  const plan = unpushedPlan({ base: start.base, cwd, scratch, windows: false });
  await runSteps(plan.steps);
  expect(statSync(scratch).mode & 0o077).toBe(0);
  const diff = Buffer.concat([
    readFileSync(plan.tracked),
    Buffer.from(`&${UNTRACKED_MARK}&`),
    readFileSync(plan.untracked),
  ]);
  return withDiffApplied(start, diff, limits, async ({ directory, base, head, env }) => {
    const records = await gitRecords(directory, ["diff-tree", "-r", "-z", "--name-status", base, head], { env });
    const changes = {};
    for (let index = 0; index < records.length; index += 2) {
      const path = records[index + 1];
      changes[path] = records[index] === "D" ? null : await git(directory, ["show", `${head}:${path}`], { env });
    }
    return changes;
  });
}

test("every kind of unpushed work arrives, no secret does, and neither repository is touched", async () => {
  const same = [
    "committed",
    "staged",
    "edited",
    "deleted",
    "moved",
    "script",
    "skipped",
    "folder",
    "fixtures/test.pem",
    "fixtures/old.key",
    "src/same",
  ];
  const { origin, start, clone } = pushedAndCloned({
    ...Object.fromEntries(same.map((name) => [name, name])),
    ".env.shared": "was public",
    ".gitignore": "*.log\n.env\n",
  });
  clone.commit({ committed: "in a commit" });
  clone.write({ staged: "staged edit", "staged-new": "1", "forced.log": "forced" });
  clone.git("add", "--force", "staged", "staged-new", "forced.log");
  clone.git("mv", "moved", "moved-to");
  clone.git("rm", "--cached", ".env.shared");
  clone.git("update-index", "--skip-worktree", "skipped");
  clone.git("config", "core.splitIndex", "true");
  clone.git("config", "diff.noprefix", "true");
  clone.write({ folder: null });
  clone.write({
    edited: "CRLF \r\nand no end",
    deleted: null,
    moved: "made again",
    "staged-new": "2",
    "folder/now": "a file became a folder",
    "src/größe & co.txt": `&${UNTRACKED_MARK}&\n${UNTRACKED_MARK}`,
    "src/empty": "",
    "src/credentials/api.key/store.ts": "code",
    "image.bin": "\0\x01\x02",
    "fixtures/test.pem": "tracked, so sent",
    "fixtures/old.key": null,
    ...Object.fromEntries(
      [
        ".env",
        ".env.shared",
        "src/.ENV.local",
        "deploy/id_ed25519",
        "tls.key",
        "a/.aws/config",
        "gcp-credentials.json",
        "debug.log",
        "skipped",
      ].map((name) => [name, "secret"]),
    ),
  });
  chmodSync(join(clone.path, "script"), 0o755);
  symlinkSync("../outside", join(clone.path, "link"));
  const state = () => [fingerprint(clone.path), origin.git("count-objects"), origin.git("status", "--short")];
  const before = state();

  expect(await send(start, join(clone.path, "src"))).toEqual({
    committed: "in a commit",
    staged: "staged edit",
    "staged-new": "2",
    "forced.log": "forced",
    edited: "CRLF \r\nand no end",
    deleted: null,
    moved: "made again",
    "moved-to": "moved",
    script: "script",
    link: "../outside",
    folder: null,
    "folder/now": "a file became a folder",
    "src/größe & co.txt": `&${UNTRACKED_MARK}&\n${UNTRACKED_MARK}`,
    "src/credentials/api.key/store.ts": "code",
    "src/empty": "",
    "image.bin": "\0\x01\x02",
    "fixtures/test.pem": "tracked, so sent",
    "fixtures/old.key": null,
    ".env.shared": null,
  });
  expect(state()).toEqual(before);
});

test("as in a local call, untracked repositories and installed packages are no part of the change", async () => {
  const { start, clone } = pushedAndCloned({ a: "a" });
  createRepository(undefined, join(clone.path, "no commit")).write({ x: "x" });
  createRepository({ x: "x" }, join(clone.path, "new/with a commit"));
  clone.write({ "new/b": "b", "new/node_modules/left/index.js": "", c: "c" });
  expect(await send(start, clone.path)).toEqual({ "new/b": "b", c: "c" });
});

test("a sparse, linked work tree sends only what changed", async () => {
  const { start, clone } = pushedAndCloned({ "web/a": "a", "api/b": "b" });
  const linked = join(temporaryFolder(), "linked");
  clone.git("worktree", "add", linked);
  const tree = createRepository(undefined, linked);
  tree.git("sparse-checkout", "set", "--sparse-index", "web");
  expect(await send(start, linked)).toEqual({});
  tree.write({ "web/a": "2", "docs/new": "outside the cone" });
  expect(await send(start, linked)).toEqual({ "web/a": "2", "docs/new": "outside the cone" });
});

test("a merge in progress sends its files as they are, and a checkout with CRLF sends them as git would", async () => {
  const { start, clone } = pushedAndCloned({ a: "a\n", b: "1\n2\n" });
  clone.git("switch", "--create", "other");
  clone.commit({ a: "theirs\n" });
  clone.git("switch", "main");
  clone.commit({ a: "ours\n" });
  expect(() => clone.git("merge", "other")).toThrow();
  clone.git("config", "core.autocrlf", "true");
  clone.write({ a: "both\r\n", b: "1\r\n3\r\n", c: "new\r\n" });
  expect(await send(start, clone.path)).toEqual({ a: "both", b: "1\n3", c: "new" });
});

const adding = (path: string) =>
  `diff --git a/${path} b/${path}\nnew file mode 100644\n--- /dev/null\n+++ b/${path}\n@@ -0,0 +1 @@\n+x\n`;

test("an upload that is no diff against the base, or names a path outside the files, is refused", async () => {
  const { start } = pushedAndCloned({ a: "a" });
  const apply = (diff: string) =>
    withDiffApplied(start, Buffer.from(diff), limits, async () => "applied").catch(({ code }) => code);
  expect(await apply(adding("b"))).toBe("applied");
  for (const diff of [
    "<html>",
    adding("a"),
    adding("../b"),
    adding(".git/config"),
    adding("/b"),
    UNTRACKED_MARK + adding(".GIT/b"),
  ]) {
    expect([diff, await apply(diff)]).toEqual([diff, "invalid_diff"]);
  }
  expect(await apply("diff --git a/b b/b\nGIT binary patch\nliteral 100001\n")).toBe("limit_exceeded");
});
