import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { temporaryFolder } from "../../../test/support/repository.ts";
import { runStep, runSteps, tryStep } from "./run.ts";

const script = (code, rest = {}) => ({ description: "Do it", argv: [process.execPath, "-e", code], ...rest });

/** Starts a child that ignores SIGTERM, and prints its id. */
const STUBBORN = `require("child_process").spawn(process.execPath, ["-e",
  "process.on('SIGTERM', () => {}); console.log(String(process.pid)); setInterval(() => {}, 1000)"], { stdio: "inherit" })`;

const expectEnded = (pid) => vi.waitFor(() => expect(() => process.kill(Number(pid), 0)).toThrow("ESRCH"), 10_000);

test("a step gives its exit code, live output and the end of its output", async () => {
  let live = "";
  const step = script(`console.log("x".repeat(50000) + "\\x1b[31mend"); process.exitCode = 3`);
  const result = await tryStep(step, { onOutput: (text) => (live += text) });
  expect(result).toEqual({ exitCode: 3, output: `${"x".repeat(3996)}end` });
  expect(live).toHaveLength(50009);
});

test("a step inherits neither TIA's variables nor a git hook's", async () => {
  const env = { TIA_API_KEY: "secret", GIT_DIR: "/elsewhere", KEPT: "1" };
  const step = script(
    `console.log(Object.keys(process.env).filter((name) => /^(TIA|GIT|KEPT|OWN)/.test(name)).join())`,
  );
  expect((await runStep({ ...step, env: { OWN: "1" } }, { env })).output).toBe("KEPT,OWN");
});

test("a plan stops at its first failure", async () => {
  const cwd = temporaryFolder();
  const write = (name) => script(`fs.writeFileSync("${name}", "")`, { cwd });
  await expect(
    runSteps([write("a"), script(`console.error("no"); process.exit(4)`), write("b")]),
  ).rejects.toMatchObject({
    code: "step_failed",
    message: '"Do it" failed with exit code 4. Its output ended with:\nno',
  });
  expect(readdirSync(cwd)).toEqual(["a"]);
});

test("a missing program or folder is named", async () => {
  await expect(tryStep({ description: "Go", argv: ["no-such-program"] })).rejects.toMatchObject({
    code: "program_missing",
    message: "no-such-program was not found. Install it, or put it on the PATH.",
  });
  await expect(tryStep(script("", { cwd: join(temporaryFolder(), "gone") }))).rejects.toThrow(/no folder .*gone/);
});

test("the time limit ends a step", async () => {
  await expect(tryStep(script("setInterval(() => {}, 1000)"), { timeoutMs: 100 })).rejects.toMatchObject({
    code: "timeout",
    message: '"Do it" was ended at its time limit of 1 s.',
  });
});

test.concurrent("cancelling ends the whole process group", async () => {
  const controller = new AbortController();
  const onOutput = (pid) => controller.abort(pid);
  await expectEnded(await tryStep(script(STUBBORN), { signal: controller.signal, onOutput }).catch((pid) => pid));
});

test.concurrent("what a step leaves running is ended", async () => {
  const step =
    script(`const child = require("child_process").spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"],
    { stdio: "inherit" }); child.unref(); console.log(String(child.pid))`);
  await expectEnded((await runStep(step)).output);
});

test.concurrent("interrupting TIA ends the group and removes the scratch folder", async () => {
  const code = `import { tryStep } from "./apps/core/steps/run.ts";
    import { withScratchFolder } from "./apps/core/steps/scratch.ts";
    await withScratchFolder((folder) =>
      tryStep(${JSON.stringify(script(STUBBORN))}, { onOutput: (pid) => console.log(JSON.stringify([pid, folder])) }));`;
  const tia = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", code]);
  const [pid, folder] = JSON.parse(String(await once(tia.stdout, "data")));
  tia.kill("SIGINT");
  expect(await once(tia, "exit")).toEqual([null, "SIGINT"]);
  await expectEnded(pid);
  expect(existsSync(folder)).toBe(false);
});
