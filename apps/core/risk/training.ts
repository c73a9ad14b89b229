import { once } from "node:events";
import { Worker } from "node:worker_threads";
import pLimit from "p-limit";
import type { Call } from "../access/context.ts";
import type { Objects } from "../git/snapshot.ts";
import { installedFile } from "../installation.ts";
import type { Learnt } from "./evaluation.ts";
import { openMine, withGaps } from "./mining/commits.ts";
import { mineSamples, type RealSample } from "./mining/samples.ts";
import { saveModel } from "./models.ts";
import { trackRecord } from "./outcomes.ts";

/** So that trainings leave the other cores to the server's calls. */
const oneAtATime = pLimit(1);

async function learnInThread(samples: RealSample[], signal: AbortSignal): Promise<Learnt> {
  signal.throwIfAborted();
  const worker = new Worker(installedFile("dist/learn.cjs"), { workerData: samples, execArgv: [] });
  const [learnt] = await once(worker, "message", { signal }).finally(() => worker.terminate());
  return learnt;
}

/** Trains the repository's next model on the last commits of `head` and on its recorded runs. */
export async function train(call: Call, repositoryId: string, objects: Objects, head: string, mostCommits: number) {
  const mine = openMine(call, repositoryId, objects);
  const { samples, commitCount } = await mineSamples(mine, head, mostCommits);
  call.progress("Learning");
  const learnt = await oneAtATime(learnInThread, samples, call.signal);
  learnt.caveat = withGaps(learnt.caveat, mine);
  const store = await call.store();
  const { version, trainedAt } = await saveModel(store, repositoryId, learnt);
  const { model: _, ...report } = learnt;
  return {
    repo_id: repositoryId,
    model_path: `database:risk_models/${repositoryId}/${version}`,
    model_version: version,
    trained_at: trainedAt.toISOString(),
    commit_count: commitCount,
    ...report,
    past_predictions: await trackRecord(store, repositoryId),
  };
}
