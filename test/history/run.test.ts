import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { tia } from "../support/cli.ts";
import { createRepository, type Files, temporaryFolder, writeFiles } from "../support/repository.ts";
import { startTestServer } from "../support/server.ts";
import { NEW_TAX, SHOP, SHOP_TESTS } from "../support/shop.ts";
import { createEnvironment } from "../support/store.ts";
import { ADD, both, PYTHON_PROJECT, reportFile } from "./reports.ts";

const SAME_TAX = { "src/tax.js": SHOP["src/tax.js"].replace("net * 0.2", "0.2 * net") };

/** The `tia` command on a machine with a store of its own. */
async function machine(cwd: string, variables = {}) {
  const env = { ...(await createEnvironment()), ...variables };
  const run = (args: string, more = {}) => tia(args.split(" "), { cwd, env: { ...env, ...more } });
  const call = async (tool: string, args = {}) =>
    JSON.parse((await tia(["call", tool, JSON.stringify(args)], { cwd, env })).stdout);
  return { run, call };
}

async function shop(files: Files = {}) {
  const repository = createRepository({ ...SHOP, ...files });
  return { repository, ...(await machine(repository.path)) };
}

function cloneOf(origin, ...options: string[]) {
  const path = temporaryFolder("clone");
  origin.git("clone", "--quiet", ...options, pathToFileURL(origin.path).href, path);
  return path;
}

describe("tia run", () => {
  test("runs and records the selection, says what it skipped, and exits as the tests did", async () => {
    const { repository, run, call } = await shop();
    expect(await run("run")).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("No tests to run") });
    repository.write(NEW_TAX);
    const { stdout, exitCode } = await run("run");
    expect(exitCode).toBe(1);
    expect(stdout).toMatch(/^Running 3 of 4 test files, against main/);
    expect(stdout).toContain("AssertionError");
    expect(stdout).toContain("1 passed, 2 failed");
    expect(stdout).toContain("Skipped 1 of 4 test files (25%).");
    const { history } = await call("get_test_history", { outcome: "failed" });
    expect(history.map((entry) => entry.node_id).sort()).toEqual([
      "test/tax.test.js::works",
      "test/total.test.js::works",
    ]);
    expect((await run("run --all")).stdout).toContain("No new failures. The selection would have saved");
  });

  test("says when only known flaky tests failed", async () => {
    const counter = JSON.stringify(join(temporaryFolder(), "counter"));
    const flips = `import fs from "node:fs";\nimport { test } from "node:test";
test("flips", () => { fs.appendFileSync(${counter}, "."); if (fs.statSync(${counter}).size > 1) throw new Error(); });`;
    const { run } = await shop({
      ...Object.fromEntries(SHOP_TESTS.map((file) => [file, ""])),
      "test/tax.test.js": flips,
    });
    expect((await run("run --all")).exitCode).toBe(0);
    expect(await run("run --all")).toMatchObject({
      exitCode: 1,
      stdout: expect.stringContaining("Only known flaky tests failed: test/tax.test.js::flips."),
    });
  });

  test("is an error, never a pass, with no tests, a broken runner or a wrong shard", async () => {
    const empty = await machine(createRepository({ "a.txt": "" }).path);
    expect(await empty.run("run")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringContaining("No tests were found"),
    });
    const testCommand = { argv: [process.execPath, "-e", "console.error('no database')"], reports: ["out.xml"] };
    const { run } = await shop({ "impact-rules.conf.json": JSON.stringify({ testCommand }) });
    expect(await run("run --all")).toMatchObject({
      exitCode: 2,
      stderr: expect.stringMatching(/error: .*\nno database/),
    });
    for (const shard of ["0/2", "3/2", "2"]) expect((await run(`run --shard ${shard}`)).exitCode).toBe(2);
  });

  test("records what it could run, and is an error if a test has no runner", async () => {
    const { run } = await shop({ "spec/cart_spec.rb": "" });
    expect(await run("run --all --shard 1/4")).toMatchObject({
      exitCode: 2,
      stdout: expect.stringMatching(/Recorded here .*1 passed, 0 failed/),
      stderr: expect.stringContaining("No runner is known for spec/cart_spec.rb"),
    });
  });

  test("keeps traces fresh once there are some, and selects less by them", async () => {
    const { repository, run } = await shop();
    const affected = async () => (await run("affected --format files")).stdout.trim().split("\n");
    expect((await run("run --trace")).stdout).toContain("Traced 4 test files.");
    repository.write(SAME_TAX);
    expect(await affected()).toEqual(["test/tax.test.js", "test/total.test.js"]);
    repository.discard();
    repository.edit("src/checkout.js", "net > 0", "net > 1");
    expect((await run("run")).stdout).toContain("Traced 1 test file.");
    repository.commit();
    repository.write(SAME_TAX);
    expect(await affected()).toEqual(["test/tax.test.js", "test/total.test.js"]);
  });
});

describe("in CI", () => {
  function push(origin, before: string) {
    const event = temporaryFolder("event");
    writeFiles(event, { "event.json": JSON.stringify({ before, repository: { default_branch: "main" } }) });
    return {
      GITHUB_ACTIONS: "true",
      GITHUB_EVENT_PATH: join(event, "event.json"),
      GITHUB_REF_NAME: "main",
      GITHUB_RUN_ID: "41",
      GITHUB_SHA: origin.git("rev-parse", "HEAD"),
    };
  }

  test("shards of shallow, detached clones add up to one run on the server", async () => {
    const server = await startTestServer();
    const origin = createRepository(SHOP);
    const before = origin.git("rev-parse", "HEAD");
    const commit = origin.commit(SAME_TAX);
    for (const shard of ["1/2", "2/2"]) {
      const clone = cloneOf(origin, "--depth=1");
      origin.git("-C", clone, "checkout", "--quiet", "--detach");
      const job = await machine(clone, { ...push(origin, before), TIA_URL: server.url, TIA_API_KEY: server.key });
      expect(await job.run(`run --shard ${shard}`)).toMatchObject({ exitCode: 0, stderr: "" });
    }
    const { history } = await server.call("get_test_history");
    expect(history.map((entry) => entry.file_path).sort()).toEqual(SHOP_TESTS.filter((file) => !file.includes("sign")));
    expect(history).toMatchObject(Array(3).fill({ run_id: 1, commit_sha: commit, branch: "main" }));
  });

  test("with no base it runs everything, and with no server or key it warns and goes on", async () => {
    const server = await startTestServer();
    const origin = createRepository({ ...SHOP, ...NEW_TAX });
    const job = await machine(cloneOf(origin), { ...push(origin, "0".repeat(40)), TIA_URL: server.url });
    const keyless = await job.run("run --shard 3/4");
    expect(keyless).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("Recorded here as run 1") });
    expect(keyless.stderr).toMatch(/Going on without the server.*Running every test\. There is no base/s);
    await server.close(0);
    const alone = await job.run("run --shard 2/4", { TIA_API_KEY: server.key });
    expect(alone).toMatchObject({ exitCode: 0, stderr: expect.stringContaining("Going on without the server") });
  });

  test("traces reach a teammate only from a clean commit and a key with the ci scope", async () => {
    const server = await startTestServer();
    const origin = createRepository(SHOP);
    const [ci, teammate] = [cloneOf(origin), cloneOf(origin)];
    const member = { TIA_URL: server.url, TIA_API_KEY: await server.newKey(["read", "write"]) };
    const job = await machine(ci, member);
    const stored = async () => (await server.service.store()).db.storedTraces.count();
    await job.run("run --trace --shard 2/4");
    writeFiles(ci, { "README.md": "Edited" });
    await job.run("run --all --shard 2/4", { TIA_API_KEY: server.key });
    expect(await stored()).toBe(0);
    origin.git("-C", ci, "checkout", "--quiet", ".");
    await job.run("run --all --trace --shard 1/4", { TIA_API_KEY: server.key });
    expect(await stored()).toBe(1);

    writeFiles(teammate, SAME_TAX);
    const { run } = await machine(teammate, member);
    expect((await run("run --no-trace")).stdout).toMatch(/^Running 2 of 4 test files/);
    expect((await run("affected --format files", { TIA_URL: "" })).stdout).not.toContain("checkout");
  });

  test("a scheduled job in a shallow clone checks the selection since the last full run", async () => {
    const origin = createRepository(PYTHON_PROJECT);
    const env = { ...(await createEnvironment()), GITLAB_CI: "true", CI_COMMIT_BRANCH: "main" };
    const nightly = (report: string) => tia(["record", reportFile(report)], { cwd: cloneOf(origin, "--depth=1"), env });
    await nightly(both());
    origin.commit({ "calc.py": "def add(a, b):\n    return a - b\n" });
    origin.commit();
    expect((await nightly(both("failed"))).stdout).toContain("caught 1 of 1 new failure, and saved 1.0 s of 2.0 s.");
  });

  test("a job with no checkout records for the commit of its variables", async () => {
    const server = await startTestServer();
    const folder = temporaryFolder();
    writeFiles(folder, { "reports/junit.xml": both() });
    const { run } = await machine(folder, { TIA_URL: server.url, TIA_API_KEY: server.key });
    expect(await run("record reports")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("--commit") });
    const job = { GITLAB_CI: "true", CI_PROJECT_URL: "https://example.com/team/app", CI_COMMIT_SHA: "a".repeat(40) };
    expect((await run("record reports", job)).stdout).toContain("as run 1 of aaaaaaa: 2 passed, 0 failed.");
    expect((await server.call("get_test_history", { remote_url: "git@example.com:team/app.git" })).count).toBe(2);
  });

  test("tia record sends reports once, and a retried GitLab job shows a flaky test", async () => {
    const server = await startTestServer();
    const clone = cloneOf(createRepository(PYTHON_PROJECT));
    const pipeline = { GITLAB_CI: "true", CI_PIPELINE_ID: "5", CI_JOB_NAME: "test", CI_COMMIT_BRANCH: "topic" };
    const { run } = await machine(clone, { ...pipeline, TIA_API_KEY: server.key });
    const record = (job: string) => run(`record --server ${server.url} junit.xml lcov.info`, { CI_JOB_ID: job });
    writeFiles(clone, { "junit.xml": both("failed"), "lcov.info": "SF:calc.py\nDA:1,1\nDA:2,0\nend_of_record\n" });
    expect((await record("1")).stdout).toMatch(/as run 1 of \w{7} \(topic\): 1 passed, 1 failed, 50% of lines covered/);
    expect((await record("1")).stdout).toContain("2 reports were recorded before");
    writeFiles(clone, { "junit.xml": both() });
    expect((await record("2")).stdout).toContain("as run 2 ");
    const remote_url = createRepository().git("-C", clone, "remote", "get-url", "origin");
    expect((await server.call("detect_flaky_tests", { remote_url, runs: 0 })).flaky_tests).toMatchObject([
      { node_id: ADD },
    ]);

    writeFiles(clone, { "junit.xml": "<testsuite>\n<testcase" });
    expect(await record("3")).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("junit.xml, line 2") });
  });
});
