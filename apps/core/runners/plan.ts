import { join } from "node:path";
import { TiaError } from "../errors.ts";
import { installedFile } from "../installation.ts";
import type { Test } from "../languages/test.ts";
import { isInside, joinPath } from "../paths.ts";
import { counted } from "../text.ts";
import {
  type CommandOptions,
  type CustomCommand,
  type Invocation,
  invocationsFor,
  unrunnableNotes,
} from "./commands.ts";
import type { Job, Recording } from "./runner.ts";
import { unique } from "./scopes.ts";

export interface TestRequest {
  /** The tests to run, in order. */
  tests: Test[];
  allTests: Test[];
  coverage?: boolean;
  /** Asks for a random order, which the same seed gives again. */
  seed?: number;
  custom?: CustomCommand;
}

/** An invocation that writes reports. */
export interface PlannedRun extends Invocation {
  description: string;
  job: Job;
  recording: Recording;
}

export const assetPath = (name: string): string => installedFile(`dist/assets/${name}`);

/** The tests in a file or folder, or those of one class or name. */
export function testsUnder(allTests: Test[], testPath: string): Test[] {
  const path = joinPath("", testPath.replaceAll("\\", "/"));
  const tests = allTests.filter((test) => isInside(test.file, path) || test.name === path || test.suite === path);
  if (tests.length > 0) return tests;
  throw new TiaError("no_tests", `There is no test in ${testPath}. Give a path from the repository's root.`);
}

/** Fails if no test can be run. */
export function invocationsToRecord({ tests, allTests, custom }: TestRequest, options: CommandOptions): Invocation[] {
  if (custom && allTests.length === 0) return invocationsFor([WHOLE_SUITE], [WHOLE_SUITE], { ...options, custom });
  if (tests.length === 0) {
    throw new TiaError("no_tests", "No tests were found. Name the command as testCommand in impact-rules.conf.json.");
  }
  const invocations = invocationsFor(tests, allTests, { ...options, custom });
  if (invocations.length > 0) return invocations;
  throw new TiaError("runner_failed", unrunnableNotes(tests, custom).join(" "));
}

/** Stands for the tests of a `testCommand` when none is known by name. */
const WHOLE_SUITE: Test = { name: "", file: "", harness: { runner: "script", root: "" } };

export function planRun(
  invocation: Invocation,
  folder: string,
  settings: Pick<Job, "site" | "asset" | "coverage" | "seed">,
): PlannedRun {
  const { runner, harness, tests } = invocation;
  const job = { ...settings, harness, tests, folder: join(folder, "work"), reports: join(folder, "reports") };
  const name = harness.runner === "script" ? "the test command" : harness.runner;
  const description = `Run ${counted(unique(tests.map((test) => test.file)).length, "test file")} with ${name}`;
  return { ...invocation, description, job, recording: runner.record(job) };
}
