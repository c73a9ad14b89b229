import { groupBy } from "../collections.ts";
import type { Test } from "../languages/test.ts";
import { joinPath } from "../paths.ts";
import { jvmName, jvmScopes, methodPatterns, moduleOf, shuffleNotes, shuffleProperties } from "./jvm.ts";
import type { Runner } from "./runner.ts";
import { type Part, unique } from "./scopes.ts";

const taskOf = (test?: Test) => test?.harness.task ?? "test";

/** Aggregates, and Android's tests on a device. */
const TAKES_NO_FILTER = /(^|:)(allTests|check|jsTest|wasm\w*Test|connected\w*AndroidTest)$/;

const isOnDevice = (test: Test) => taskOf(test).endsWith("AndroidTest");

function patterns(part: Part): string[] {
  if (part.kind === "module") return [];
  if (part.kind === "folder") return [`${part.name}.*`];
  const classes = unique(part.tests.map((test) => jvmName(test).className));
  return part.kind === "test" ? methodPatterns(part).map((method) => `${classes[0]}.${method}`) : classes;
}

export const gradle: Runner = {
  scopes: (test) => [
    { kind: "module", name: taskOf(test) },
    ...(TAKES_NO_FILTER.test(taskOf(test)) ? [] : jvmScopes(test)),
  ],
  isApart: isOnDevice,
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
    inPlace: unique(job.tests.filter(isOnDevice).map(moduleOf)).map((module) =>
      joinPath(module, "build/outputs/androidTest-results/**/TEST-*.xml"),
    ),
    notes: shuffleNotes(job),
  }),
};
