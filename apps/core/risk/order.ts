/** One recorded run of one test. */
export interface PastRun {
  /** `retried` is a pass after a failed attempt. */
  outcome: "passed" | "retried" | "failed";
  /** The files that changed for that run. */
  files: readonly string[];
}

export interface TestPast {
  /** Newest first. Empty for a new test. */
  runs: readonly PastRun[];
  /** How long it usually takes. */
  seconds?: number;
}

/** By each test's name in a selection. A test that is missing is new. */
export type Pasts = ReadonlyMap<string, TestPast>;

/** Runs before these weigh under 1% each. */
export const RUNS_REMEMBERED = 100;
const DECAY = 0.95;
const FAILURE = { passed: 0, retried: 0.2, failed: 1 };
/** Each test starts as if it had these runs behind it, so a few passes prove little. */
const PRIOR = { runs: 2, failureRate: 0.4 };
/** Below any test that failed last time, and above one that passed. */
const NEW_TEST = 0.5;
/** A test under this share of the whole time delays no other noticeably, so the selection's own order stays. */
const SLOW_SHARE = 0.02;
/** For each doubling of a slow test's time. It settles close calls, and never holds back a likely failure. */
const SLOW_PENALTY = 0.02;

/** How strongly a test's past says that it will fail now, from 0 up. */
function suspicion(runs: readonly PastRun[], changed: ReadonlySet<string>): number {
  const [last] = runs;
  if (!last) return NEW_TEST;
  const all = { failures: PRIOR.runs * PRIOR.failureRate, runs: PRIOR.runs };
  const withSameFiles = { failures: 0, runs: 1 };
  for (const [age, { outcome, files }] of runs.slice(0, RUNS_REMEMBERED).entries()) {
    all.failures += FAILURE[outcome] * DECAY ** age;
    all.runs += DECAY ** age;
    if (!files.some((file) => changed.has(file))) continue;
    withSameFiles.failures += FAILURE[outcome];
    withSameFiles.runs++;
  }
  return (FAILURE[last.outcome] + all.failures / all.runs + withSameFiles.failures / withSameFiles.runs) / 2;
}

/** Likely failures and quick tests first. Tests that history cannot tell apart keep their order. */
export function orderByHistory<Item>(
  items: readonly Item[],
  nameOf: (item: Item) => string,
  pasts: Pasts,
  changedFiles: readonly string[],
): Item[] {
  const changed = new Set(changedFiles);
  const tests = items.map((item) => ({ item, runs: [], seconds: 0, ...pasts.get(nameOf(item)) }));
  const slowSeconds = SLOW_SHARE * tests.reduce((sum, { seconds = 0 }) => sum + seconds, 0);
  return tests
    .map(({ item, runs, seconds = 0 }) => {
      const doublings = Math.log2(1 + Math.floor(seconds / (slowSeconds || 1)));
      return { item, urgency: suspicion(runs, changed) / (1 + SLOW_PENALTY * doublings) };
    })
    .sort((a, b) => b.urgency - a.urgency)
    .map(({ item }) => item);
}
