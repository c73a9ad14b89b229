import { stripVTControlCharacters } from "node:util";

export const OUTCOMES = ["passed", "failed", "skipped"] as const;
export type Outcome = (typeof OUTCOMES)[number];

/** One `<testcase>`, as its report names it. */
export interface ReportedCase {
  /** The names of the `<testsuite>` elements around it, outermost first. */
  suites: readonly string[];
  /** "" if the report gives none. */
  classname: string;
  name: string;
  /** The case's own `file`, or else the nearest suite's, as written. */
  file?: string;
  outcome: Outcome;
  seconds: number;
  /** Why it failed, cut to a length that is worth storing. */
  message?: string;
  /** Failed attempts that the report marks as retried. Above 0 on a passed case, it passed on a retry. */
  retries: number;
}

export interface TestReport {
  format: "junit" | "go-test";
  cases: ReportedCase[];
}

/** Whether each executable line ran, by its number. */
export type LineHits = Map<number, boolean>;

export interface CoverageReport {
  format: "lcov" | "cobertura" | "jacoco" | "go" | "istanbul" | "coveragepy";
  /** By the report's own paths. */
  files: Map<string, LineHits>;
  /** Folders that the report says its paths start from. */
  roots: string[];
}

export type Report = TestReport | CoverageReport;

export const isTestReport = (report: Report): report is TestReport => "cases" in report;

/** Reads one format from pieces of text, and throws `Malformed` at the first fault. */
export interface ReportParser {
  write(text: string): void;
  end(): Report;
}

export class Malformed extends Error {
  constructor(
    message: string,
    readonly line: number,
  ) {
    super(message);
  }
}

/** A copy of a text. V8 keeps a substring as a view, which would hold its whole piece of the report in memory. */
export const detached = (text: string): string => ` ${text}`.slice(1);

/** Enough for an assertion and the top of its stack. */
export const MAX_MESSAGE_LENGTH = 2000;

export const shortMessage = (text: string): string | undefined =>
  detached(stripVTControlCharacters(text.trim()).slice(0, MAX_MESSAGE_LENGTH)) || undefined;

export function linesOf(files: Map<string, LineHits>, path: string): LineHits {
  let lines = files.get(path);
  if (!lines) {
    lines = new Map();
    files.set(detached(path), lines);
  }
  return lines;
}

/** A line is covered if any record of it has a hit. */
export function markLine(lines: LineHits, line: number, hit: boolean): void {
  if (hit || !lines.has(line)) lines.set(line, hit);
}
