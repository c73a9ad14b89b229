import { expect, test } from "vitest";
import { TiaError } from "../errors.ts";
import { rerun } from "./reruns.ts";

const result = (outcome, retries = 0) => ({ id: "t", test: "t", found: false, outcome, seconds: 0, retries });

/** `behave` gets the seed and the number of runs before. */
async function check(seeds, behave) {
  let runs = 0;
  const reruns = await rerun(seeds, async (seed) => [behave(seed, runs++)].flat());
  return { reruns, runs, findings: reruns.findings(seeds[0] !== undefined) };
}

const fixed = (runs) => Array(runs).fill(undefined);

test("a steady test costs no replay", async () => {
  expect(await check([1, 2, 3], () => result("passed"))).toMatchObject({ runs: 3, findings: [] });
});

test("skips, and cases that share an id, are not flakiness; a retry is", async () => {
  expect((await check(fixed(2), (_, run) => result(run ? "skipped" : "passed"))).findings).toEqual([]);
  expect((await check(fixed(2), () => [result("failed"), result("passed")])).findings).toEqual([]);
  expect((await check(fixed(1), () => result("passed", 1))).findings).toMatchObject([
    { outcomes: ["failed", "passed"] },
  ]);
});

test("a test that passes only in the usual order depends on order", async () => {
  const { findings } = await check([5, 6], (seed) => result(seed ? "failed" : "passed"));
  expect(findings).toMatchObject([{ seed: 5, order_dependent: true }]);
});

test("one replay that disagrees clears the order", async () => {
  const { findings, runs } = await check([5, 6, 7], (_, run) => result(run === 1 ? "failed" : "passed"));
  expect(findings).toMatchObject([{ seed: 6, order_dependent: false, runs_observed: 3 }]);
  expect(runs).toBe(4);
});

test("a run with no report is listed, and a runner that never gives one is an error", async () => {
  const crash = () => {
    throw new TiaError("runner_failed", "It crashed.");
  };
  const { reruns } = await check(fixed(3), (_, run) => (run === 0 ? crash() : result("passed")));
  expect(reruns).toMatchObject({ completed: 2, failures: [{ run: 1, message: "It crashed." }] });
  await expect(check(fixed(200), crash)).rejects.toThrow("It crashed.");
});
