import LogisticRegression from "ml-logistic-regression";
import { CholeskyDecomposition, inverse, Matrix } from "ml-matrix";
import { type Model, scaled, throughSpans } from "./model.ts";
import { mean, sum } from "./statistics.ts";

export interface Sample {
  /** The first is the lines added, which the learner trusts most. */
  features: number[];
  wentWrong: boolean;
}

// These were chosen on the older rows of six public projects. bench/defects.ts scores them on the newest rows.
const SPANS = 6;
/** The share of values at each end that counts as equal, so that no outlier sets a slope. */
const TAIL = 0.005;
/** How readily a feature's overall slope is learnt, beside the bends in it. */
const SLOPE_SCALE = { linesAdded: 3, other: 0.3 };
const STEPS = 30;
const damping = (samples: number) => 0.3 + 4000 / samples;

/** One feature as centred columns: its overall slope, and a ramp for each span. */
function expand(values: number[], slopeScale: number) {
  const sorted = values.toSorted((a, b) => a - b);
  const quantile = (step: number) => sorted[Math.floor((TAIL + ((1 - 2 * TAIL) * step) / SPANS) * (sorted.length - 1))];
  const knots = [...new Set(Array.from({ length: SPANS + 1 }, (_, step) => quantile(step) ?? 0))];
  const widths = knots.slice(1).map((knot, span) => knot - (knots[span] ?? 0));
  const shares = values.map((value) => throughSpans(knots, value));
  const ramps = widths.map((_, span) => shares.map((row) => row[span] ?? 0));
  const clipped = shares.map((row) => sum(row.map((share, span) => share * (widths[span] ?? 0))));
  const middle = mean(clipped);
  const scale = slopeScale / (Math.sqrt(mean(clipped.map((value) => (value - middle) ** 2))) || 1);
  const means = ramps.map(mean);
  return {
    columns: [
      clipped.map((value) => (value - middle) * scale),
      ...ramps.map((ramp, span) => ramp.map((share) => share - (means[span] ?? 0))),
    ],
    curve([slope = 0, ...bends]: number[]): Model["curves"][number] {
      const rises = widths.map((width, span) => slope * scale * width + (bends[span] ?? 0));
      return { knots, start: -sum(rises.map((rise, span) => rise * (means[span] ?? 0))), rises };
    },
  };
}

/**
 * The library descends a plain gradient, with no intercept and no penalty. On whitened columns it needs only a few
 * steps, and damping the whitening holds back what the samples barely show, as a penalty would.
 */
export function learn(samples: readonly Sample[]): Model {
  const count = samples.length;
  const features = (samples[0]?.features ?? []).map((_, index) =>
    expand(
      samples.map(({ features }) => scaled(features[index] ?? 0)),
      index === 0 ? SLOPE_SCALE.linesAdded : SLOPE_SCALE.other,
    ),
  );
  const columns = new Matrix(features.flatMap(({ columns }) => columns));
  const rows = columns.transpose();
  const spread = columns.mmul(rows).div(count);
  spread.add(Matrix.eye(spread.rows).mul(damping(count)));
  const whitening = inverse(new CholeskyDecomposition(spread).lowerTriangularMatrix);

  const regression = new LogisticRegression({ numSteps: STEPS, learningRate: 4 / count });
  regression.train(
    rows.mmul(whitening.transpose()).addColumn(0, Array(count).fill(1)),
    Matrix.columnVector(samples.map(({ wentWrong }) => Number(wentWrong))),
  );
  const [intercept = 0, ...whitened] = regression.classifiers[0].weights.to1DArray();
  const weights = Matrix.rowVector(whitened).mmul(whitening).to1DArray();
  return { intercept, curves: features.map(({ columns, curve }) => curve(weights.splice(0, columns.length))) };
}
