import { fileSummaries, lineTotals, rangesOf } from "../core/history/coverage.ts";
import type { FileLines } from "../core/history/recording.ts";
import { byScore } from "../core/risk/ranking.ts";
import type { assessRisk } from "../core/risk/score.ts";
import { testFilesOf } from "../core/selection/affected.ts";
import type { Selection } from "../core/selection/selection.ts";
import { counted } from "../core/text.ts";

export interface ChangeReport {
  base: string;
  selection: Selection;
  risk: ReturnType<typeof assessRisk>;
  /** Of the changed lines. Missing if no run of this commit has coverage. */
  coverage?: FileLines[];
  /** Changed source files that the run did not measure. */
  unmeasured: string[];
  /** The ids of the selected tests that are known to be flaky. */
  flaky: string[];
  /** The thresholds that were crossed, in words. */
  crossed: string[];
}

/** By this line a workflow finds its earlier comment. */
const MARKER = "<!-- tia-report -->";

/** With these, all the tables fit in GitHub's 65,536 characters for a comment. */
const MOST_ROWS = 20;
const LONGEST_TEXT = 200;

/** A repository's text goes only in code spans, where it can mention nobody and is no markup. */
function code(text: string): string {
  const cut = text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT - 1)}…` : text;
  // A table ends its cell at a bar even inside a span, and escaping one goes wrong after a backslash.
  const line = cut.replace(/\p{Cc}/gu, " ").replaceAll("|", "¦");
  const fence = "`".repeat(1 + Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)));
  return fence.length > 1 ? `${fence} ${line} ${fence}` : `\`${line}\``;
}

function table(header: string[], rows: (string | number)[][]): string {
  const lines = [header, header.map(() => "---"), ...rows.slice(0, MOST_ROWS)].map((row) => `| ${row.join(" | ")} |`);
  return lines.join("\n") + (rows.length > MOST_ROWS ? `\n\nAnd ${rows.length - MOST_ROWS} more.` : "");
}

const tableUnder = (title: string, header: string[], rows: (string | number)[][]) =>
  rows.length > 0 ? [`### ${title}`, table(header, rows)] : [];

function testsPart({ selection: { picks, allTests, emptyBecause } }: ChangeReport): string[] {
  if (emptyBecause) return ["### Selected tests", `None: ${code(emptyBecause)}`];
  const files = testFilesOf(picks.map(({ test }) => test)).length;
  const rows = byScore(picks).map(({ test, riskLevel, confidence, reason }) => [
    code(test.name),
    riskLevel,
    confidence,
    code(reason),
  ]);
  return [
    "### Selected tests",
    `${files} of ${counted(testFilesOf(allTests).length, "test file")}.`,
    table(["Test", "Risk", "Confidence", "Why"], rows),
  ];
}

function coveragePart({ coverage, unmeasured }: ChangeReport): string[] {
  const title = "### Coverage of changed lines";
  if (!coverage) return [title, "No run of this commit has coverage. `tia run --coverage` or `tia record` adds it."];
  const { covered, total, percent } = lineTotals(coverage);
  const rows = [
    ...fileSummaries(coverage).map(({ file, coverage_percent, uncovered_lines }) => [
      code(file),
      `${coverage_percent}%`,
      uncovered_lines.length > 0 ? code(rangesOf(uncovered_lines)) : "",
    ]),
    ...unmeasured.map((file) => [code(file), "not measured", ""]),
  ];
  return [
    title,
    total > 0 ? `${percent}%: ${covered} of ${counted(total, "executable line")}.` : "No measured line changed.",
    ...(rows.length > 0 ? [table(["File", "Covered", "Lines not covered"], rows)] : []),
  ];
}

export function reportMarkdown(report: ChangeReport): string {
  const { base, risk, selection, flaky, crossed } = report;
  const { files, modules, confidence_penalty: penalty } = risk.breakdown;
  const highRisk = selection.modules.filter(({ riskLevel }) => riskLevel === "high");
  const blocks = [
    `${MARKER}\n## Test impact: ${risk.level} risk, ${risk.score} of 100`,
    ...crossed.map((threshold) => `**${threshold}**`),
    `${counted(risk.changed_file_count, "file")} changed since ${code(base.slice(0, 7))}. The score is ${files} for files, ${modules} for modules and ${penalty} for low confidence.`,
    ...tableUnder(
      "High-risk modules",
      ["Module", "Changed files"],
      highRisk.map(({ name, files }) => [code(name), files.length]),
    ),
    ...testsPart(report),
    ...tableUnder(
      "Widened",
      ["File", "Cause"],
      selection.widened.map(({ file, cause }) => [code(file), code(cause)]),
    ),
    ...tableUnder(
      "No test reaches",
      ["File", "Declaration"],
      selection.untested.map(({ file, line, name }) => [code(line ? `${file}:${line}` : file), name ? code(name) : ""]),
    ),
    ...coveragePart(report),
    "### Flaky tests",
    flaky.length > 0
      ? table(
          ["Selected, and known to be flaky"],
          flaky.map((id) => [code(id)]),
        )
      : "No selected test is known to be flaky.",
  ];
  return `${blocks.join("\n\n")}\n`;
}
