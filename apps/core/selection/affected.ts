import { relative } from "node:path";
import { TiaError } from "../errors.ts";
import type { Test } from "../languages/test.ts";
import { type CommandOptions, commandsFor, unrunnableNotes } from "../runners/commands.ts";
import type { Selection } from "./selection.ts";

export interface AffectedOptions extends Omit<CommandOptions, "custom"> {
  /** The names of the tests that are known to be flaky. */
  flaky?: ReadonlySet<string>;
  /** A test's name or file, whose pick or drop is to be explained. */
  why?: string;
  /** `false` where they would not be shown. */
  commands?: boolean;
}

export const testFilesOf = (tests: Test[]): string[] => [...new Set(tests.map((test) => test.file))];

/** Commands that run the tests, each with a `cwd` relative to the repository. */
export function commandsOf(
  tests: Test[],
  { allTests, testCommand }: Selection,
  options: Omit<CommandOptions, "custom">,
) {
  const { checkout } = options;
  return commandsFor(tests, allTests, { ...options, custom: testCommand }).map(({ argv, cwd }) => ({
    argv,
    cwd: checkout ? relative(checkout, cwd).replaceAll("\\", "/") || "." : cwd,
  }));
}

/** What every analysis says of the selection as a whole. */
export function remarksOn({ picks, testCommand, warnings, emptyBecause }: Selection) {
  const all = [
    ...warnings,
    ...unrunnableNotes(
      picks.map(({ test }) => test),
      testCommand,
    ),
  ];
  return { ...(all.length > 0 && { warnings: all }), ...(emptyBecause && { empty_reason: emptyBecause }) };
}

function explainTest({ allTests, picks, dropped }: Selection, wanted: string) {
  const name = wanted.replaceAll("\\", "/").replace(/^\.\//, "");
  const tests = allTests.filter((test) => [test.name, test.file, test.suite].includes(name));
  if (tests.length === 0) {
    throw new TiaError(
      "unknown_test",
      `No test or test file is called "${wanted}". Give its name or its path in the repository.`,
    );
  }
  return tests.map((test) => {
    const pick = picks.find((other) => other.test === test);
    const reason = (pick ?? dropped.find((other) => other.test === test))?.reason ?? "it reaches none of the changes";
    return { test: test.name, selected: pick !== undefined, reason, chain: pick?.chain ?? [] };
  });
}

/** The answer of `get_affected_tests` and `tia affected`. */
export function affectedTests(selection: Selection, options: AffectedOptions = {}) {
  const { picks, allTests, dropped } = selection;
  const tests = picks.map((pick) => pick.test);
  const names = [...new Set(tests.map((test) => test.name))].sort();
  const flaky = names.filter((name) => options.flaky?.has(name));
  return {
    tests: names,
    test_files: testFilesOf(tests).sort(),
    total_tests: allTests.length,
    total_test_files: testFilesOf(allTests).length,
    commands: options.commands === false ? [] : commandsOf(tests, selection, options),
    reasons: picks.map(({ test, confidence, reason }) => ({ test: test.name, confidence, reason })),
    untested: selection.untested,
    widened: selection.widened,
    ...(flaky.length > 0 && { flaky_tests: flaky }),
    ...(dropped.length > 0 && { dropped_by_traces: dropped.length }),
    ...(options.why !== undefined && { why: explainTest(selection, options.why) }),
    ...remarksOn(selection),
  };
}

export type AffectedTests = ReturnType<typeof affectedTests>;
