import { inBatches } from "../../history/batches.ts";
import { failureTimes, Past } from "../features.ts";
import type { Sample } from "../learning/learn.ts";
import { recordedCommits } from "./broken-tests.ts";
import { type Commit, firstParentLine, forgetOtherCommits, isBulk, type Mine, minedCommits } from "./commits.ts";
import type { Edit } from "./edits.ts";
import { LineWriters } from "./line-writers.ts";

/** Positions count commits from the oldest that was mined. */
export interface RealSample extends Sample {
  position: number;
  /** The position at which it was first known to have gone wrong. */
  knownAt: number;
}

/** The learner's time grows with the samples, and the oldest teach it least. */
const MOST_SAMPLES = 20_000;
const COMMITS_IN_A_TURN = 50;

/** One sample for each file's change in the last commits of `head` and in the recorded commits, oldest first. */
export async function mineSamples(mine: Mine, head: string, commitCount: number) {
  const line = await minedCommits(mine, await firstParentLine(mine, head, commitCount));
  const onLine = new Set(line.map(({ sha }) => sha));
  const recorded = new Map((await recordedCommits(mine)).map((entry) => [entry.commit.sha, entry]));
  await forgetOtherCommits(mine, new Set([...onLine, ...recorded.keys()]));

  const start = line[0]?.time ?? 0;
  const positionAt = (time: number) => line.findLastIndex((commit) => commit.time <= time) + 1;
  // A commit of another branch, such as a pull request's, takes its place by time, and adds nothing to the past.
  const aside = [...recorded.values()].filter(({ commit }) => !onLine.has(commit.sha) && commit.time >= start);
  const timeline = [
    ...aside.map(({ commit }) => ({ commit, position: positionAt(commit.time - 1) })),
    ...line.map((commit, position) => ({ commit, position })),
  ].sort((a, b) => a.position - b.position);

  const past = new Past(await failureTimes(await mine.call.store(), mine.repositoryId, start));
  function samplesOf(commit: Commit, position: number): Map<Edit, RealSample> {
    const run = recorded.get(commit.sha);
    const entries = [...(isBulk(commit.edits) ? [] : past.featuresOf(commit))].map(([edit, values]) => {
      const wentWrong = run?.culprits.has(edit.path) ?? false;
      const knownAt = run && wentWrong ? positionAt(run.time) - 1 : Number.POSITIVE_INFINITY;
      return [edit, { features: values.map((value) => value ?? 0), wentWrong, position, knownAt }] as const;
    });
    return new Map(entries);
  }

  let writers = new LineWriters<RealSample>();
  const samples: RealSample[] = [];
  for await (const batch of inBatches(timeline, COMMITS_IN_A_TURN)) {
    for (const { commit, position } of batch) {
      const own = samplesOf(commit, position);
      samples.push(...own.values());
      if (!onLine.has(commit.sha)) continue;
      past.add(commit);
      // A commit that could not be read has moved lines in unknown ways.
      if (mine.unreadable.has(commit.parent)) writers = new LineWriters();
      const overwritten = writers.apply(commit.edits, (edit) => own.get(edit));
      for (const sample of commit.isFix ? overwritten : []) {
        sample.wentWrong = true;
        sample.knownAt = Math.min(sample.knownAt, position);
      }
    }
  }
  return { samples: samples.slice(-MOST_SAMPLES), commitCount: timeline.length };
}
