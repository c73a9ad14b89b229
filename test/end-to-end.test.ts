import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { tia } from "./support/cli.ts";
import { createRepository, temporaryFolder } from "./support/repository.ts";
import { connectOverHttp, connectOverStdio, localTools, startTestServer } from "./support/server.ts";
import { startServerProcess } from "./support/server-process.ts";
import { NEW_TAX, SHOP } from "./support/shop.ts";
import { createEnvironment } from "./support/store.ts";

const rules = [
  {
    id: "auth",
    name: "Sign-in",
    riskLevel: "high",
    filePatterns: ["src/auth/*"],
    testPaths: ["test/checkout.test.js"],
  },
];

const configFor = (repositories, baseDir = ".") => ({
  "monitors.conf.json": JSON.stringify({
    baseDir,
    repositories: Object.entries(repositories).map(([name, { path }]) => ({
      name,
      module: "Orders",
      repoType: "backend",
      branch: "main",
      platform: "local",
      localPath: path,
    })),
  }),
  "impact-rules.conf.json": JSON.stringify({ rules }),
});

async function overHttp(files) {
  const { url } = await startServerProcess(await createEnvironment({ files }));
  expect((await fetch(`${url}/health`)).status).toBe(200);
  const stranger = await connectOverHttp(url);
  expect(await stranger.call("impact_analysis", { name: "shop" })).toMatchObject({ code: "api_key_required" });
  const { api_key } = await stranger.call("tia_init", { agentType: "codex" });
  return connectOverHttp(url, { key: api_key });
}

const overStdio = (files) => connectOverStdio({ files, cwd: temporaryFolder() });

test.each([
  ["HTTP", overHttp],
  ["stdio", overStdio],
])("over %s: a check, a new commit, the four analyses and a clone", async (transport, connect) => {
  const shop = createRepository(SHOP);
  const workspace = temporaryFolder("work space");
  const { call } = await connect(configFor({ shop }, workspace));
  const name = "shop";
  expect(await call("impact_analysis", { name })).toMatchObject({ status: "error", code: "no_watermark" });
  const base = shop.git("rev-parse", "HEAD");
  expect(await call("repo_monitor", { action: "check", name })).toMatchObject({
    watermark: { base, seen: base },
    new_commits: [],
  });

  const head = shop.commit({
    "src/tax.js": NEW_TAX["src/tax.js"].replace("return 1", "return 2"),
    "src/auth/sign-in.js": SHOP["src/auth/sign-in.js"].replace("===", "=="),
  });
  expect(await call("repo_monitor", { action: "check", name })).toMatchObject({
    watermark: { base, seen: head },
    new_commits: [{ sha: head }],
  });
  const range = { status: "ok", name, base_sha: base, head_sha: head };
  const tests = ["test/checkout.test.js", "test/sign-in.test.js", "test/tax.test.js", "test/total.test.js"];
  const untested = [{ file: "src/tax.js", name: "unused", line: 5 }];

  const affected = await call("get_affected_tests", { name });
  expect(affected).toMatchObject({ ...range, tests, test_files: tests, total_test_files: 4, untested, widened: [] });

  const pick = (subject, risk_level, confidence, reason) => ({
    name: `test/${subject}.test.js`,
    file: `test/${subject}.test.js`,
    risk_level,
    confidence,
    reason,
  });
  const picks = [
    pick("sign-in", "high", 95, "signIn (src/auth/sign-in.js) changed → the test refers to it"),
    pick("tax", "high", 95, "tax (src/tax.js) changed → the test refers to it"),
    pick(
      "checkout",
      "high",
      80,
      "tax (src/tax.js) changed → total (src/total.js) → checkout (src/checkout.js) → the test",
    ),
    pick("total", "medium", 85, "tax (src/tax.js) changed → total (src/total.js) → the test"),
  ];
  expect(await call("impact_analysis", { name })).toEqual({
    ...range,
    changed_files: ["src/auth/sign-in.js", "src/tax.js"],
    affected_modules: [
      { name: "Sign-in", rule_id: "auth", risk_level: "high", file_count: 1, files: ["src/auth/sign-in.js"] },
      { name: ".", risk_level: "medium", file_count: 1, files: ["src/tax.js"] },
    ],
    affected_tests: picks,
    untested,
    widened: [],
  });

  const scores = [9500, 9500, 8000, 4250];
  expect(await call("test_recommendation", { module: "Orders" })).toMatchObject({
    ...range,
    tests: picks.map((one, index) => ({
      ...one,
      score: scores[index],
      tier: index < 3 ? "strongly_recommended" : "recommended",
    })),
    minimal_set: ["test/sign-in.test.js"],
  });

  expect(await call("risk_assessment", { name })).toEqual({
    ...range,
    score: 43,
    level: "medium",
    breakdown: { files: 15, modules: 28, confidence_penalty: 0 },
    changed_file_count: 2,
    mean_confidence: 95,
    mitigations: [
      '"Sign-in" is high risk: have src/auth/sign-in.js reviewed, and run test/sign-in.test.js, test/checkout.test.js.',
      "Add a test for unused in src/tax.js: none reaches it.",
      "Run test/sign-in.test.js, test/tax.test.js, test/checkout.test.js and 1 more before merging.",
    ],
  });

  const clone = await call("repo_clone", { mode: "full", name });
  expect(clone.status).toBe(transport === "HTTP" ? "action_required" : "ok");
  for (const { argv, cwd = ".", env } of clone.instructions ?? []) {
    execFileSync(argv[0], argv.slice(1), {
      cwd: resolve(workspace, cwd),
      env: { ...process.env, ...env },
      stdio: "pipe",
    });
  }
  expect(readFileSync(join(workspace, "Repository/Backend repository/shop/src/tax.js"), "utf8")).toContain("0.25");
});

describe("in a checkout", async () => {
  const shop = createRepository(SHOP);
  const { call } = await localTools({ cwd: shop.path });
  const withEdits = async (files, tool, args = {}) => {
    shop.write(files);
    return call(tool, args).finally(shop.discard);
  };
  const manyFiles = (count) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`src/new${index}.js`, "export function a() {}"]));

  test.each([
    ["no change", {}, 0, "low", { files: 0, modules: 0, confidence_penalty: 0 }],
    ["a tested change", NEW_TAX, 18, "low", { files: 10, modules: 8, confidence_penalty: 0 }],
    [
      "one of two files untested",
      { ...NEW_TAX, ...manyFiles(1) },
      33,
      "medium",
      { files: 15, modules: 8, confidence_penalty: 10 },
    ],
    ["a widening", { "a.yaml": "1" }, 38, "medium", { files: 10, modules: 8, confidence_penalty: 20 }],
    ["seven untested files", manyFiles(7), 68, "high", { files: 40, modules: 8, confidence_penalty: 20 }],
    ["twelve untested files", manyFiles(12), 88, "critical", { files: 60, modules: 8, confidence_penalty: 20 }],
  ])("the risk of %s", async (_, files, score, level, breakdown) => {
    expect(await withEdits(files, "risk_assessment")).toMatchObject({ score, level, breakdown });
  });

  test("a budget keeps the best tests that fit, and names the rest", async () => {
    expect(await withEdits(NEW_TAX, "test_recommendation", { budget_seconds: 2 })).toMatchObject({
      tests: [{ name: "test/tax.test.js" }, { name: "test/total.test.js" }],
      left_out: [{ name: "test/checkout.test.js" }],
      estimated_seconds: 2,
      warnings: ['The budget assumes 1 s for 3 tests with no recorded duration. "tia run" records them.'],
    });
  });

  test("a long answer is cut to 10 KB, and its pages hold every test", async () => {
    const names = Array.from({ length: 400 }, (_, index) => `test/a-rather-long-name-${index}.test.js`).sort();
    shop.write(Object.fromEntries(names.map((name) => [name, SHOP["test/tax.test.js"]])));
    const first = await call("get_affected_tests", { project_path: shop.path });
    const rest = await withEdits({}, "get_affected_tests", { cursor: first.next_cursor, limit: 1000 });
    expect(JSON.stringify(first).length).toBeLessThan(10_240);
    expect([first.totals.tests, [...first.tests, ...rest.tests]]).toEqual([400, names]);
  });

  test("tia affected prints the picks, their reasons and the command", async () => {
    shop.write({ "src/total.js": SHOP["src/total.js"].replace("+", "-"), "src/new.js": "export function a() {}" });
    const run = (...args) => tia(["affected", ...args], { cwd: shop.path });
    const [text, names, unknown] = [await run(), await run("--format", "names"), await run("--why", "a.test.js")];
    shop.discard();
    expect(text.stdout).toBe(`Affected: 2 of 4 test files, against main (${shop.git("rev-parse", "--short=7", "HEAD")}).

Tests, by confidence:
   95  test/total.test.js
         total (src/total.js) changed → the test refers to it
   85  test/checkout.test.js
         total (src/total.js) changed → checkout (src/checkout.js) → the test

No test reaches:
  src/new.js:1 a

Run them with \`tia run\`, or:
  node --test test/total.test.js test/checkout.test.js
`);
    expect(names).toEqual({ stdout: "test/checkout.test.js\ntest/total.test.js\n", stderr: "", exitCode: 0 });
    expect(unknown).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining('No test or test file is called "a.test.js"'),
    });
    expect(await run("--format", "files")).toEqual({
      stdout: "",
      stderr: "No tests are affected. Nothing differs from the base.\n",
      exitCode: 0,
    });
  });
});

test("tia affected --server gives what it gives on its own", async () => {
  const shop = createRepository(SHOP);
  const server = await startTestServer({ files: configFor({ shop }) });
  const cwd = join(temporaryFolder(), "clone");
  shop.git("clone", "--quiet", shop.path, cwd);
  createRepository(undefined, cwd).write(NEW_TAX);
  const run = async (...args) =>
    JSON.parse(
      (await tia(["affected", "--format", "json", ...args], { cwd, env: { TIA_API_KEY: server.key } })).stdout,
    );
  const local = await run();
  expect(local.tests).toHaveLength(3);
  expect(await run("--server", server.url)).toEqual(local);
});
