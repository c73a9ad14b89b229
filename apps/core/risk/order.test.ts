import fc from "fast-check";
import { expect, test } from "vitest";
import { orderByHistory } from "./order.ts";

const OUTCOMES = { ".": "passed", r: "retried", F: "failed" };

/** Newest first. A failure comes with a change to `failedWith`. */
const past = (outcomes, seconds = 1, failedWith = "other.ts") => ({
  seconds,
  runs: [...outcomes].map((letter) => ({
    outcome: OUTCOMES[letter],
    files: [letter === "F" ? failedWith : "other.ts"],
  })),
});

const order = (pasts, names = Object.keys(pasts)) =>
  orderByHistory(names, (name) => name, new Map(Object.entries(pasts)), ["a.ts"]);

test("the last run's failure goes first, then new tests, failures with the same files, and older failures", () => {
  expect(
    order({
      clean: past(".........."),
      old: past(".........F"),
      recent: past(".F........"),
      sameFiles: past(".........F", 1, "a.ts"),
      fresh: past(""),
      broken: past("F........."),
    }),
  ).toEqual(["broken", "fresh", "sameFiles", "recent", "old", "clean"]);
});

test("a pass on retry counts for less than a failure", () => {
  expect(order({ clean: past("...."), retried: past(".r.."), failed: past(".F..") })).toEqual([
    "failed",
    "retried",
    "clean",
  ]);
});

test("quick tests go first among equals, but not before a slow test that failed", () => {
  expect(
    order({ slow: past("...", 9), middle: past("...", 2), quick: past("...", 0.1), failed: past(".F.", 30) }),
  ).toEqual(["failed", "quick", "middle", "slow"]);
});

test("with no history, or only a trifling difference in time, the given order stays", () => {
  expect(order({}, ["c", "a", "b"])).toEqual(["c", "a", "b"]);
  expect(order({ b: past("..", 0.02), a: past("..", 0.01), long: past("..", 60) })).toEqual(["b", "a", "long"]);
});

test("any history gives each test exactly once", () => {
  const anyPast = fc.tuple(fc.stringMatching(/^[.rF]{0,120}$/), fc.double({ min: 0, max: 1e4, noNaN: true }));
  fc.assert(
    fc.property(fc.array(anyPast), (list) => {
      const pasts = Object.fromEntries(
        list.map(([outcomes, seconds], index) => [`t${index}`, past(outcomes, seconds)]),
      );
      expect(order(pasts).sort()).toEqual(Object.keys(pasts).sort());
    }),
    { seed: 1 },
  );
});
