import { groupBy } from "../../collections.ts";

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);

export const mean = (values: readonly number[]): number => sum(values) / (values.length || 1);

export const rounded = (value: number): number => Number(value.toFixed(4));

export interface Scored {
  score: number;
  wentWrong: boolean;
}

/** The chance that a sample that went wrong scores above one that did not. Ties count half. It needs both kinds. */
export function auc(samples: readonly Scored[]): number | undefined {
  const byScore = [...groupBy(samples, ({ score }) => score)].sort(([a], [b]) => a - b);
  let [good, bad, pairsInOrder] = [0, 0, 0];
  for (const [, tied] of byScore) {
    const tiedBad = tied.filter(({ wentWrong }) => wentWrong).length;
    pairsInOrder += tiedBad * (good + (tied.length - tiedBad) / 2);
    good += tied.length - tiedBad;
    bad += tiedBad;
  }
  return good > 0 && bad > 0 ? pairsInOrder / good / bad : undefined;
}

/** How good an alarm at `threshold` and above would be. */
export function alarmMetrics(samples: readonly Scored[], threshold: number) {
  const alarms = samples.filter(({ score }) => score >= threshold);
  const hits = alarms.filter(({ wentWrong }) => wentWrong).length;
  const bad = samples.filter(({ wentWrong }) => wentWrong).length;
  const share = (part: number, whole: number) => rounded(part / (whole || 1));
  return {
    accuracy: share(samples.length - alarms.length - bad + 2 * hits, samples.length),
    precision: share(hits, alarms.length),
    recall: share(hits, bad),
    f1: share(2 * hits, alarms.length + bad),
  };
}
