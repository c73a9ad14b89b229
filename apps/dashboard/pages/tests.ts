import { percentOf } from "../../core/history/coverage.ts";
import { usualDurations } from "../../core/history/durations.ts";
import { flakyFromHistory } from "../../core/history/sightings.ts";
import type { Store } from "../../core/store/store.ts";
import { duration } from "../../core/text.ts";
import type { Call } from "../../core/tools/tool.ts";
import { barChart, outcomeStrip } from "../charts.ts";
import { recordedRepositories } from "../data.ts";
import { href, html } from "../html.ts";
import type { Page } from "../layout.ts";
import { badge, code, moment, nextStep, quiet, section, sha, table } from "../parts.ts";

const RUNS_DRAWN = 60;
const ROWS = 10;

async function runSections({ db }: Store, repositoryId: string) {
  const runs = await db.testRun.findMany({ where: { repositoryId }, orderBy: { id: "desc" }, take: RUNS_DRAWN });
  type Run = (typeof runs)[number];
  const coverageOf = ({ coveredLines, totalLines }: Run) =>
    totalLines === null ? undefined : percentOf(coveredLines ?? 0, totalLines);
  const bars = (of: (run: Run) => number | undefined, showsFailure = false) =>
    runs.toReversed().flatMap((run) => {
      const value = of(run);
      const label = `Run ${run.id} of ${run.commitSha.slice(0, 7)}`;
      return value === undefined ? [] : { value, label, failed: showsFailure && run.failedCount > 0 };
    });
  const coverage = bars(coverageOf);
  return [
    html`<div class="charts">
${barChart(
  "Tests run, red if any failed",
  bars((run) => run.passedCount + run.failedCount, true),
  String,
)}
${barChart(
  "Duration",
  bars((run) => run.durationSeconds),
  duration,
)}
${coverage.length > 0 ? barChart("Line coverage", coverage, (value) => `${value}%`, 100) : nextStep("No run has coverage yet.", "tia run --all --coverage")}
</div>`,
    section(
      "Latest runs",
      table("Latest runs", runs.slice(0, ROWS), {
        Started: (run) => moment(run.startedAt),
        Commit: (run) =>
          html`${sha(run.commitSha)} ${quiet([run.branch, run.dirty && "with changes"].filter(Boolean).join(", "))}`,
        Result: (run) =>
          html`${run.failedCount > 0 && badge("failed", `${run.failedCount} failed`)} ${run.passedCount} passed`,
        Scope: (run) => (run.full ? "all tests" : "some tests"),
        Duration: (run) => duration(run.durationSeconds),
        Coverage: (run) => (run.totalLines === null ? quiet("none") : `${coverageOf(run)}%`),
      }),
    ),
  ];
}

async function flakySection(store: Store, repositoryId: string) {
  const flaky = await flakyFromHistory(store, repositoryId);
  return section(
    "Flaky tests",
    flaky.length === 0
      ? nextStep("None is known. Reruns find them sooner than history does.", "tia call detect_flaky_tests")
      : table("Flaky tests", flaky, {
          Test: ({ node_id }) => code(node_id),
          "Outcomes, oldest first": ({ outcomes }) => outcomeStrip(outcomes),
          Rate: ({ flakiness_rate }) => `${Math.round(100 * flakiness_rate)}%`,
          "Last seen": ({ last_seen_at }) => last_seen_at && moment(last_seen_at),
        }),
  );
}

async function slowestSection(store: Store, repositoryId: string) {
  const slowest = [...(await usualDurations(store, repositoryId))].sort((a, b) => b[1] - a[1]).slice(0, ROWS);
  const columns = {
    Test: ([name]: [string, number]) => code(name),
    "Usual time": ([, seconds]: [string, number]) => duration(seconds),
  };
  return slowest.length > 0 && section("Slowest tests", table("Slowest tests", slowest, columns));
}

export async function testsPage(wanted: string | undefined, url: string, call: Call): Promise<Page> {
  const repositories = await recordedRepositories(call);
  const chosen = repositories.find(({ id, name }) => id === wanted || name === wanted) ?? repositories[0];
  if (!chosen) {
    const body = nextStep(
      "No test run is recorded yet. Run this in a checkout, or in CI.",
      `tia run --all --coverage --server ${url}`,
    );
    return { title: "Tests", section: "Tests", body };
  }
  const store = await call.store();
  const choices = repositories.map(
    ({ id, name }) =>
      html`<a href="${href("tests", { repository: id })}" aria-current="${id === chosen.id ? "page" : "false"}">${name}</a>`,
  );
  const sections = [
    await runSections(store, chosen.id),
    await flakySection(store, chosen.id),
    await slowestSection(store, chosen.id),
  ];
  return {
    title: `Tests of ${chosen.name}`,
    section: "Tests",
    body: html`${choices.length > 1 && html`<nav aria-label="Repositories" class="choices">${choices}</nav>`}${sections}`,
  };
}
