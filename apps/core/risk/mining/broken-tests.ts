import { z } from "zod";
import { groupBy } from "../../collections.ts";
import { select } from "../../selection/select.ts";
import { newFailures } from "../new-failures.ts";
import { type Commit, isBulk, isGap, type Mine, minedCommits } from "./commits.ts";

const MOST_RUNS = 1000;
/** Each one costs a selection, once. */
const MOST_FAILED_COMMITS = 200;

const reachSchema = z.array(z.tuple([z.string(), z.array(z.string())]));

export interface RecordedCommit {
  commit: Commit;
  /** The changed files that a newly failed test reaches. */
  culprits: Set<string>;
  /** When its first run was recorded. */
  time: number;
}

/** The commits of the last clean runs, on any branch. A run of a working tree says nothing about a commit. */
export async function recordedCommits(mine: Mine): Promise<RecordedCommit[]> {
  const { repositoryId, call } = mine;
  const store = await call.store();
  const where = { repositoryId, dirty: false };
  const runs = await store.db.testRun.findMany({ where, orderBy: { id: "desc" }, take: MOST_RUNS });
  const failures = await newFailures(store, repositoryId, runs);
  const runsByCommit = groupBy(runs, ({ commitSha }) => commitSha);

  const recorded: RecordedCommit[] = [];
  let failedCommits = 0;
  for (const commit of await minedCommits(mine, [...runsByCommit.keys()])) {
    const own = runsByCommit.get(commit.sha) ?? [];
    const failed = isBulk(commit.edits) ? [] : [...new Set(own.flatMap(({ id }) => failures.get(id) ?? []))];
    if (failed.length > 0 && ++failedCommits > MOST_FAILED_COMMITS) break;
    try {
      const culprits = new Set(failed.length > 0 ? await filesReached(mine, commit, failed) : []);
      recorded.push({ commit, culprits, time: Math.min(...own.map(({ startedAt }) => startedAt.getTime())) });
    } catch (error) {
      if (!isGap(mine, error)) throw error;
      mine.unreadable.add(commit.sha);
    }
  }
  return recorded;
}

async function filesReached(mine: Mine, { sha, parent }: Commit, tests: string[]): Promise<string[]> {
  const { directory, env, signal, repositoryId, call } = mine;
  const { minedCommit } = (await call.store()).db;
  const where = { repositoryId, sha };
  const reach = new Map(reachSchema.parse(JSON.parse((await minedCommit.findFirst({ where }))?.reach ?? "[]")));
  if (tests.some((test) => !reach.has(test))) {
    call.progress(`Finding what the failed tests of ${sha.slice(0, 12)} reach`);
    const { home, configDir, limits } = call.settings;
    const { picks } = await select({ directory, env, base: parent, head: sha }, { home, configDir, limits, signal });
    const picksByTest = groupBy(picks, ({ test }) => test.name);
    for (const test of tests) reach.set(test, picksByTest.get(test)?.flatMap(({ changes }) => changes) ?? []);
    await minedCommit.updateMany({ where, data: { reach: JSON.stringify([...reach]) } });
  }
  return tests.flatMap((test) => reach.get(test) ?? []);
}
