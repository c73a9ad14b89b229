import type { CaseResult } from "../core/history/recording.ts";
import type { Test } from "../core/languages/test.ts";
import { counted, duration, listed } from "../core/text.ts";
import type { RecordedRun } from "../core/tools/history-fields.ts";

const tally = (passed: number, failed: number, skipped: number) =>
  [`${passed} passed`, `${failed} failed`, ...(skipped > 0 ? [`${skipped} skipped`] : [])].join(", ");

/** Some languages are selected by file, and others by method. */
export const countedTests = (tests: Test[]): string =>
  counted(tests.length, tests.every(({ name, file }) => name === file) ? "test file" : "test");

export function outcomeLines(results: readonly CaseResult[], seconds: number, flakyIds: ReadonlySet<string>): string[] {
  const having = (outcome: string) => results.filter((result) => result.outcome === outcome);
  const failed = having("failed").map(({ id }) => id);
  const lines = [
    `${tally(having("passed").length, failed.length, having("skipped").length)}, in ${duration(seconds)}.`,
  ];
  const flaky = failed.filter((id) => flakyIds.has(id));
  if (flaky.length === 0) return lines;
  const lead = flaky.length === failed.length ? "Only known flaky tests failed" : "Of the failures, known to be flaky";
  return [...lines, `${lead}: ${listed(flaky)}.`];
}

/** `usualSeconds` is what the history says that the tests which were not asked for take. */
export function savingLine(all: Test[], asked: Test[], results: readonly CaseResult[], usualSeconds: number): string {
  // A runner may run more than it was asked to.
  const ran = new Set([...asked.map(({ name }) => name), ...results.map(({ test }) => test)]);
  const skipped = all.filter(({ name }) => !ran.has(name)).length;
  const saved = skipped === all.length - asked.length && usualSeconds >= 0.05;
  const time = saved ? `, which saved about ${duration(usualSeconds)}` : "";
  return `Skipped ${skipped} of ${countedTests(all)} (${Math.floor((100 * skipped) / all.length)}%)${time}.`;
}

function checkLine(check: NonNullable<RecordedRun["selection_check"]>): string {
  const { failures_caught: caught, failures_missed: missed, missed_tests, seconds_saved, seconds_total } = check;
  const time = `saved ${duration(seconds_saved)} of ${duration(seconds_total)}`;
  if (caught + missed === 0) return `No new failures. The selection would have ${time}.`;
  const misses = missed > 0 ? ` It would have missed ${listed(missed_tests)}.` : "";
  return `The selection would have caught ${caught} of ${counted(caught + missed, "new failure")}, and ${time}.${misses}`;
}

export function recordedLines(run: RecordedRun, place: string): string[] {
  const { overall_coverage_percent: coverage, duplicate_reports: duplicates, selection_check: check } = run;
  const commit = `${run.commit_sha.slice(0, 7)}${run.dirty ? " with changes" : ""}${run.branch ? ` (${run.branch})` : ""}`;
  const counts = tally(run.passed_count, run.failed_count, run.skipped_count);
  return [
    `Recorded ${place} as run ${run.run_id} of ${commit}: ${counts}${coverage === undefined ? "" : `, ${coverage}% of lines covered`}.`,
    ...(duplicates
      ? [`${counted(duplicates, "report was", "reports were")} recorded before, and not counted again.`]
      : []),
    ...(check ? [checkLine(check)] : []),
  ];
}
