import { readdirSync } from "node:fs";
import { tmpdir } from "node:os";
import { describe, expect, test } from "vitest";
import { runnerProject } from "./support/runner-checks.ts";

const CALC = "test/calc.test.js";
const TEXT = "test/unit/test/calc.test.js";
const calcOutcomes = (adds = "passed") => ({
  [`${CALC}::calc > adds 1`]: adds,
  [`${CALC}::calc > adds 2`]: adds,
  [`${CALC}::calc > subtracts`]: "passed",
  [`${CALC}::calc > is skipped`]: "skipped",
});
const ALL_OUTCOMES = { ...calcOutcomes(), [`${TEXT}::shouts`]: "passed" };

describe.each([
  ["vitest", /Tests +2 failed \| 1 passed \| 1 skipped \(4\)/],
  ["jest", /Tests: +2 failed, 1 skipped, 1 passed, 4 total/],
  ["mocha", /1 passing.*\s+1 pending\s+2 failing/],
  ["node:test", /tests 4\n.*\n. pass 1\n. fail 2\n/],
])("%s", (runner, summary) => {
  test("the command for a broken function runs just its test file", async () => {
    const project = await runnerProject(runner);
    project.repository.edit("src/calc.js", "a + b", "a * b");
    expect(await project.runAffected()).toEqual({
      tests: [CALC],
      exitCodes: [runner === "mocha" ? 2 : 1],
      output: expect.stringMatching(summary),
    });
  });

  test("a run gives each case and the coverage, and leaves no file", async () => {
    const project = await runnerProject(runner);
    project.repository.edit("src/calc.js", "  return a + b;", "  if (a > 5) {\n    return 0;\n  }\n  return a * b;");
    const run = await project.run({ only: /^test\/calc/, coverage: true, seed: 1 });
    expect([run.exitCode, run.count, run.outcomes]).toEqual([1, 4, calcOutcomes("failed")]);
    expect([run.ran("src/calc.js", 3), run.ran("src/calc.js", 5)]).toEqual([false, true]);
    expect(project.repository.git("status", "--porcelain")).toBe("M src/calc.js");
    expect(readdirSync(tmpdir()).filter((name) => name.startsWith("tia-"))).toEqual([]);
  });

  test("each test file is traced by itself", async () => {
    const run = await (await runnerProject(runner)).trace();
    expect([run.count, run.outcomes]).toEqual([5, ALL_OUTCOMES]);
    expect(run.traces).toEqual({
      [CALC]: { complete: true, skipped: [CALC], lines: { "src/calc.js": [1, 4] }, sees: [] },
      [TEXT]: { complete: true, skipped: [], lines: { "src/text.js": [1] }, sees: [] },
    });
  });
});

describe("tracing in Node", () => {
  const testFile = (body) => `const { it } = require("node:test");\nconst cp = require("node:child_process");\n${body}`;

  test("follows children and threads, maps TypeScript, and distrusts a failure or a killed child", async () => {
    const project = await runnerProject("node:test", {
      [CALC]: null,
      [TEXT]: null,
      "src/cli.js": `require("./calc.js").subtract(1, 1);`,
      "src/typed.ts": `type N = number;\n\nexport const one = (): N => 1;\n\nexport async function two(): Promise<N> {\n  return 2;\n}\n`,
      "src/typed-cli.ts": `import { two } from "./typed.ts";\ntwo();\n`,
      "test/sync.test.js": testFile(`it("a", () => cp.execFileSync(process.execPath, ["src/cli.js"], { env: {} }));`),
      "test/async.test.js": testFile(
        `it("a", (t, done) => { cp.execFile(process.execPath, ["src/cli.js"], { env: {} }, done); });`,
      ),
      "test/thread.test.js": testFile(
        `it("a", (t, done) => { new (require("node:worker_threads").Worker)("./src/cli.js").on("exit", done); });`,
      ),
      "test/typed.test.js": testFile(
        `it("a", () => cp.execFileSync(process.execPath, ["--import", "tsx", "src/typed-cli.ts"]));`,
      ),
      "test/killed.test.js": testFile(
        `it("a", () => cp.spawnSync(process.execPath, ["-e", "process.kill(process.pid, 'SIGKILL')"]));`,
      ),
      "test/failed.test.js": testFile(`it("a", () => { throw new Error(); });`),
    });
    const { traces } = await project.trace({}, /src\/(calc|typed)\./);
    const subtracted = { complete: true, lines: { "src/calc.js": [4] } };
    expect(traces).toMatchObject({
      "test/sync.test.js": subtracted,
      "test/async.test.js": subtracted,
      "test/thread.test.js": subtracted,
      // The compiler's own helpers map to line 1.
      "test/typed.test.js": { complete: true, lines: { "src/typed.ts": [1, 5] } },
      "test/killed.test.js": { complete: false },
      "test/failed.test.js": { complete: false },
    });
  });

  test("distrusts a test that reads jest's own arguments", async () => {
    const project = await runnerProject("jest", { "src/text.js": `exports.shout = () => process.argv && "A";` });
    expect((await project.trace()).traces).toMatchObject({ [CALC]: { complete: true }, [TEXT]: { complete: false } });
  });

  test("gives every file what vitest's global set-up ran, also with threads that the config shares", async () => {
    const project = await runnerProject("vitest", {
      "vitest.config.js": `export default { test: { pool: "threads", isolate: false, maxWorkers: 1, globalSetup: "start.js" } };`,
      "start.js": `import { subtract } from "./src/calc.js";\nexport default () => void subtract(1, 1);`,
    });
    expect((await project.trace({}, /src/)).traces[TEXT]).toMatchObject({
      complete: true,
      lines: { "src/calc.js": [4], "src/text.js": [1] },
    });
  });
});

describe("instructions", () => {
  test.each(["linux", "windows"])(
    "for %s run failing tests, once for each seed, and bundle the reports",
    async (clientOs) => {
      const project = await runnerProject(clientOs === "linux" ? "mocha" : "node:test");
      project.repository.edit("src/calc.js", "a + b", "a * b");
      const { status, runs, bytes } = await project.runRemotely(
        { only: /^test\/calc/ },
        { clientOs, seeds: [1, 2, 1], diffFrom: "HEAD" },
      );
      expect(status).toMatch(
        /^\0#git\n# branch.oid \w{40}\n.*\n.* src\/calc.js\n\0#diff\n\+\+\+ src\/calc.js\n@@ -2 \+2 @@\n$/,
      );
      expect(runs.map((run) => run.outcomes)).toEqual(Array(3).fill(calcOutcomes("failed")));
      expect(runs[2].order).toEqual(runs[0].order);
      if (clientOs === "linux") expect(runs[1].order).not.toEqual(runs[0].order);
      expect(bytes).toBeLessThan(10_000);
      expect(project.repository.git("status", "--porcelain", "--ignored")).toBe("M src/calc.js\n!! node_modules/");
    },
  );
});

describe("a run that went wrong is an error", () => {
  const failure = (message) => ({ code: "runner_failed", message: expect.stringMatching(message) });

  test("when the runner crashes", async () => {
    const project = await runnerProject("mocha", { [CALC]: "throw new Error('Cannot load')" });
    await expect(project.run()).rejects.toMatchObject(failure(/wrote no new report.*Cannot load/s));
  });

  test("when it collects no tests", async () => {
    const project = await runnerProject("mocha", { [CALC]: `describe("empty", () => {});` });
    await expect(project.run({ only: /^test\/calc/ })).rejects.toMatchObject(failure(/collected no tests.*0 passing/s));
  });

  test("when it is missing", async () => {
    const project = await runnerProject("node:test");
    await expect(project.run({}, { env: { PATH: "/nowhere" } })).rejects.toMatchObject(failure("node was not found"));
  });

  test.each([
    ["", "wrote no new report"],
    [`fs.writeFileSync("out/junit.xml", "<testsuite><testcase")`, "its report cannot be read"],
    [`fs.writeFileSync("out/junit.xml", "<testsuite/>"); process.exit(1)`, "ran no tests"],
    [
      `fs.writeFileSync("out/junit.xml", "<testsuite><testcase name='a'/></testsuite>"); process.exit(3)`,
      "before it had finished",
    ],
  ])("when the command does %j", async (code, message) => {
    const project = await runnerProject("node:test", {
      "out/junit.xml": `<testsuite><testcase name="old"/></testsuite>`,
    });
    const custom = { argv: ["node", "-e", `0;${code}`], reports: ["out/*.xml"] };
    await expect(project.run({ custom })).rejects.toMatchObject(failure(message));
  });
});

describe("testCommand", () => {
  const report = (name, file) => [`--test-reporter=${name}`, `--test-reporter-destination=${file}`];
  const argv = [
    "node",
    "--test",
    "--experimental-test-coverage",
    ...report("junit", "junit.xml"),
    ...report("lcov", "lcov.info"),
    "{files}",
  ];
  const custom = { argv, reports: ["junit.xml"], coverage: ["**/lcov.info"] };

  test("runs the selected files, here and remotely", async () => {
    const project = await runnerProject("node:test");
    expect((await project.run({ only: /unit/, custom })).count).toBe(1);
    expect((await project.runRemotely({ only: /^test\/calc/, custom })).runs.map((run) => run.count)).toEqual([4]);
  });

  test("with no report gives its exit code and says so", async () => {
    const run = await (await runnerProject("node:test")).run({ custom: { argv: ["node", "-e", "process.exit(1)"] } });
    expect(run).toMatchObject({ exitCode: 1, count: 0, notes: [expect.stringContaining("wrote no report")] });
  });

  test("hands in one coverage report for each test file", async () => {
    const { traces } = await (await runnerProject("node:test")).trace({ custom });
    expect(traces).toEqual({
      [CALC]: { complete: true, skipped: [CALC], lines: { "src/calc.js": [1, 2, 3, 4, 5, 6, 7] }, sees: [] },
      [TEXT]: { complete: true, skipped: [], lines: { "src/text.js": [1, 2, 3, 4] }, sees: [] },
    });
  });
});
