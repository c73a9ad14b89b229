import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

const run = (program, args, env = {}) =>
  spawnSync(program, args, { encoding: "utf8", env: { ...process.env, ...env } });

test("actionlint passes the workflow", () => {
  expect(run("actionlint", [".github/workflows/ci.yml"])).toMatchObject({ status: 0, stdout: "" });
});
