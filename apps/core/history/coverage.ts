import { compareText, groupBy } from "../collections.ts";
import type { Store } from "../store/store.ts";
import type { ChangedLines } from "./changes.ts";
import type { FileLines } from "./recording.ts";

const ascending = (lines: Iterable<number>) => [...lines].sort((a, b) => a - b);

/** One entry for each file. A line is covered if any report or shard ran it. */
export function mergeCoverage(files: readonly FileLines[]): FileLines[] {
  return [...groupBy(files, ({ path }) => path)].map(([path, parts]) => {
    const covered = new Set(parts.flatMap((part) => part.covered));
    const uncovered = new Set(parts.flatMap((part) => part.uncovered).filter((line) => !covered.has(line)));
    return {
      path,
      found: parts.some(({ found }) => found),
      covered: ascending(covered),
      uncovered: ascending(uncovered),
    };
  });
}

/** Ascending line numbers as "1-4,7". */
export function rangesOf(lines: readonly number[]): string {
  let text = "";
  lines.forEach((line, index) => {
    if (lines[index - 1] !== line - 1) text += `${index > 0 ? "," : ""}${line}`;
    else if (lines[index + 1] !== line + 1) text += `-${line}`;
  });
  return text;
}

export const linesIn = (ranges: string): number[] =>
  [...ranges.matchAll(/(\d+)(?:-(\d+))?/g)].flatMap(([, first, last = first]) =>
    Array.from({ length: Number(last) - Number(first) + 1 }, (_, offset) => Number(first) + offset),
  );

/** The coverage that is stored with a run, over all its shards. */
export async function coverageOfRun({ db }: Store, runId: number): Promise<FileLines[]> {
  const rows = await db.fileCoverage.findMany({ where: { recording: { runId } } });
  return mergeCoverage(
    rows.map((row) => ({ ...row, covered: linesIn(row.covered), uncovered: linesIn(row.uncovered) })),
  );
}

/** Where nothing is executable, nothing is left uncovered. */
export const percentOf = (covered: number, total: number): number =>
  total === 0 ? 100 : Math.round((covered / total) * 10_000) / 100;

export function lineTotals(files: readonly FileLines[]) {
  const covered = files.reduce((sum, file) => sum + file.covered.length, 0);
  const uncovered = files.reduce((sum, file) => sum + file.uncovered.length, 0);
  const total = covered + uncovered;
  return { covered, uncovered, total, percent: percentOf(covered, total) };
}

/** Only the changed lines that are executable, in the files that have some. */
export const changedLinesOf = (files: readonly FileLines[], changed: ChangedLines): FileLines[] =>
  files.flatMap((file) => {
    const spans = (file.found && changed.get(file.path)) || [];
    const isChanged = (line: number) => spans.some(([first, last]) => first <= line && line <= last);
    const [covered, uncovered] = [file.covered.filter(isChanged), file.uncovered.filter(isChanged)];
    return covered.length + uncovered.length > 0 ? [{ ...file, covered, uncovered }] : [];
  });

/** Least covered first. */
export const fileSummaries = (files: readonly FileLines[]) =>
  files
    .map((file) => {
      const { percent, total, covered, uncovered } = lineTotals([file]);
      return {
        file: file.path,
        coverage_percent: percent,
        num_statements: total,
        covered_lines: covered,
        uncovered_line_count: uncovered,
        uncovered_lines: file.uncovered,
        ...(!file.found && { not_in_repository: true }),
      };
    })
    .sort(
      (a, b) =>
        a.coverage_percent - b.coverage_percent ||
        b.uncovered_line_count - a.uncovered_line_count ||
        compareText(a.file, b.file),
    );
