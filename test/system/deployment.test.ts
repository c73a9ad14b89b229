import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

const run = (program, args, env = {}) =>
  spawnSync(program, args, { encoding: "utf8", env: { ...process.env, ...env } });

test("actionlint passes the workflow", () => {
  expect(run("actionlint", [".github/workflows/ci.yml"])).toMatchObject({ status: 0, stdout: "" });
});

test("docker-compose accepts its file with a password, and refuses it with none", () => {
  const config = (password) => run("docker-compose", ["config", "--quiet"], { TIA_DATABASE_PASSWORD: password });
  expect(config("for-this-test")).toMatchObject({ status: 0, stderr: "" });
  expect(config("")).toMatchObject({ status: 1, stderr: expect.stringContaining("TIA_DATABASE_PASSWORD") });
});
