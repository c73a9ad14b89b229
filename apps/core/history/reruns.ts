import { compareText, valueFor } from "../collections.ts";
import { codeOf, messageOf } from "../errors.ts";
import type { CaseName } from "./cases.ts";
import { type FlakyTest, flakiness, type Verdict } from "./flakiness.ts";
import type { CaseResult } from "./recording.ts";

/** A test that fails by chance repeats three failures and three passes on request once in 64 times, at most. */
const REPLAYS = 3;
/** Bounds what finding the cause adds to the runs that were asked for. */
const MOST_REPLAYS = 4 * REPLAYS;
/** A runner that fails this often before its first report will not give one. */
const HOPELESS_AFTER = 3;

const NO_REPORT = new Set(["runner_failed", "timeout", "invalid_report"]);
const FAILURE_MESSAGE_LENGTH = 300;

interface Observed extends CaseName {
  outcomes: Verdict[];
  /** Also of the replays. Without a seed, the order is the runner's own. */
  bySeed: Map<number | undefined, Verdict[]>;
  message?: string;
}

export interface RerunFinding extends FlakyTest {
  error_message?: string;
  seed?: number;
  order_dependent?: boolean;
}

/** The seeds with which a test has only ever had this outcome. */
const seedsGiving = ({ bySeed }: Observed, outcome: Verdict) =>
  [...bySeed].filter(([, seen]) => seen.every((other) => other === outcome)).map(([seed]) => seed);

const varies = (outcomes: readonly Verdict[]) => new Set(outcomes).size > 1;

/** Not if one order gave both outcomes; yes if a failing and a passing order each repeated theirs. */
function dependsOnOrder(test: Observed): boolean | undefined {
  if ([...test.bySeed.values()].some(varies)) return false;
  const repeats = (outcome: Verdict) => seedsGiving(test, outcome).some((seed) => test.bySeed.get(seed)?.[1]);
  return repeats("failed") && repeats("passed") ? true : undefined;
}

/** What the runs of one check have shown so far. */
export class Reruns {
  readonly failures: { run: number; seed?: number; message: string }[] = [];
  completed = 0;
  private readonly ids = new Set<string>();
  private readonly tests = new Map<string, Observed>();

  /** A replay only tells causes apart, and is not among a test's outcomes. */
  add(seed: number | undefined, results: readonly CaseResult[], kind: "run" | "replay" = "run"): void {
    if (kind === "run") this.completed++;
    const byId = new Map<string, CaseResult>();
    // Cases that share an id are one test, which failed if any of them did.
    for (const result of results) {
      this.ids.add(result.id);
      if (result.outcome !== "skipped" && byId.get(result.id)?.outcome !== "failed") byId.set(result.id, result);
    }
    for (const { id, test, file, found, outcome, retries, message } of byId.values()) {
      const observed = valueFor(
        this.tests,
        id,
        (): Observed => ({ id, test, file, found, outcomes: [], bySeed: new Map() }),
      );
      const attempts: Verdict[] = outcome === "failed" ? [outcome] : retries > 0 ? ["failed", "passed"] : ["passed"];
      if (kind === "run") observed.outcomes.push(...attempts);
      valueFor(observed.bySeed, seed, () => []).push(...attempts);
      observed.message ??= message;
    }
  }

  fail(seed: number | undefined, message: string): void {
    const run = this.completed + this.failures.length + 1;
    this.failures.push({ run, seed, message: message.slice(-FAILURE_MESSAGE_LENGTH) });
  }

  get testCount(): number {
    return this.ids.size;
  }

  private get observed(): Observed[] {
    return [...this.tests.values()].filter(({ outcomes }) => outcomes.length > 0);
  }

  /** Those that failed in every run and replay. */
  get broken(): Observed[] {
    return this.observed.filter(({ bySeed }) => ![...bySeed.values()].flat().includes("passed"));
  }

  get flaky(): Observed[] {
    return this.observed.filter(({ bySeed }) => varies([...bySeed.values()].flat()));
  }

  /** Flakiest first. */
  findings(random: boolean): RerunFinding[] {
    const findings = this.flaky.map((test) => ({
      // A test whose other outcome came only in a replay is judged on the replays too.
      ...flakiness(test, varies(test.outcomes) ? test.outcomes : [...test.bySeed.values()].flat()),
      error_message: test.message?.slice(0, FAILURE_MESSAGE_LENGTH),
      ...(random && {
        seed: [...test.bySeed].find(([, seen]) => seen.includes("failed"))?.[0],
        order_dependent: dependsOnOrder(test),
      }),
    }));
    return findings.sort((a, b) => b.flakiness_rate - a.flakiness_rate || compareText(a.node_id, b.node_id));
  }
}

type RunOnce = (seed: number | undefined, progress: string) => Promise<CaseResult[]>;

/** Runs once for each seed. In random order, it then replays orders to tell a test that depends on them from chance. */
export async function rerun(seeds: readonly (number | undefined)[], runOnce: RunOnce): Promise<Reruns> {
  const reruns = new Reruns();
  for (const [index, seed] of seeds.entries()) {
    try {
      reruns.add(seed, await runOnce(seed, `Run ${index + 1} of ${seeds.length}`));
    } catch (error) {
      const hopeless = reruns.completed === 0 && index + 1 >= Math.min(HOPELESS_AFTER, seeds.length);
      if (hopeless || !NO_REPORT.has(codeOf(error) ?? "")) throw error;
      reruns.fail(seed, messageOf(error));
    }
  }
  if (seeds[0] !== undefined) await replayOrders(reruns, runOnce);
  return reruns;
}

async function replayOrders(reruns: Reruns, runOnce: RunOnce): Promise<void> {
  const replayed: (number | undefined)[] = [];
  const timesReplayed = (seed: number | undefined) => replayed.filter((other) => other === seed).length;
  const replay = async (seed: number | undefined) => {
    replayed.push(seed);
    try {
      reruns.add(seed, await runOnce(seed, "Replaying an order"), "replay");
    } catch (error) {
      if (!NO_REPORT.has(codeOf(error) ?? "")) throw error;
    }
  };
  // A test that failed in every random order may still pass in the usual one.
  if (reruns.broken.length > 0) await replay(undefined);
  for (const test of reruns.flaky) {
    if (replayed.length > MOST_REPLAYS) return;
    for (const outcome of ["failed", "passed"] as const) {
      const seeds = seedsGiving(test, outcome);
      const seed = seeds.find((seed) => timesReplayed(seed) > 0) ?? seeds[0];
      while (dependsOnOrder(test) !== false && timesReplayed(seed) < REPLAYS) await replay(seed);
    }
  }
}
