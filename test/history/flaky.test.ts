import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { keptFlakyTests } from "../../apps/core/history/flaky-marks.ts";
import { storeRecording } from "../../apps/core/history/store-recording.ts";
import { temporaryFolder } from "../support/repository.ts";
import { createRunnerProject } from "../support/runner-projects.ts";
import { localTools } from "../support/server.ts";
import { ADD, both, junit, projectWithHistory, SHOUT } from "./reports.ts";

const flakyIn = async ({ call }) => (await call("detect_flaky_tests", { runs: 0 })).flaky_tests;

describe("from history", () => {
  test("a test is flaky if it passes and fails on one clean commit, and selections mark it", async () => {
    const project = await projectWithHistory();
    const { repository, record, call, service } = project;
    for (const outcome of ["passed", "failed", "passed", "failed", "passed"]) await record(both(outcome, "failed"));
    expect(await call("detect_flaky_tests", { runs: 0 })).toMatchObject({
      runs_completed: 0,
      total_tests_observed: 2,
      flaky_test_count: 1,
      flaky_tests: [
        {
          node_id: ADD,
          runs_observed: 5,
          inconsistency_count: 2,
          flakiness_rate: 0.4,
          outcomes: ["passed", "failed", "passed", "failed", "passed"],
          majority_outcome: "passed",
          evidence: ["same_commit"],
        },
      ],
    });
    expect((await call("detect_flaky_tests", { runs: 0, test_path: "tests/test_text.py" })).flaky_tests).toEqual([]);
    expect(keptFlakyTests(service.settings.home, repository.path)).toEqual(new Set([ADD]));
    repository.edit("calc.py", "a + b", "b + a");
    expect((await call("get_affected_tests", { project_path: "." })).flaky_tests).toEqual([ADD]);
  });

  test("or if it passes on a retry", async () => {
    const project = await projectWithHistory();
    await project.record(both("passed", "retried"));
    expect(await flakyIn(project)).toMatchObject([
      { node_id: SHOUT, outcomes: ["failed", "passed"], evidence: ["retry"] },
    ]);
  });

  test("but not if a commit or an edit broke it, or one job of a matrix always fails it", async () => {
    const project = await projectWithHistory();
    const { repository, record } = project;
    await record(both());
    repository.edit("calc.py", "+", "-");
    await record(both("failed"));
    repository.commit();
    await record(both("failed"));
    repository.commit({ "calc.py": "def add(a, b):\n    return b + a\n" });
    for (const run_key of ["first try", "second try"]) {
      await record(both(), { run_key });
      await record(both("passed", "failed"), { run_key });
    }
    await record([junit({ "test_text.test_shout": "passed" }), junit({ "test_text.test_shout": "failed" })]);
    expect(await flakyIn(project)).toEqual([]);
  });

  test("a mark ends after a hundred runs with no new sighting", async () => {
    const project = await projectWithHistory();
    const { repo_id, commit_sha: commit } = await project.record(both("retried"));
    const result = { id: ADD, test: ADD, found: false, outcome: "passed", seconds: 0, retries: 0 };
    const pass = (digest, times) => {
      const reports = [{ digest, results: Array(times).fill(result), coverage: [] }];
      return storeRecording(project.store, repo_id, { commit, dirty: false, scope: "some", fileChanges: [], reports });
    };
    await pass("a", 99);
    expect(await flakyIn(project)).toHaveLength(1);
    await pass("b", 1);
    expect(await flakyIn(project)).toEqual([]);
  });
});

describe("by reruns", () => {
  const planted = () => `const assert = require("node:assert");
const fs = require("node:fs");
it("flips", () => {
  const counter = ${JSON.stringify(join(temporaryFolder(), "counter"))};
  fs.appendFileSync(counter, ".");
  assert.equal(fs.statSync(counter).size % 2, 1);
});
it("is broken", () => assert.fail("always"));
it("is steady", () => {});
`;
  const FILE = "test/planted.test.js";

  test("finds a planted flaky test, and stores the report", async () => {
    const repository = createRunnerProject("mocha", { [FILE]: planted() });
    const tools = await localTools({ cwd: repository.path });
    const result = await tools.call("detect_flaky_tests", { repo_path: "test", test_path: "planted.test.js" });
    expect(result).toMatchObject({
      runs_requested: 5,
      runs_completed: 5,
      total_tests_observed: 3,
      flaky_test_count: 1,
      run_failures: [],
      flaky_tests: [
        { node_id: `${FILE}::flips`, inconsistency_count: 2, flakiness_rate: 0.4, majority_outcome: "passed" },
      ],
      failing_tests: [`${FILE}::is broken`],
      caveat: expect.stringContaining("77%"),
    });
    expect(await flakyIn(tools)).toMatchObject([{ node_id: `${FILE}::flips`, runs_observed: 5, evidence: ["rerun"] }]);
    expect(await tools.call("detect_flaky_tests", { cursor: `${result.report_id}.0` })).toEqual(result);
    expect(await tools.call("detect_flaky_tests", { cursor: "99.0" })).toMatchObject({ code: "invalid_input" });
  });

  test("refuses too many runs, and never calls a missing runner clean", async () => {
    const rules = { testCommand: { argv: ["no-such-runner"], reports: ["out.xml"] } };
    const { call } = await projectWithHistory({ "impact-rules.conf.json": JSON.stringify(rules) });
    expect(await call("detect_flaky_tests", { runs: 201 })).toMatchObject({ code: "limit_exceeded" });
    expect(await call("detect_flaky_tests", { order: "fixed", seed: 1 })).toMatchObject({ code: "invalid_input" });
    expect(await call("detect_flaky_tests", {})).toMatchObject({ code: "runner_failed" });
  });
});
