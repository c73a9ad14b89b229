import { join } from "node:path";
import { expect, test } from "vitest";
import { createRepository, temporaryFolder, writeFiles } from "./support/repository.ts";
import { localTools, startTestServer } from "./support/server.ts";

const code = (count, tag = "a") =>
  Array.from({ length: count }, (_, index) => `export const ${tag}${index} = ${index};\n`).join("");

/** `main` has two changes, and the checked-out branch a third. */
function createProject() {
  const repository = createRepository({ "small.js": code(3), "large.js": code(3), "old.js": code(9, "o") });
  repository.commit({ "large.js": code(5) }, "Add constants");
  repository.commit({ "large.js": code(4) }, "Fix a constant");
  repository.git("checkout", "-qb", "topic");
  const head = repository.commit({ "small.js": code(4), "large.js": code(204), "README.md": "Hello\n" });
  return { repository, head };
}

test("a prediction needs a model, which a short history gets from synthetic samples", async () => {
  const { repository, head } = createProject();
  const { call } = await localTools({ cwd: repository.path });
  expect((await call("predict_pr_risk")).code).toBe("no_trained_model");

  expect(await call("train_risk_model")).toMatchObject({
    model_version: 1,
    commit_count: 3,
    real_sample_count: 4,
    went_wrong_count: 1,
    synthetic_sample_count: 496,
    total_sample_count: 500,
    test_set_size: 125,
    caveat: expect.stringContaining("describe synthetic data"),
  });
  const { trained_at } = await call("train_risk_model");
  const result = await call("predict_pr_risk");

  expect(result).toMatchObject({ base_ref: "main", commit_sha: head, model_version: 2, model_trained_at: trained_at });
  expect(result.predictions).toMatchObject([
    {
      file: "large.js",
      lines_added: 200,
      lines_deleted: 0,
      factors: expect.arrayContaining(["raised by 200 lines added"]),
    },
    { file: "small.js", lines_added: 1, factors: expect.arrayContaining(["lowered by 1 line added"]) },
    { file: "README.md", predicted_risk_probability: 0 },
  ]);
  expect((await call("risk_assessment")).learned_risk).toMatchObject({
    model_version: 2,
    predictions: result.predictions,
  });
  expect((await call("predict_pr_risk", { repo_path: createProject().repository.path })).code).toBe("no_trained_model");
});

test("uncommitted work counts: edits, moves and new code", async () => {
  const { repository } = createProject();
  const { call } = await localTools({ cwd: repository.path });
  await call("train_risk_model");
  repository.git("mv", "old.js", "moved.js");
  repository.write({ "small.js": code(2), "new.js": code(7), "large.js": code(204), "run.log": "left over" });
  const { predictions } = await call("predict_pr_risk", { base_ref: "HEAD" });

  expect(predictions.map((entry) => `${entry.file} +${entry.lines_added} -${entry.lines_deleted}`).sort()).toEqual([
    "moved.js +0 -0",
    "new.js +7 -0",
    "small.js +0 -2",
  ]);
});

test("the next run of the same work judges a prediction, and training reports that", async () => {
  const { repository } = createProject();
  const { call, context } = await localTools({ cwd: repository.path });
  const folder = temporaryFolder();
  async function record(name, body) {
    writeFiles(folder, {
      [name]: `<testsuite name="${name}"><testcase classname="a" name="b">${body}</testcase></testsuite>`,
    });
    expect((await call("record_test_run", { report_paths: [join(folder, name)] })).status).toBe("ok");
  }
  const { db } = await context.store();
  const outcomes = async () =>
    (await db.riskPrediction.findMany({ where: { file: "small.js" }, orderBy: { id: "asc" } })).map(
      (row) => row.actualOutcome,
    );
  await call("train_risk_model");
  await call("predict_pr_risk");
  await call("predict_pr_risk");
  repository.write({ "small.js": code(90) });
  await call("predict_pr_risk", { base_ref: "HEAD" });
  expect(await outcomes()).toEqual([null, null]);

  repository.discard();
  await record("clean.xml", "");
  expect(await outcomes()).toEqual(["passed", null]);
  repository.write({ "small.js": code(90) });
  await record("dirty.xml", "<failure/>");
  expect(await outcomes()).toEqual(["passed", "failed"]);
  expect((await call("train_risk_model")).past_predictions).toMatchObject({
    failed_count: 1,
    passed_count: 3,
    auc: 0.6667,
  });
});

test("a server trains on a monitored repository, and predicts a range and an upload", async () => {
  const { repository, head } = createProject();
  const monitors = { repositories: [{ name: "shop", platform: "local", localPath: repository.path }] };
  const { call } = await startTestServer({ files: { "monitors.conf.json": JSON.stringify(monitors) } });
  const base_sha = repository.git("rev-parse", "main");
  const files = ({ predictions }) => predictions.map(({ file }) => file);

  expect((await call("train_risk_model", { repo_path: "/work" })).instructions).toMatchObject([{ cwd: "/work" }]);
  expect((await call("train_risk_model", { remote_url: "https://git.example/a/b" })).code).toBe("unknown_repository");
  expect((await call("predict_pr_risk", { name: "shop", base_sha })).code).toBe("no_trained_model");
  expect((await call("train_risk_model", { name: "shop" })).real_sample_count).toBe(2);
  const ranged = await call("predict_pr_risk", { name: "shop", from: "main", to: "topic" });
  expect([ranged.commit_sha, files(ranged)]).toEqual([head, ["large.js", "small.js", "README.md"]]);

  const { upload_url, next_call } = await call("predict_pr_risk", { name: "shop", base_sha });
  await fetch(upload_url, { method: "PUT", body: `${repository.git("diff", "main")}\n` });
  const uploaded = await call(next_call.tool, next_call.arguments);
  expect([uploaded.commit_sha, files(uploaded)]).toEqual([base_sha, files(ranged)]);
});

test("an empty repository is named as the cause", async () => {
  const { call } = await localTools({ cwd: createRepository().path });

  expect((await call("train_risk_model")).code).toBe("empty_repository");
});

test("a shallow clone is named as the cause of too few samples", async () => {
  const cwd = temporaryFolder();
  const { repository } = createProject();
  repository.git("clone", "-q", "--depth=2", `file://${repository.path}`, cwd);

  expect(await (await localTools({ cwd })).call("train_risk_model")).toMatchObject({
    commit_count: 1,
    caveat: expect.stringContaining("This is a shallow clone"),
  });
});

test("a partial clone that has lost its remote trains on what it has, says so, and predicts", async () => {
  const origin = createRepository({ "a.js": "0\n" });
  for (const number of [1, 2, 3]) origin.commit({ "a.js": `${number}\n` });
  origin.git("config", "uploadpack.allowFilter", "true");
  const cwd = temporaryFolder();
  origin.git("clone", "-q", "--filter=blob:none", `file://${origin.path}`, cwd);
  const clone = createRepository(undefined, cwd);
  clone.git("remote", "set-url", "origin", `${cwd}/gone`);
  clone.commit({ "a.js": "4\n" });
  const { call } = await localTools({ cwd });

  expect(await call("train_risk_model")).toMatchObject({
    commit_count: 1,
    caveat: expect.stringContaining("Git cannot read 3 of the commits"),
  });
  expect((await call("predict_pr_risk")).predictions).toMatchObject([{ file: "a.js", lines_added: 1 }]);
});
