import { z } from "zod";
import { sum } from "./statistics.ts";

/** The log-odds are the intercept plus one curve for each feature, so a prediction can name its causes. */
export const modelSchema = z.object({
  intercept: z.number(),
  /** A curve is straight between its knots and flat beyond them. `start` is its height at the first. */
  curves: z.array(z.object({ knots: z.array(z.number()), start: z.number(), rises: z.array(z.number()) })),
});
export type Model = z.infer<typeof modelSchema>;

/** Counts and sizes have long tails. */
export const scaled = (value: number): number => Math.log1p(Math.max(value, 0));

/** How far a scaled value is through each span between the knots, from 0 to 1. */
export const throughSpans = (knots: readonly number[], value: number): number[] =>
  knots.slice(1).map((end, index) => {
    const start = knots[index] ?? 0;
    return Math.min(Math.max((value - start) / (end - start), 0), 1);
  });

/** What each feature adds to the log-odds of an average sample. One that is unknown adds nothing. */
export const effectsOf = ({ curves }: Model, features: readonly (number | undefined)[]): number[] =>
  curves.map(({ knots, start, rises }, index) => {
    const value = features[index];
    if (value === undefined) return 0;
    return start + sum(throughSpans(knots, scaled(value)).map((share, span) => share * (rises[span] ?? 0)));
  });

export const logistic = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

export const probabilityOf = (model: Model, features: readonly (number | undefined)[]): number =>
  logistic(model.intercept + sum(effectsOf(model, features)));
