import type { AffectedTests } from "../core/selection/affected.ts";
import { commandLine } from "../core/steps/command-line.ts";
import { counted } from "../core/text.ts";

/** With the range that it is about. */
export type Affected = AffectedTests & { base_sha: string; base_branch?: string };

const section = (title: string, lines: string[]) =>
  lines.length > 0 ? ["", title, ...lines.map((line) => `  ${line}`)] : [];

function headline({ tests, test_files, total_tests, total_test_files, base_sha, base_branch, empty_reason }: Affected) {
  const base = base_branch ? `${base_branch} (${base_sha.slice(0, 7)})` : base_sha.slice(0, 7);
  if (empty_reason) return `No tests are affected, against ${base}. ${empty_reason}`;
  const files = `${test_files.length} of ${counted(total_test_files, "test file")}`;
  const share =
    total_tests === total_test_files ? files : `${tests.length} of ${counted(total_tests, "test")}, in ${files}`;
  return `Affected: ${share}, against ${base}.`;
}

export function affectedText(result: Affected): string[] {
  if (result.why) {
    return result.why.flatMap(({ test, selected, reason, chain }) => [
      `${test} is ${selected ? "picked" : "left out"}: ${reason}`,
      ...(chain.length > 2 ? chain.map((step) => `  ${step}`) : []),
    ]);
  }
  const flaky = new Set(result.flaky_tests);
  const { dropped_by_traces: dropped } = result;
  return [
    headline(result),
    ...(dropped && !result.empty_reason
      ? [`Traces left out ${counted(dropped, "more test")}; --why TEST explains each.`]
      : []),
    ...section(
      "Tests, by confidence:",
      result.reasons.flatMap(({ test, confidence, reason }) => [
        `${String(confidence).padStart(3)}  ${test}${flaky.has(test) ? " (flaky)" : ""}`,
        `       ${reason}`,
      ]),
    ),
    ...section(
      "Widened:",
      result.widened.map(({ file, cause }) => `${file}: ${cause}`),
    ),
    ...section(
      "No test reaches:",
      result.untested.map(({ file, name, line }) => `${file}${line ? `:${line}` : ""}${name ? ` ${name}` : ""}`),
    ),
    ...section("Run them with `tia run`, or:", result.commands.map(commandLine)),
  ];
}
