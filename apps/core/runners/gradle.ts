import { groupBy } from "../collections.ts";
import type { Test } from "../languages/test.ts";
import { jvmName, jvmScopes, shuffleNotes, shuffleProperties } from "./jvm.ts";
import type { Runner } from "./runner.ts";
import { type Part, unique } from "./scopes.ts";

const taskOf = (test?: Test) => test?.harness.task ?? "test";

function patterns({ kind, name, tests }: Part): string[] {
  if (kind === "module") return [];
  if (kind === "folder") return [`${name}.*`];
  return unique(tests.map((test) => jvmName(test).className + (kind === "test" ? `.${name}` : "")));
}

export const gradle: Runner = {
  scopes: (test) => [{ kind: "module", name: taskOf(test) }, ...jvmScopes(test)],
  start: (harness, { windows }) => [
    harness.launcher === "wrapper" ? (windows ? ".\\gradlew.bat" : "./gradlew") : "gradle",
    ...(harness.flags ?? []),
    "--continue",
  ],
  filters: (parts) => [
    [...groupBy(parts, (part) => taskOf(part.tests[0]))].flatMap(([task, ofTask]) => [
      task,
      ...ofTask.flatMap(patterns).flatMap((pattern) => ["--tests", pattern]),
    ]),
  ],
  record: (job) => ({
    start: [
      ...gradle.start(job.harness, job.site),
      "--no-daemon",
      "--console=plain",
      // The init script listens to tests, which a cached configuration cannot do.
      "-Dorg.gradle.configuration-cache=false",
      `--init-script=${job.asset("record.gradle")}`,
      `-Drecord.reports=${job.reports}`,
      ...(job.coverage ? ["-Drecord.coverage=true"] : []),
      ...shuffleProperties(job),
    ],
    notes: shuffleNotes(job),
  }),
};
