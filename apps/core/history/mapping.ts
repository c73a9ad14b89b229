import { randomUUID } from "node:crypto";
import { lazy } from "../collections.ts";
import type { Test } from "../languages/test.ts";
import { foldersAbove } from "../paths.ts";
import { locatePaths } from "../reports/locate.ts";
import { type CoverageReport, isTestReport, type TestReport } from "../reports/report.ts";
import { caseIdentifier } from "../runners/identify.ts";
import type { TestRun } from "../runners/run-tests.ts";
import { inBatches } from "./batches.ts";
import type { CaseResult, FileLines, MappedReport } from "./recording.ts";
import type { ParsedReport } from "./report-files.ts";

/** What a repository holds, to name a report's tests and files by. */
export interface Project {
  allTests: Test[];
  files: readonly string[];
  /** The tests of the selection that a full run is compared with. */
  selected?: readonly Test[];
}

/** Two real runs can write the same bytes, so these never count as sent twice. */
export const reportsOfRun = ({ reports }: TestRun): ParsedReport[] =>
  reports.map(({ report, root }) => ({ report, near: root, digest: randomUUID() }));

function mapCoverage({ files, roots }: CoverageReport, near: string, project: Project): FileLines[] {
  const located = locatePaths(files.keys(), project.files, { roots, near });
  return [...files].map(([reported, hits]) => {
    const lines = [...hits.keys()];
    return {
      path: located.get(reported) ?? reported,
      found: located.has(reported),
      covered: lines.filter((line) => hits.get(line)),
      uncovered: lines.filter((line) => !hits.get(line)),
    };
  });
}

/** A case may stand for more than a test: a file that did not load, a class's set-up, a Go package that did not build. */
function selectionMatcher(selected: readonly Test[]) {
  const names = new Set(selected.map(({ name }) => name));
  const wholes = new Set(selected.flatMap(({ name, file, suite }) => [file, suite, name.replace(/\.[^.]*$/, "")]));
  return ({ id, file, test }: { id: string; file?: string; test?: Test }) =>
    test ? names.has(test.name) : wholes.has(id) || (file !== undefined && wholes.has(file));
}

function resultMapper(project: Project) {
  const identify = caseIdentifier(project.allTests);
  const isSelected = project.selected && selectionMatcher(project.selected);
  const runnerRoots = new Set(project.allTests.map(({ harness }) => harness.root));
  const tracked = new Set(project.files);

  return async ({ cases }: TestReport, near: string) => {
    const root = [near, ...foldersAbove(near)].find((folder) => runnerRoots.has(folder));
    const results: CaseResult[] = [];
    const strangers = new Set<string>();
    for await (const batch of inBatches(cases)) {
      for (const reported of batch) {
        const identity = identify(reported, root);
        const { id, file, test } = identity;
        const { outcome, seconds, retries, message } = reported;
        const found = file !== undefined && tracked.has(file);
        if (file !== undefined && !found) strangers.add(file);
        const selected = isSelected?.(identity);
        results.push({ id, test: test?.name ?? id, file, found, outcome, seconds, retries, message, selected });
      }
    }
    const located = strangers.size > 0 ? locatePaths(strangers, project.files, { near }) : undefined;
    for (const result of results) {
      const file = result.file && located?.get(result.file);
      if (file) Object.assign(result, { file, found: true });
    }
    return results;
  };
}

/** Names the tests and files of reports as the repository does. */
export function reportMapper(project: Project): (reports: readonly ParsedReport[]) => Promise<MappedReport[]> {
  const mapResults = lazy(() => resultMapper(project));
  return async (reports) => {
    const mapped: MappedReport[] = [];
    for (const { report, digest, near } of reports) {
      mapped.push(
        isTestReport(report)
          ? { digest, results: await mapResults()(report, near), coverage: [] }
          : { digest, results: [], coverage: mapCoverage(report, near, project) },
      );
    }
    return mapped;
  };
}

export const resultsOf = (reports: readonly MappedReport[]): CaseResult[] => reports.flatMap(({ results }) => results);
