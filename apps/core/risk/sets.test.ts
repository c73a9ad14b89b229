import fc from "fast-check";
import { expect, test } from "vitest";
import { withinBudget } from "./budget.ts";
import { minimalSet } from "./minimal-set.ts";

const subsets = (items) => items.reduce((all, item) => all.flatMap((set) => [set, [...set, item]]), [[]]);
const sum = (items, field) => [...items].reduce((total, item) => total + item[field], 0);

test("the set for a budget fits, and no other set that fits scores more", () => {
  const items = fc.array(fc.record({ score: fc.integer({ min: 400, max: 10_000 }), seconds: fc.nat(60) }), {
    maxLength: 9,
  });
  const property = fc.property(items, fc.integer({ min: 1, max: 150 }), (items, budget) => {
    const chosen = withinBudget(items, budget);
    expect(sum(chosen, "seconds")).toBeLessThanOrEqual(budget);
    const fitting = subsets(items).filter((set) => sum(set, "seconds") <= budget);
    expect(sum(chosen, "score")).toBe(Math.max(...fitting.map((set) => sum(set, "score"))));
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});

test("thousands of quick tests fill a budget", () => {
  const items = Array.from({ length: 3000 }, () => ({ score: 1000, seconds: 0.01 }));
  expect(withinBudget(items, 20).size).toBe(2000);
});

const moduleOf = (name, riskLevel = "medium") => ({ name, riskLevel, files: [name] });

test("the minimal set is as small as any set that covers the modules", () => {
  const files = [..."abcdef"];
  const property = fc.property(fc.array(fc.subarray(files), { maxLength: 8 }), (covers) => {
    const picks = covers.map((changes) => ({ changes }));
    const covered = (set) => new Set(set.flatMap(({ changes }) => changes)).size;
    const result = minimalSet(
      picks,
      files.map((name) => moduleOf(name)),
    );
    expect([covered(result.picks), result.uncovered.length]).toEqual([covered(picks), files.length - covered(picks)]);
    const whole = subsets(picks).filter((set) => covered(set) === covered(picks));
    expect(result.picks.length).toBe(Math.min(...whole.map((set) => set.length)));
  });
  fc.assert(property, { seed: 4, numRuns: 300 });
});

test("with a high-risk module, the minimal set covers only such modules, by the first test that does", () => {
  const picks = [{ changes: ["a"] }, { changes: ["b"] }, { changes: ["a", "b"] }];
  expect(minimalSet(picks, [moduleOf("a"), moduleOf("b", "high")]).picks).toEqual([picks[1]]);
});
