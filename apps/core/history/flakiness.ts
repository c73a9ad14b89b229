import type { Outcome } from "../reports/report.ts";

/** A skip says nothing about flakiness. */
export type Verdict = Exclude<Outcome, "skipped">;

export interface FlakyTest {
  node_id: string;
  file_path?: string;
  runs_observed: number;
  inconsistency_count: number;
  flakiness_rate: number;
  outcomes: Verdict[];
  majority_outcome: Verdict;
}

/** With as many failures as passes, the majority is "passed". */
export function flakiness(test: { id: string; file?: string }, outcomes: Verdict[]): FlakyTest {
  const failures = outcomes.filter((outcome) => outcome === "failed").length;
  const inconsistencies = Math.min(failures, outcomes.length - failures);
  return {
    node_id: test.id,
    file_path: test.file,
    runs_observed: outcomes.length,
    inconsistency_count: inconsistencies,
    flakiness_rate: Math.round((inconsistencies / Math.max(outcomes.length, 1)) * 10_000) / 10_000,
    outcomes,
    majority_outcome: failures > inconsistencies ? "failed" : "passed",
  };
}

const RARE_FLAKE = 0.05;
const WANTED_CONFIDENCE = 0.95;

/** What it is worth that a test agreed with itself in every run. */
export function worthOfCleanRuns(runs: number): string {
  const missed = Math.round((1 - RARE_FLAKE) ** runs * 100);
  const needed = Math.ceil(Math.log(1 - WANTED_CONFIDENCE) / Math.log(1 - RARE_FLAKE));
  const odds = `A test that fails 5% of the time passes ${runs} of ${runs} runs in ${missed || "under 1"}% of checks.`;
  return runs < needed ? `${odds} It takes ${needed} runs to catch it 19 times in 20.` : odds;
}
