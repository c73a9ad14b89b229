import { expect, test } from "vitest";
import { learnAndEvaluate } from "./evaluation.ts";
import { FEATURES } from "./features.ts";
import { probabilityOf } from "./learning/model.ts";
import { seededRandom } from "./learning/random.ts";
import { alarmMetrics, auc, mean } from "./learning/statistics.ts";
import { syntheticSample } from "./synthetic.ts";

const FIXES = FEATURES.findIndex(({ name }) => name === "fixes");

/** One sample a commit. A fault is known at once, unless `knownAt` says otherwise. */
function history(count, wentWrong, knownAt = (position) => position) {
  const random = seededRandom(7);
  return Array.from({ length: count }, (_, position) => {
    const { features } = syntheticSample(random);
    const bad = wentWrong(features, position);
    return { features, position, wentWrong: bad, knownAt: bad ? knownAt(position) : Number.POSITIVE_INFINITY };
  });
}
const oftenFixed = (features) => features[FIXES] >= 2;

test("AUC counts ties as half, and an alarm's metrics are exact", () => {
  const scored = [0.1, 0.4, 0.4, 0.8, 0.9].map((score, index) => ({ score, wentWrong: index === 2 || index === 4 }));

  expect([auc(scored), auc(scored.slice(0, 2))]).toEqual([0.75, undefined]);
  expect(alarmMetrics(scored, 0.4)).toEqual({ accuracy: 0.6, precision: 0.5, recall: 1, f1: 0.6667 });
});

test("with enough samples it learns what lines added cannot tell, and is scored on the newest quarter", () => {
  const samples = history(800, oftenFixed);
  const { model, metrics, ...result } = learnAndEvaluate(samples);

  expect(result).toMatchObject({ real_sample_count: 800, synthetic_sample_count: 0, test_set_size: 200, caveat: null });
  expect(metrics.auc).toBeGreaterThan(0.9);
  expect(metrics.baseline_auc).toBeCloseTo(0.5, 0);
  expect(mean(samples.map(({ features }) => probabilityOf(model, features)))).toBeCloseTo(
    result.went_wrong_count / 800,
    2,
  );
});

test("a fault that came to light in the held-out time teaches the scored model nothing", () => {
  expect(learnAndEvaluate(history(400, oftenFixed, () => 399)).metrics.auc).toBeLessThan(0.6);
});

test("the caveat says when lines added do as well, and when there was nothing to test on", () => {
  expect(learnAndEvaluate(history(400, ([added]) => added > 30)).caveat).toContain(
    "does not beat ranking by lines added",
  );
  expect(learnAndEvaluate(history(400, (_, position) => position < 50)).caveat).toContain("could not be tested");
});

test.each([
  [0, 0, 0, 500],
  [199, 50, 199, 301],
  [900, 19, 300, 200],
  [200, 20, 200, 0],
])("%i samples, of which %i went wrong, give %i real and %i synthetic ones", (count, bad, real, synthetic) => {
  const samples = history(count, (_, position) => position >= count - bad);
  const result = learnAndEvaluate(samples);

  expect(result).toMatchObject({ real_sample_count: real, synthetic_sample_count: synthetic, went_wrong_count: bad });
  expect(result.caveat.includes("describe synthetic data")).toBe(synthetic > 0);
});

test("synthetic samples are the same each time", () => {
  expect(learnAndEvaluate([])).toEqual(learnAndEvaluate([]));
});

test("the caveat says when the model is no better than chance, and when few faults test it", () => {
  const turnsAround = history(400, (features, position) => oftenFixed(features) === position < 300);
  const driesUp = history(400, (features, position) => oftenFixed(features) && position < 310);

  expect(learnAndEvaluate(turnsAround).caveat).toContain("hardly better than chance");
  expect(learnAndEvaluate(driesUp).caveat).toMatch(/Only \d of the held-out samples went wrong/);
});
