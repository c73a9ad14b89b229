import { groupBy } from "../collections.ts";
import type { Harness, Test } from "../languages/test.ts";
import { joinPath } from "../paths.ts";
import { jvmName, jvmScopes, shuffleNotes, shuffleProperties } from "./jvm.ts";
import type { Runner, Site } from "./runner.ts";
import { ALL, fromRoot, isEverything, type Part, unique } from "./scopes.ts";

const JACOCO = "org.jacoco:jacoco-maven-plugin:0.8.13";
const COVERAGE_GOALS = [
  `${JACOCO}:prepare-agent`,
  "test",
  `${JACOCO}:report`,
  "-Djacoco.append=false",
  "-Dmaven.test.failure.ignore=true",
];

const program = (harness: Harness, { windows }: Site) => [
  harness.launcher === "wrapper" ? (windows ? ".\\mvnw.cmd" : "./mvnw") : "mvn",
  ...(harness.flags ?? []),
  "--batch-mode",
];

const modulesOf = (tests: Test[]) =>
  unique(tests.map(({ harness }) => fromRoot(harness, harness.module ?? harness.root)));

/** `-Dtest` replaces the project's own includes, so a package's pattern keeps the ending of its classes' names. */
const packagePatterns = ({ name, tests }: Part) =>
  tests.map((test) => {
    const outer = jvmName(test).className.replace(/^.*\.|\$.*$/g, "");
    return `${name.replaceAll(".", "/")}/**/*${/[A-Z]+[^A-Z]*$/.exec(outer)?.[0] ?? outer}`;
  });

function patterns(parts: Part[]): string[] {
  const classesOf = (part: Part) => part.tests.map((test) => jvmName(test).className);
  const ofKind = (kind: Part["kind"]) => parts.filter((part) => part.kind === kind);
  return unique([
    ...ofKind("folder").flatMap(packagePatterns),
    ...ofKind("class").flatMap(classesOf),
    ...[...groupBy(ofKind("test"), (part) => classesOf(part)[0] ?? "")].map(
      ([className, methods]) => `${className}#${methods.map((method) => method.name).join("+")}`,
    ),
  ]);
}

export const maven: Runner = {
  scopes: (test) => [ALL, ...jvmScopes(test)],
  start: (harness, site) => [...program(harness, site), "--fail-at-end", "test"],
  filters(parts, { selected }) {
    if (isEverything(parts)) return [[]];
    const modules = modulesOf(selected);
    // The modules that these depend on are built too, and have none of the tests.
    const reactor = [
      `--projects=${modules.map((module) => module || ".").join()}`,
      "--also-make",
      "-Dsurefire.failIfNoSpecifiedTests=false",
      "-DfailIfNoTests=false",
    ];
    return [[...(modules.join() === "" ? [] : reactor), `-Dtest=${patterns(parts).join()}`]];
  },
  record: (job) => ({
    start: [
      ...program(job.harness, job.site),
      // Else a failure skips the modules that depend on its own.
      "--fail-never",
      ...(job.coverage ? COVERAGE_GOALS : ["test"]),
      "-Dmaven.build.cache.enabled=false",
      ...(job.seed === undefined ? [] : ["-Dsurefire.runOrder=random", `-Dsurefire.runOrder.random.seed=${job.seed}`]),
      ...shuffleProperties(job),
    ],
    inPlace: modulesOf(job.tests).flatMap((module) => [
      joinPath(module, "target/surefire-reports/TEST-*.xml"),
      ...(job.coverage ? [joinPath(module, "target/site/jacoco/jacoco.xml")] : []),
    ]),
    failedIf: /Build failures were ignored|^\[ERROR\] \[Help 1\]/m,
    notes: shuffleNotes(job),
  }),
};
