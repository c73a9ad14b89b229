import { findCheckout } from "../core/git/checkout.ts";
import { localRange } from "../core/git/local-range.ts";
import { changedLines } from "../core/history/changes.ts";
import { changedLinesOf, lineTotals } from "../core/history/coverage.ts";
import { workState } from "../core/history/work-state.ts";
import { assessRisk } from "../core/risk/score.ts";
import { isSource, readingOf } from "../core/selection/facts/extract.ts";
import { keeperFor, syncCheckout } from "./keepers.ts";
import { localOptions, selectShowingProgress } from "./local-selection.ts";
import type { ReportFlags } from "./report.ts";
import { type ChangeReport, reportMarkdown } from "./report-markdown.ts";
import type { Terminal } from "./terminal.ts";

function crossedThresholds(
  { maxRisk, minCoverage }: ReportFlags,
  { risk, coverage, selection }: Omit<ChangeReport, "crossed">,
) {
  const crossed = [];
  if (maxRisk !== undefined && risk.score > maxRisk)
    crossed.push(`The risk score of ${risk.score} is over the limit of ${maxRisk}.`);
  if (minCoverage === undefined) return crossed;
  // A gate that has nothing to judge by must not pass.
  if (!coverage && selection.changedFiles.some(({ role }) => role === "source")) {
    crossed.push(`Changed lines need ${minCoverage}% coverage, and none was measured.`);
  }
  const { percent } = lineTotals(coverage ?? []);
  if (percent < minCoverage)
    crossed.push(`${percent}% of the changed lines is covered, under the limit of ${minCoverage}%.`);
  return crossed;
}

export async function writeReport(flags: ReportFlags, terminal: Terminal): Promise<void> {
  const root = await findCheckout(terminal.cwd);
  const range = await localRange(root, flags.base, terminal.env);
  const keeper = keeperFor(root, flags, terminal);
  const { repository, flaky } = await syncCheckout(keeper, root, (await localOptions(root, terminal)).home);
  const options = { ...(await localOptions(root, terminal)), repository: async () => repository };
  const selection = await selectShowingProgress(range, options, terminal);

  const { commit, dirty, untracked } = await workState(root);
  const paths = selection.changedFiles.flatMap(({ path, role, status }) =>
    role === "source" && status !== "deleted" ? path : [],
  );
  const { coverage: measured } = await keeper.brief({ coverage: { commit, dirty, paths } });
  const [picked, measuredPaths] = [
    new Set(selection.picks.map(({ test }) => test.name)),
    new Set(measured?.map(({ path }) => path)),
  ];
  const report = {
    base: range.base,
    selection,
    risk: assessRisk(selection),
    coverage: measured && changedLinesOf(measured, await changedLines(range, untracked)),
    unmeasured: paths.filter((path) => isSource(readingOf(path)) && !measuredPaths.has(path)),
    flaky: flaky.flatMap(({ id, test }) => (picked.has(test) ? id : [])),
  };
  const crossed = crossedThresholds(flags, report);
  terminal.out(reportMarkdown({ ...report, crossed }));
  for (const line of [...selection.warnings.map((warning) => `warning: ${warning}`), ...crossed])
    terminal.err(`${line}\n`);
  if (crossed.length > 0) terminal.exitCode = 1;
}
