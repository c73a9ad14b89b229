import { expect, test } from "vitest";
import { recordRun } from "../../../test/support/recorded-runs.ts";
import { createService } from "../../../test/support/store.ts";
import { loadPasts } from "./pasts.ts";

test("a test's past is its own runs, newest first, failed if any case failed", async () => {
  const store = await (await createService()).store();
  const record = (digit, outcomes, changed, id = "r") => recordRun(store, id, digit.repeat(40), outcomes, { changed });
  await record("1", { "a::gone": "passed", "a::x": "passed", "b::x": "retried", "s::x": "skipped" }, ["src/a.ts"]);
  await record("2", { "a::x": "passed", "a::y": "failed" }, ["src/a.ts", "src/other.ts"]);
  await record("3", { "a::x": "passed", "a::y": "passed", "b::x": "passed", "unasked::x": "failed" }, ["src/b.ts"]);
  await record("4", { "a::x": "failed", "new::x": "failed" }, ["src/a.ts"], "another repository");

  expect(Object.fromEntries(await loadPasts(store, "r", ["a", "b", "s", "new"], ["src/a.ts"]))).toEqual({
    a: {
      seconds: 2,
      runs: [
        { outcome: "passed", files: [] },
        { outcome: "failed", files: ["src/a.ts"] },
        { outcome: "passed", files: ["src/a.ts"] },
      ],
    },
    b: {
      seconds: 1,
      runs: [
        { outcome: "passed", files: [] },
        { outcome: "retried", files: ["src/a.ts"] },
      ],
    },
  });
  expect((await loadPasts(store, "unknown", ["a"], [])).size).toBe(0);
});
