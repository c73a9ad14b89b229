import { describe, expect, test } from "vitest";
import { createProject } from "../../../test/support/selection.ts";
import { NEW_TAX, SHOP, SHOP_TESTS } from "../../../test/support/shop.ts";
import { DEFAULT_LIMITS } from "../config/limits.ts";

const confidences = ({ picks }) => Object.fromEntries(picks.map(({ test, confidence }) => [test.name, confidence]));

describe("in one package", () => {
  const project = createProject(SHOP);

  test("confidence falls with each declaration between the change and the test, and each pick says why", async () => {
    const { picks, widened, untested, changedFiles } = await project.analyse(NEW_TAX);
    expect(picks.map(({ test, confidence, riskLevel, reason }) => [test.name, confidence, riskLevel, reason])).toEqual([
      ["test/tax.test.js", 95, "high", "tax (src/tax.js) changed → the test refers to it"],
      ["test/total.test.js", 85, "medium", "tax (src/tax.js) changed → total (src/total.js) → the test"],
      [
        "test/checkout.test.js",
        80,
        "medium",
        "tax (src/tax.js) changed → total (src/total.js) → checkout (src/checkout.js) → the test",
      ],
    ]);
    expect([widened, untested]).toEqual([[], []]);
    expect(changedFiles).toEqual([{ path: "src/tax.js", status: "modified", role: "source", confidence: 95 }]);
  });

  test("a changed or new test is certain", async () => {
    const selection = await project.analyse({
      "test/tax.test.js": ["10", "20"],
      "test/new.test.js": SHOP["test/tax.test.js"],
    });
    expect(confidences(selection)).toEqual({ "test/new.test.js": 100, "test/tax.test.js": 100 });
    expect(selection.changedFiles.map(({ role }) => role)).toEqual(["test", "test"]);
  });

  test("a file's confidence is its best test's, also when that test is nearer to another change", async () => {
    const project = createProject({ ...SHOP, "test/tax.test.js": null, "test/total.test.js": null });
    const { changedFiles } = await project.analyse({ ...NEW_TAX, "src/checkout.js": ["> 0", "> 1"] });
    expect(changedFiles.map(({ path, confidence }) => [path, confidence])).toEqual([
      ["src/checkout.js", 95],
      ["src/tax.js", 80],
    ]);
  });

  test("a deleted file is looked up in the old graph, and a deleted test is not named", async () => {
    const edits = { "src/total.js": null, "test/total.test.js": null };
    expect(await project.select(edits)).toEqual(["test/checkout.test.js"]);
  });

  test.each([
    ["nothing", {}, "Nothing differs from the base."],
    [
      "a comment",
      { "src/tax.js": ["export", "// Rates.\nexport"] },
      "Only comments, layout, documentation or ignored files changed: src/tax.js.",
    ],
    [
      "line ends",
      { "src/tax.js": `\uFEFF${SHOP["src/tax.js"].replaceAll("\n", "\r\n")}` },
      "Only comments, layout, documentation or ignored files changed: src/tax.js.",
    ],
    [
      "documentation",
      { "README.md": "x", "docs/a.png": "x", LICENSE: "x" },
      "Only comments, layout, documentation or ignored files changed: LICENSE, README.md, docs/a.png.",
    ],
    [
      "reports",
      { "junit.xml": "x", "coverage/lcov.info": "x" },
      "Only comments, layout, documentation or ignored files changed: coverage/lcov.info, junit.xml.",
    ],
    [
      "code that no test reaches",
      { "src/tax.js": ["return 1", "return 2"] },
      "No test reaches the changed code in src/tax.js.",
    ],
  ])("a change of %s selects nothing, and says so", async (_, edits, emptyBecause) => {
    expect(await project.analyse(edits)).toMatchObject({ picks: [], emptyBecause });
  });

  test("untested names the function and its line, beside what is tested", async () => {
    const { untested } = await project.analyse({ "src/tax.js": NEW_TAX["src/tax.js"].replace("return 1", "return 2") });
    expect(untested).toEqual([{ file: "src/tax.js", name: "unused", line: 5 }]);
  });

  test.each(["settings.yaml", ".env.test", "src/schema.graphql", "test/fixtures/page.md"])(
    "the unknown file %s widens, and says why",
    async (file) => {
      const selection = await project.analyse({ [file]: "x" });
      expect(confidences(selection)).toEqual(Object.fromEntries(SHOP_TESTS.map((name) => [name, 20])));
      expect(selection.widened).toEqual([{ file, cause: expect.stringContaining("no analyser reads it") }]);
    },
  );

  test("a source file over the limit widens to its importers, and depends on everything", async () => {
    const limits = { ...DEFAULT_LIMITS, sourceFileBytes: 1000 };
    const padding = `// ${"x".repeat(1000)}\n`;
    const project = createProject({ ...SHOP, "src/total.js": SHOP["src/total.js"] + padding }, { limits });
    const selection = await project.analyse({ "src/total.js": ["net +", "net -"] });
    expect(confidences(selection)).toEqual({ "test/checkout.test.js": 20, "test/total.test.js": 20 });
    expect(selection.widened).toEqual([
      { file: "src/total.js", cause: "it is too large or too deeply nested to parse" },
    ]);
    expect(await project.select(NEW_TAX)).toEqual(["test/checkout.test.js", "test/tax.test.js", "test/total.test.js"]);
  });

  test("a browser test is picked for any code of its app until a rule names it, and not for another test", async () => {
    const browser = {
      "playwright.config.js": 'export default { testDir: "e2e" };',
      "e2e/buy.spec.js": 'import "@playwright/test";',
    };
    const project = createProject({ ...SHOP, ...browser });
    const signIn = { "src/auth/sign-in.js": ["owner", "admin"] };
    expect(confidences(await project.analyse(signIn))).toEqual({ "test/sign-in.test.js": 95, "e2e/buy.spec.js": 20 });
    expect(await project.select({ "test/tax.test.js": ["10", "20"] })).toEqual(["test/tax.test.js"]);
    const rules = [{ id: "buy", filePatterns: ["src/checkout.js"], testPaths: ["e2e"] }];
    project.repository.commit({ "impact-rules.conf.json": JSON.stringify({ rules }) });
    expect(await project.select(signIn)).toEqual(["test/sign-in.test.js"]);
  });

  test("a repository over the limit is refused", async () => {
    await expect(
      createProject(SHOP, { limits: { ...DEFAULT_LIMITS, repositoryFiles: 5 } }).analyse({}),
    ).rejects.toThrow("The repository has 10 files: the limit is 5. To raise it, set limits.repositoryFiles");
  });
});

describe("files that code names", () => {
  const reads = (path) =>
    `import { readFileSync } from "node:fs";\nimport { test } from "node:test";\ntest("reads", () => readFileSync("${path}"));\n`;
  const project = createProject({
    ...SHOP,
    "data/prices.csv": "1",
    "test/samples/a.txt": "a",
    "src/rates.yaml": "a",
    "test/prices.test.js": reads("data/prices.csv"),
    "test/readme.test.js": reads("README.md"),
    "test/samples.test.js": reads("test/samples"),
    "test/chance.test.js": reads("src"),
  });

  test.each([
    ["data/prices.csv", ["test/prices.test.js"]],
    ["README.md", ["test/readme.test.js"]],
    ["test/samples/new.txt", ["test/samples.test.js"]],
  ])("%s selects only the tests that name it or its folder", async (file, tests) => {
    expect(await project.select({ [file]: "changed" })).toEqual(tests);
  });

  test("naming a folder of source code does not account for a file in it", async () => {
    expect(await project.select({ "src/rates.yaml": "b" })).toHaveLength(8);
  });
});

test("an unknown file widens to its package and the packages that use it", async () => {
  const files = {};
  for (const [name, code] of Object.entries({
    core: "export const run = () => 1;",
    app: 'export { run } from "core";',
    other: "export const run = () => 2;",
  })) {
    files[`packages/${name}/package.json`] = JSON.stringify({
      name,
      main: "index.js",
      scripts: { test: "node --test" },
    });
    files[`packages/${name}/index.js`] = code;
    files[`packages/${name}/index.test.js`] = 'import "node:test";\nimport { run } from "./index.js";\nrun();';
  }
  const project = createProject({ ...files, "package.json": JSON.stringify({ workspaces: ["packages/*"] }) });
  const { picks, modules } = await project.analyse({ "packages/core/schema.sql": "x" });
  expect(picks.map(({ test }) => test.name)).toEqual(["packages/app/index.test.js", "packages/core/index.test.js"]);
  expect(modules).toEqual([{ name: "packages/core", riskLevel: "medium", files: ["packages/core/schema.sql"] }]);
});

describe("in a language with no analyser", () => {
  const files = {
    "lib/user.rb": "1",
    "lib/cart.rb": "1",
    "lib/util.rb": "1",
    "spec/user_spec.rb": "1",
    "spec/cart_spec.rb": "1",
    "old/user_test.rb": "1",
  };

  test("names come first, the rest is widened, and the result says so", async () => {
    const selection = await createProject(files).analyse({ "lib/cart.rb": "2" });
    expect(confidences(selection)).toEqual({
      "spec/cart_spec.rb": 30,
      "spec/user_spec.rb": 20,
      "old/user_test.rb": 20,
    });
    expect(selection.warnings).toEqual([
      "No analyser reads .rb files: their tests come from rules, names or widening.",
    ]);
  });

  test("with autoInfer on, a name is enough, and a file with no such test still widens", async () => {
    const autoInfer = { enabled: true, sourceToTestMapping: { "lib/": "spec/" } };
    const project = createProject({ ...files, "impact-rules.conf.json": JSON.stringify({ autoInfer }) });
    expect(confidences(await project.analyse({ "lib/user.rb": "2" }))).toEqual({ "spec/user_spec.rb": 30 });
    expect(await project.select({ "lib/util.rb": "2" })).toHaveLength(3);
    expect(confidences(await project.analyse({ "spec/cart_spec.rb": "2" }))).toEqual({ "spec/cart_spec.rb": 100 });
  });

  test("a repository with no tests says that", async () => {
    const { emptyBecause } = await createProject({ "main.c": "1" }).analyse({ "main.c": "2" });
    expect(emptyBecause).toMatch(/^No tests were found in this repository/);
  });
});
