import { execFile } from "node:child_process";
import { readdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { TIA_BIN, tia } from "./support/cli.ts";
import { createRepository, temporaryFolder, writeFiles } from "./support/repository.ts";
import { NEW_TAX, SHOP, SHOP_TESTS } from "./support/shop.ts";

const TAX_TESTS = ["test/checkout.test.js", "test/tax.test.js", "test/total.test.js"];

async function affected(cwd: string, args: string[] = [], env = {}) {
  const { stdout, stderr, exitCode } = await tia(["affected", "--format", "files", ...args], { cwd, env });
  if (exitCode !== 0) return `${exitCode} ${stderr}`;
  return stdout.split("\n").slice(0, -1);
}

function cloneOf(origin, ...flags: string[]) {
  const path = join(temporaryFolder(), "a clone");
  origin.git("clone", "--quiet", ...flags, `file://${origin.path}`, path);
  return path;
}

describe("the change", () => {
  test("runs from the merge base, over commits and staged, unstaged and untracked files, from any folder", async () => {
    const shop = createRepository(SHOP);
    shop.git("branch", "work");
    shop.commit({ "src/auth/sign-in.js": "export const signIn = () => true;" });
    shop.git("checkout", "--quiet", "work");
    shop.commit({ "src/checkout.js": SHOP["src/checkout.js"].replace("> 0", "> 1") });
    expect(await affected(shop.path)).toEqual(["test/checkout.test.js"]);
    shop.write({ "test/staged.test.js": SHOP["test/tax.test.js"] });
    shop.git("add", "--all");
    shop.write({ "test/größe ü.test.js": SHOP["test/tax.test.js"], "node_modules/a/b.yaml": "x" });
    shop.edit("src/total.js", "+", "-");
    const expected = ["test/checkout.test.js", "test/größe ü.test.js", "test/staged.test.js", "test/total.test.js"];
    expect(await affected(join(shop.path, "src/auth"))).toEqual(expected);
    expect(await affected(temporaryFolder(), [shop.path])).toEqual(expected);
  });

  test("is empty for files that were only touched, with converted line ends or large", async () => {
    const shop = createRepository({
      ...SHOP,
      ".gitattributes": "*.csv text eol=crlf\n",
      'a "b".csv': "1\r\n",
      "large.bin": Buffer.alloc(33 * 2 ** 20),
    });
    for (const file of ['a "b".csv', "large.bin", "package.json"]) utimesSync(join(shop.path, file), 1, 1);
    expect(await affected(shop.path)).toEqual([]);
    shop.write({ "large.bin": Buffer.alloc(33 * 2 ** 20, 1) });
    expect(await affected(shop.path)).toEqual(SHOP_TESTS);
  });

  test("is seen in a linked work tree, a sparse checkout and a shallow clone", async () => {
    const shop = createRepository(SHOP);
    const linked = join(temporaryFolder(), "linked");
    shop.git("worktree", "add", "--quiet", linked);
    const sparse = cloneOf(shop, "--sparse");
    shop.git("-C", sparse, "sparse-checkout", "set", "src");
    for (const path of [linked, sparse, cloneOf(shop, "--depth=1")]) {
      expect(await affected(path)).toEqual([]);
      writeFiles(path, NEW_TAX);
      expect(await affected(path)).toEqual(TAX_TESTS);
    }
  });

  test("holds a file with conflict markers during a merge", async () => {
    const shop = createRepository(SHOP);
    shop.git("branch", "work");
    shop.commit({ "src/total.js": SHOP["src/total.js"].replace("+", "-") });
    shop.git("checkout", "--quiet", "work");
    shop.commit({ "src/total.js": SHOP["src/total.js"].replace("+", "*") });
    expect(() => shop.git("merge", "main")).toThrow();
    expect(await affected(shop.path)).toEqual(["test/checkout.test.js", "test/total.test.js"]);
  });

  test("is followed through links inside the repository, and no link is followed out of it", async () => {
    const imports = (path) => `import "node:test";\nimport { tax } from "${path}";\ntax(1);`;
    const shop = createRepository({
      ...SHOP,
      "test/file.test.js": imports("../tax.js"),
      "test/folder.test.js": imports("../lib/tax.js"),
    });
    const outside = temporaryFolder();
    const links = { "tax.js": "lib/tax.js", lib: "src", loop: ".", "out.js": join(outside, "a.js") };
    for (const [link, target] of Object.entries(links)) symlinkSync(target, join(shop.path, link));
    shop.commit();
    writeFiles(outside, { "a.js": "changed()" });
    expect(await affected(shop.path)).toEqual([]);
    shop.write(NEW_TAX);
    expect(await affected(shop.path)).toEqual([...TAX_TESTS, "test/file.test.js", "test/folder.test.js"].sort());
  });

  test("widens when a submodule moves or is edited", async () => {
    const shop = createRepository(SHOP);
    shop.git(
      "-c",
      "protocol.file.allow=always",
      "submodule",
      "--quiet",
      "add",
      createRepository({ "a.js": "1" }).path,
      "vendor/a",
    );
    shop.commit();
    expect(await affected(shop.path)).toEqual([]);
    shop.write({ "vendor/a/a.js": "2" });
    expect(await affected(shop.path)).toEqual(SHOP_TESTS);
  });
});

describe("the base", () => {
  const baseOf = async (cwd) => JSON.parse((await tia(["affected", "--format", "json"], { cwd })).stdout).base_branch;

  test("is origin/main, else the remote's default branch, else a local main or master", async () => {
    const shop = createRepository(SHOP);
    expect([await baseOf(cloneOf(shop)), await baseOf(shop.path)]).toEqual(["origin/main", "main"]);
    shop.git("branch", "-m", "master");
    expect(await baseOf(shop.path)).toBe("master");
    shop.git("branch", "-m", "trunk");
    expect(await baseOf(cloneOf(shop))).toBe("origin/trunk");
    expect(await affected(shop.path)).toMatch(/^2 error: This repository has no origin\/main, default branch/);
  });

  test("that cannot be used is an error of its own, never an empty selection", async () => {
    const shop = createRepository(SHOP);
    shop.git("branch", "old");
    shop.commit(NEW_TAX);
    const shallow = cloneOf(shop, "--depth=1", "--no-single-branch");
    shop.git("branch", "apart", shop.git("commit-tree", "-m", "Apart", "HEAD^{tree}"));
    expect(await affected(shop.path, ["--base", "mian"])).toMatch(/^2 error: "mian" names no commit/);
    expect(await affected(shop.path, ["--base=--output=x"])).toMatch(/^2 error: "--output=x" names no commit/);
    expect(await affected(shop.path, ["--base", "apart"])).toMatch(
      /^2 error: apart and HEAD have no history in common/,
    );
    expect(await affected(shallow, ["--base", "origin/old"])).toMatch(/^2 error: This shallow clone has no merge base/);
    expect(await affected(createRepository().path)).toMatch(/^2 error: The repository has no commits/);
    expect(await affected(temporaryFolder())).toMatch(/^2 error: .* is not in a git work tree/);
  });

  test("in CI is the commit before the push, which a shallow clone fetches", async () => {
    const shop = createRepository(SHOP);
    const before = shop.git("rev-parse", "HEAD");
    shop.commit(NEW_TAX);
    const clone = cloneOf(shop, "--depth=1");
    const pushedOver = (sha) => affected(clone, [], { GITLAB_CI: "true", CI_COMMIT_BEFORE_SHA: sha });
    expect(await pushedOver(before)).toEqual(TAX_TESTS);
    expect(await pushedOver("1".repeat(40))).toMatch(
      /^2 error: There is no base to compare with: .* cannot be fetched/,
    );
    expect(await pushedOver("0".repeat(40))).toMatch(/^2 error: There is no base to compare with: the CI event/);
  });
});

describe("the cache", () => {
  const filesIn = (home) =>
    readdirSync(home, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name));
  const shop = createRepository(SHOP);
  shop.write(NEW_TAX);

  test.each([
    ["cut short", (file) => writeFileSync(file, readFileSync(file).subarray(0, 100))],
    [
      "wrong in a byte",
      (file) =>
        writeFileSync(
          file,
          readFileSync(file).map((byte, index) => (index === 200 ? ~byte : byte)),
        ),
    ],
    ["without its facts", (file) => file.endsWith(".facts") && rmSync(file)],
  ])("is rebuilt when it is %s", async (_, damage) => {
    const env = { TIA_HOME: temporaryFolder() };
    await affected(shop.path, [], env);
    filesIn(env.TIA_HOME).forEach(damage);
    expect(await affected(shop.path, [], env)).toEqual(TAX_TESTS);
  });

  test("is done without when it cannot be written", async () => {
    const home = temporaryFolder();
    writeFiles(home, { cache: "a file in the folder's place" });
    expect(await affected(shop.path, [], { TIA_HOME: home })).toEqual(TAX_TESTS);
  });

  test("merges its files, and stays right", async () => {
    const env = { TIA_HOME: temporaryFolder() };
    for (let rate = 1; rate <= 40; rate++) {
      shop.write({ "src/tax.js": SHOP["src/tax.js"].replace("0.2", String(rate)) });
      expect(await affected(shop.path, ["--base", "HEAD"], env)).toEqual(TAX_TESTS);
    }
    expect(filesIn(env.TIA_HOME).length).toBeLessThan(12);
  });

  test("serves eight processes at once, each parsing on several threads", async () => {
    const many = Object.fromEntries(
      Array.from({ length: 300 }, (_, index) => [`src/more/${index}.js`, `export const n = ${index};`]),
    );
    const large = createRepository({ ...SHOP, ...many });
    large.write(NEW_TAX);
    const options = { cwd: large.path, env: { ...process.env, TIA_HOME: temporaryFolder() } };
    const run = async () =>
      (await promisify(execFile)(process.execPath, [TIA_BIN, "affected", "--format", "files"], options)).stdout;
    const outputs = [...(await Promise.all(Array.from({ length: 8 }, run))), await run()];
    expect(new Set(outputs)).toEqual(new Set([`${TAX_TESTS.join("\n")}\n`]));
  });
});
