import { messageOf } from "../core/errors.ts";
import { resolveCommit } from "../core/git/checkout.ts";
import { isMissingBase, localRange } from "../core/git/local-range.ts";
import { type Shard, testsOfShard } from "../core/history/shards.ts";
import type { Test } from "../core/languages/test.ts";
import { byScore, TIERS, tierOf } from "../core/risk/ranking.ts";
import { listTests, type SelectOptions, untracedFiles } from "../core/selection/select.ts";
import { selectShowingProgress } from "./local-selection.ts";
import type { RunFlags } from "./run.ts";
import { countedTests } from "./run-output.ts";
import type { Terminal } from "./terminal.ts";

/** What `tia run` is about to run. */
export interface RunPlan {
  /** By score. A lower tier runs first. */
  entries: { test: Test; tier: number }[];
  /** The tests that this job answers for: all, or those of its shard. */
  own: Test[];
  changedFiles: string[];
  everything: boolean;
  /** False only if there is nothing to start. */
  runs: boolean;
  headline: string;
}

async function rangeFor(root: string, { all, base }: RunFlags, terminal: Terminal) {
  if (all) return undefined;
  return localRange(root, base, terminal.env).catch((error: unknown) => {
    if (!isMissingBase(error)) throw error;
    terminal.err(`warning: Running every test. ${messageOf(error)}\n`);
    return undefined;
  });
}

export async function planRun(
  root: string,
  flags: RunFlags,
  shard: Shard | undefined,
  options: SelectOptions,
  terminal: Terminal,
): Promise<RunPlan> {
  const range = await rangeFor(root, flags, terminal);
  const selection = range && (await selectShowingProgress(range, options, terminal));
  for (const warning of selection?.warnings ?? []) terminal.err(`warning: ${warning}\n`);
  const tree = range ?? { directory: root, base: await resolveCommit(root, "HEAD") };
  const { allTests } = selection ?? (await listTests(tree, options));
  const tiers = new Map(byScore(selection?.picks ?? []).map((pick) => [pick.test, TIERS.indexOf(tierOf(pick))]));
  const untraced = selection && flags.trace ? await untracedFiles(tree, options) : undefined;
  const added = allTests.filter((test) => !tiers.has(test) && (!selection || untraced?.has(test.file)));
  const wanted = [...tiers.keys(), ...added];
  const inShard = (tests: Test[]) => (shard ? testsOfShard(tests, allTests, shard) : tests);
  const tests = inShard(wanted);
  // Where no test is known by name, only `testCommand` can tell what there is.
  const blind = allTests.length === 0 && (shard?.index ?? 1) === 1;

  const share = `${tests.length} of ${countedTests(allTests)}`;
  const part = shard ? ` in shard ${shard.index}/${shard.count}` : "";
  const against = range ? `, against ${range.baseRef} (${range.base.slice(0, 7)})` : "";
  const also = selection && added.length > 0 ? ", with those that need a new trace" : "";
  const runs = tests.length > 0 || blind;
  return {
    entries: tests.map((test) => ({ test, tier: tiers.get(test) ?? TIERS.length })),
    own: inShard(allTests),
    changedFiles: selection?.changedFiles.map(({ path }) => path) ?? [],
    everything: !selection || blind,
    runs,
    headline: blind
      ? "Running the whole suite, since no test is known by name."
      : runs
        ? `Running ${share}${part}${against}${also}.`
        : `No tests to run${part}${against}. ${selection?.emptyBecause ?? "Other shards have them all."}`,
  };
}
