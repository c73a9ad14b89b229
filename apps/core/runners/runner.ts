import type { Harness, Test } from "../languages/test.ts";
import type { Part, Scope } from "./scopes.ts";

/** Where commands will run. */
export interface Site {
  windows: boolean;
  /** The repository's absolute path, if it is on this machine, so that installed programs can be looked for. */
  checkout?: string;
}

/** Tests that one start of a runner can run. */
export interface Batch {
  harness: Harness;
  selected: Test[];
  all: Test[];
}

/** One recorded start of a runner. Its paths are absolute. */
export interface Job {
  harness: Harness;
  tests: Test[];
  site: Site;
  /** An empty folder for working files. */
  folder: string;
  /** An empty folder. Every file that the runner leaves in it is a report. */
  reports: string;
  /** The path of a script in `assets`, which a remote client gets a copy of. */
  asset(name: string, ...needs: string[]): string;
  coverage: boolean;
  /** Asks for a random order. */
  seed?: string;
}

/** What makes a command write reports. */
export interface Recording {
  /** The command up to its filter. */
  start: string[];
  env?: Record<string, string>;
  /** Reports that cannot be sent to the job's folder: globs, relative to the harness's root. */
  inPlace?: string[];
  /** The report is the runner's standard output. It is saved in `file`, and `display` makes a line of it readable. */
  stdout?: { file: string; display(line: string): string };
  /** The command is not known to write a report, so its exit code alone can be the result. */
  reportIsOptional?: boolean;
  /** For a runner that goes on after failures only by exiting with 0: how its output ends when there were some. */
  failedIf?: RegExp;
  /** The exit code for "no test was collected", which is no failure where other files have tests. */
  noTestsCode?: number;
  /** What was asked for and cannot be done. */
  notes?: string[];
}

export interface Runner {
  /** The scopes that a filter can name to run this test, widest first. */
  scopes(test: Test): Scope[];
  /** Whether the test needs more than the others, such as a device, and so gets a command of its own after theirs. */
  isApart?(test: Test): boolean;
  start(harness: Harness, site: Site): string[];
  /** The arguments that run these parts; one list for each command. */
  filters(parts: Part[], batch: Batch): string[][];
  record(job: Job): Recording;
}

export const cannotShuffle = (job: Job, runner: string): string[] =>
  job.seed === undefined ? [] : [`${runner} has no random order, so its tests ran in their usual order.`];
