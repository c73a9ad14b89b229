import type { Test } from "../../languages/test.ts";
import type { TestRun } from "../run-tests.ts";

/** What one test file executed when all its tests ran, apart from the other files. */
export interface Trace {
  file: string;
  tests: Test[];
  /** No test failed, and every process that they started was followed to its end. Only then may the trace drop a test. */
  complete: boolean;
  /** Names of the tests that did not run, or of which a case was skipped. */
  skipped: string[];
  /**
   * For each file of the repository that the tracer watched, a line or more of every function that was entered, sorted.
   * A line may be in the signature, so it stands for every declaration that spans it. The list can be empty.
   */
  executed: Map<string, number[]>;
  /**
   * Extensions, such as `.py`, for which a file that is not in `executed` is known not to have run. Of any other file
   * that is not there, the trace says nothing.
   */
  sees: string[];
}

export interface TracedRun extends TestRun {
  /** One for each test file whose runner can be traced. */
  traces: Trace[];
}
