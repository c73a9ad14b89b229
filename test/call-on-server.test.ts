import { expect, test } from "vitest";
import { both, PYTHON_PROJECT } from "./history/reports.ts";
import { tia } from "./support/cli.ts";
import { monitoring } from "./support/git-server.ts";
import { createRepository, temporaryFolder } from "./support/repository.ts";
import { createRunnerProject } from "./support/runner-projects.ts";
import { startTestServer } from "./support/server.ts";
import { createEnvironment } from "./support/store.ts";

async function teammateOf(origin) {
  const { url, key } = await startTestServer(monitoring({ name: "app", platform: "local", localPath: origin.path }));
  const path = temporaryFolder("my work");
  origin.git("clone", "--quiet", ".", path);
  const env = { ...(await createEnvironment()), TIA_URL: url, TIA_API_KEY: key };
  const call = async (tool, args = {}, cwd = path) =>
    JSON.parse((await tia(["call", tool, JSON.stringify(args)], { cwd, env })).stdout);
  return { call, clone: createRepository(undefined, path) };
}

test("tia call uploads unpushed work and reports itself, and prints the instructions where it has no checkout", async () => {
  const origin = createRepository(PYTHON_PROJECT);
  const { call, clone } = await teammateOf(origin);
  clone.edit("calc.py", "a + b", "b + a");

  for (const args of [{}, { name: "app", repo_path: ".", from: "HEAD" }]) {
    expect(await call("impact_analysis", args)).toMatchObject({ status: "ok", changed_files: ["calc.py"] });
  }
  expect((await call("get_affected_tests", {}, temporaryFolder())).status).toBe("action_required");
  clone.write({ "out/junit.xml": both() });
  expect(await call("record_test_run", { report_paths: ["out/junit.xml"] })).toMatchObject({ total_tests: 2 });
  expect((await call("get_test_history", { repo_path: "." })).count).toBe(2);

  const cases = Array.from({ length: 100 }, (_, index) => `<testcase classname="Many" name="case ${index}"/>`);
  clone.write({ "out/junit.xml": `<testsuite>${cases.join("")}</testsuite>` });
  await call("record_test_run", { report_paths: ["out"] });
  const { count, history } = await call("get_test_history");
  expect([count, history.length]).toEqual([102, 102]);
});

test("tia call reruns the tests itself, in the order that it tells the server", async () => {
  const { call } = await teammateOf(createRunnerProject("node:test"));
  expect(await call("detect_flaky_tests", { runs: 2, order: "random" })).toMatchObject({
    runs_completed: 2,
    total_tests_observed: 5,
    flaky_test_count: 0,
    seed: expect.any(Number),
  });
});

test("a base ref given with a name is the base, unless it is the monitored branch itself", async () => {
  const origin = createRepository(PYTHON_PROJECT);
  const start = origin.git("rev-parse", "HEAD");
  origin.git("tag", "v1");
  origin.commit({ "notes.md": "" });
  const { call } = await teammateOf(origin);

  expect(await call("impact_analysis", { name: "app", base_branch: "v1" })).toMatchObject({ base_sha: start });
  expect((await call("impact_analysis", { name: "app", base_branch: "origin/main" })).code).toBe("no_watermark");
});

test("a local call says which monitors.conf.json it has read", async () => {
  const env = await createEnvironment();
  const { stderr } = await tia(["call", "repo_monitor", '{"action":"check","name":"app"}'], { env });
  expect(stderr).toContain(`add it to ${env.TIA_CONFIG_DIR}/monitors.conf.json, or set TIA_CONFIG_DIR`);
});
