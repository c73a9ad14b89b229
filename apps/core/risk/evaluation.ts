import { counted } from "../text.ts";
import { learn, type Sample } from "./learning/learn.ts";
import { probabilityOf } from "./learning/model.ts";
import { seededRandom } from "./learning/random.ts";
import { alarmMetrics, auc, mean, rounded } from "./learning/statistics.ts";
import type { RealSample } from "./mining/samples.ts";
import { syntheticSample } from "./synthetic.ts";

const ENOUGH = { samples: 200, ofEachClass: 20 };
const WITH_SYNTHETIC = { samples: 500, mostReal: 300, seed: 1 };
const HELD_OUT_SHARE = 0.25;
const NEAR_CHANCE_AUC = 0.55;
/** With fewer, chance alone moves an AUC by about 0.1. */
const FEW_TO_TEST_ON = 10;

interface Plan {
  /** What the model that is kept learns from. */
  all: Sample[];
  realCount: number;
  /** What the model that is scored learns from, and what it is scored on. */
  taught: Sample[];
  heldOut: Sample[];
}

const cutOf = (samples: readonly Sample[]) => Math.floor(samples.length * (1 - HELD_OUT_SHARE));

function splitByTime(real: RealSample[]): Plan {
  const now = real[cutOf(real)]?.position ?? 0;
  // One commit's files stay on one side, unless that would leave nothing to learn from.
  const cut = real.findIndex(({ position }) => position === now) || cutOf(real);
  // A fix from the held-out time was not known when the older samples would have been learnt.
  const taught = real.slice(0, cut).map((sample) => ({ ...sample, wentWrong: sample.knownAt < now }));
  return { all: real, realCount: real.length, taught, heldOut: real.slice(cut) };
}

function padWithSynthetic(common: RealSample[], rare: RealSample[]): Plan {
  const random = seededRandom(WITH_SYNTHETIC.seed);
  const real = [...common, ...rare].slice(-WITH_SYNTHETIC.mostReal);
  const synthetic = Array.from({ length: WITH_SYNTHETIC.samples - real.length }, () => syntheticSample(random));
  const all = [...real, ...synthetic];
  return { all, realCount: real.length, taught: all.slice(0, cutOf(all)), heldOut: all.slice(cutOf(all)) };
}

/** Learns from the samples, and says how far the model can be trusted. It computes for seconds, so it runs in a thread. */
export function learnAndEvaluate(real: RealSample[]) {
  const bad = real.filter(({ wentWrong }) => wentWrong);
  const good = real.filter(({ wentWrong }) => !wentWrong);
  const [common, rare] = bad.length < good.length ? [good, bad] : [bad, good];
  const tooFew = real.length < ENOUGH.samples || rare.length < ENOUGH.ofEachClass;
  const { all, realCount, taught, heldOut } = tooFew ? padWithSynthetic(common, rare) : splitByTime(real);

  const scoredModel = learn(taught);
  const scored = heldOut.map(({ features, wentWrong }) => ({ score: probabilityOf(scoredModel, features), wentWrong }));
  const modelAuc = auc(scored);
  const baselineAuc = auc(heldOut.map(({ features: [added = 0], wentWrong }) => ({ score: added, wentWrong })));
  // Few changes go wrong, so hardly any probability reaches one half. The alarm is for one above the usual rate.
  const threshold = rounded(mean(taught.map(({ wentWrong }) => Number(wentWrong))));
  const metrics = {
    ...alarmMetrics(scored, threshold),
    auc: rounded(modelAuc ?? 0.5),
    baseline_auc: rounded(baselineAuc ?? 0.5),
    threshold,
  };

  function caveat(): string | null {
    if (tooFew) {
      return (
        `The repository has ${counted(real.length, "real sample")}, of which ${bad.length} went wrong. It takes ` +
        `${ENOUGH.samples}, with ${ENOUGH.ofEachClass} of each kind, so synthetic samples were added. The metrics ` +
        "describe synthetic data, not this repository, and predictions are rules of thumb."
      );
    }
    if (modelAuc === undefined) {
      return "The newest quarter of the samples is all of one kind, so the model could not be tested and the metrics say nothing.";
    }
    const heldOutBad = heldOut.filter(({ wentWrong }) => wentWrong).length;
    const doubts = [
      metrics.auc <= metrics.baseline_auc &&
        `On the newest samples the model does not beat ranking by lines added (AUC ${metrics.auc} against ${metrics.baseline_auc}).`,
      metrics.auc < NEAR_CHANCE_AUC && "The model ranks the newest samples hardly better than chance, or worse.",
      heldOutBad < FEW_TO_TEST_ON && `Only ${heldOutBad} of the held-out samples went wrong, so the metrics are rough.`,
    ];
    return doubts.filter(Boolean).join(" ") || null;
  }

  return {
    model: learn(all),
    real_sample_count: realCount,
    synthetic_sample_count: all.length - realCount,
    total_sample_count: all.length,
    went_wrong_count: bad.length,
    test_set_size: heldOut.length,
    metrics,
    caveat: caveat(),
  };
}

export type Learnt = ReturnType<typeof learnAndEvaluate>;
