import { FEATURES } from "./features.ts";
import type { Sample } from "./learning/learn.ts";
import { logistic, scaled } from "./learning/model.ts";
import { sum } from "./learning/statistics.ts";

/** A typical change goes wrong about one time in six. */
const TYPICAL_LOG_ODDS = -1.6;
/** Counts scatter over this factor to each side of the typical one. */
const SCATTER = 30;

/** A made-up change, which goes wrong as the features' assumed effects say. */
export function syntheticSample(random: () => number): Sample {
  const drawn = FEATURES.map(({ typical, assumed }) => {
    const value = typical < 1 ? Number(random() < typical) : Math.floor(typical * SCATTER ** (random() - random()));
    return { value, effect: assumed * (scaled(value) - scaled(typical)) };
  });
  return {
    features: drawn.map(({ value }) => value),
    wentWrong: random() < logistic(TYPICAL_LOG_ODDS + sum(drawn.map(({ effect }) => effect))),
  };
}
