import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { monitoring } from "../support/git-server.ts";
import { createRepository, temporaryFolder } from "../support/repository.ts";
import { createRunnerProject } from "../support/runner-projects.ts";
import { localTools, startTestServer } from "../support/server.ts";
import { ADD, both, PYTHON_PROJECT } from "./reports.ts";

async function serving(repository) {
  const server = await startTestServer(
    monitoring({ name: "app", platform: "local", localPath: repository.path, branch: "main" }),
  );
  /** Does what an agent does: runs the instructions, and makes the next call. */
  async function follow(tool: string, args = {}) {
    const answer = await server.call(tool, { name: "app", repo_path: repository.path, ...args });
    expect(answer.status).toBe("action_required");
    expect(JSON.stringify(answer)).not.toContain(server.key);
    for (const { argv, cwd, env } of answer.instructions) {
      await promisify(execFile)(argv[0], argv.slice(1), { cwd, env: { ...process.env, ...env } });
    }
    const again = () => server.call(answer.next_call.tool, answer.next_call.arguments);
    return { result: await again(), again };
  }
  return { ...server, follow };
}

test("instructions run the tests on the client, and the upload gives what a local call gives", async () => {
  const repository = createRunnerProject("node:test");
  repository.edit("src/text.js", "toUpperCase", "toLowerCase");
  const { result, again } = await (await serving(repository)).follow("record_test_run");
  const { duration_seconds, exit_code, selection_check, failed_tests, ...local } = await (
    await localTools({ cwd: repository.path })
  ).call("record_test_run");
  expect(result).toMatchObject({ ...JSON.parse(JSON.stringify(local)), total_tests: 5, failed_count: 1, dirty: true });
  expect(result.failed_tests[0].node_id).toBe(failed_tests[0].node_id);
  expect(await again()).toMatchObject({ run_id: result.run_id, total_tests: 5 });
  expect(repository.git("status", "--porcelain")).toBe("M src/text.js");
});

test("uploaded coverage counts the changed lines of unpushed work", async () => {
  const repository = createRepository(PYTHON_PROJECT);
  const { follow } = await serving(repository);
  repository.edit("calc.py", "a + b", "b + a");
  repository.write({ "out/junit.xml": both(), "out/lcov.info": "SF:/ci/calc.py\nDA:1,1\nDA:2,0\nend_of_record\n" });
  const { result } = await follow("analyze_coverage", {
    report_paths: ["out/junit.xml", "out/lcov.info"],
    base_ref: "main",
  });
  expect(result).toMatchObject({
    tests_passed: true,
    overall_coverage_percent: 50,
    changed_files: [{ file: "calc.py", num_statements: 1, uncovered_lines: [2] }],
  });
});

test("uploaded reruns find a flaky test and an order dependence, and count once", async () => {
  const counter = JSON.stringify(join(temporaryFolder(), "counter"));
  const repository = createRunnerProject("mocha", {
    "test/planted.test.js": `const fs = require("node:fs");
let ready = false;
it("flips", () => { fs.appendFileSync(${counter}, "."); if (fs.statSync(${counter}).size === 1) throw new Error(); });
it("prepares", () => { ready = true; });
it("depends", () => { if (!ready) throw new Error(); });`,
  });
  const { follow } = await serving(repository);
  const { result, again } = await follow("detect_flaky_tests", { test_path: "test/planted.test.js", runs: 4, seed: 1 });
  expect(result.runs_completed).toBe(4);
  expect(Object.fromEntries(result.flaky_tests.map((test) => [test.node_id, test.order_dependent]))).toEqual({
    "test/planted.test.js::flips": false,
    "test/planted.test.js::depends": true,
  });
  expect(await again()).toEqual(result);
});

test("a runner that writes nothing is an error, not a pass", async () => {
  const testCommand = { argv: ["no-such-runner"], reports: ["out.xml"] };
  const repository = createRepository({ ...PYTHON_PROJECT, "impact-rules.conf.json": JSON.stringify({ testCommand }) });
  const { follow } = await serving(repository);
  for (const tool of ["record_test_run", "detect_flaky_tests"]) {
    expect((await follow(tool)).result).toMatchObject({ code: "runner_failed" });
  }
});

test("a plain report can be uploaded by itself, for a commit that the call names", async () => {
  const repository = createRepository(PYTHON_PROJECT);
  const { call } = await serving(repository);
  async function send(body: string, args = {}) {
    const { upload_url, next_call } = await call("record_test_run", { name: "app", report_paths: ["any"] });
    await fetch(upload_url, { method: "PUT", body });
    return call("record_test_run", { ...next_call.arguments, ...args });
  }
  const commit_sha = repository.git("rev-parse", "HEAD");
  expect(await send(both())).toMatchObject({ code: "invalid_input", message: expect.stringContaining("commit_sha") });
  expect(await send("<html/>", { commit_sha })).toMatchObject({ code: "invalid_report" });
  expect(await send('\0#facts\n{"commit":"x"}', { commit_sha })).toMatchObject({ code: "invalid_report" });
  expect(await send(both("failed"), { commit_sha, branch: "topic" })).toMatchObject({
    commit_sha,
    branch: "topic",
    failed_tests: [{ node_id: ADD }],
  });
});

test("a path alone is never read: the server asks for the remote, and needs a key that may write", async () => {
  const server = await startTestServer();
  for (const tool of ["record_test_run", "analyze_coverage", "detect_flaky_tests", "get_test_history"]) {
    const { instructions } = await server.call(tool, { repo_path: "/home/me/app" });
    expect(instructions).toMatchObject([{ argv: ["git", "ls-remote", "--get-url"], cwd: "/home/me/app" }]);
  }
  const remote_url = "https://example.com/app.git";
  expect(await server.call("record_test_run", { remote_url })).toMatchObject({ code: "unknown_repository" });
  const reader = await server.connect({ key: await server.newKey(["read"]) });
  expect(await reader.call("record_test_run", { remote_url })).toMatchObject({ code: "scope_required" });
  expect(await reader.call("detect_flaky_tests", { remote_url, runs: 0 })).toMatchObject({ flaky_test_count: 0 });
});
