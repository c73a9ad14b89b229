import { TiaError } from "../errors.ts";
import type { Store } from "../store/store.ts";
import type { Learnt } from "./evaluation.ts";
import { FEATURES } from "./features.ts";
import { modelSchema } from "./learning/model.ts";

/** A model of other features, from another release, counts as none. */
const features = FEATURES.map(({ name }) => name).join();

/** Stores the repository's next version. */
export function saveModel(store: Store, repositoryId: string, learnt: Learnt) {
  return store.transaction(`risk ${repositoryId}`, async ({ db }) => {
    const { _max: newest } = await db.riskModel.aggregate({ where: { repositoryId }, _max: { version: true } });
    return db.riskModel.create({
      data: {
        repositoryId,
        version: (newest.version ?? 0) + 1,
        trainedAt: new Date(),
        realSampleCount: learnt.real_sample_count,
        caveat: learnt.caveat,
        features,
        model: JSON.stringify(learnt.model),
        metrics: JSON.stringify(learnt.metrics),
      },
    });
  });
}

export async function newestModel({ db }: Store, repositoryId: string) {
  const row = await db.riskModel.findFirst({ where: { repositoryId, features }, orderBy: { version: "desc" } });
  return row ? { ...row, model: modelSchema.parse(JSON.parse(row.model)) } : undefined;
}

export type StoredModel = NonNullable<Awaited<ReturnType<typeof newestModel>>>;

export async function requireModel(store: Store, { id, name }: { id: string; name: string }): Promise<StoredModel> {
  const model = await newestModel(store, id);
  if (model) return model;
  throw new TiaError("no_trained_model", `${name} has no risk model yet. Call train_risk_model first.`);
}
