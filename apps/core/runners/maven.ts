import { groupBy } from "../collections.ts";
import type { Harness, Test } from "../languages/test.ts";
import { joinPath } from "../paths.ts";
import { jvmName, jvmScopes, methodPatterns, moduleOf, shuffleNotes, shuffleProperties } from "./jvm.ts";
import type { Runner, Site } from "./runner.ts";
import { ALL, isEverything, type Part, unique } from "./scopes.ts";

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

const modulesOf = (tests: Test[]) => unique(tests.map(moduleOf));

/** Failsafe's default includes. */
const isIntegrationTest = (test: Test) =>
  /^IT[A-Z]|IT(Case)?$/.test(outerClassOf(test)) && !/Tests?$/.test(outerClassOf(test));

const outerClassOf = (test: Test) => jvmName(test).className.replace(/^.*\.|\$.*$/g, "");

/** A module that is only built as a dependency has none of the tests. */
const ALLOW_NONE = ["-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"];
const ONLY_FAILSAFE = [
  "verify",
  "-Dtest=NoUnitTest",
  ...ALLOW_NONE,
  "-Dfailsafe.failIfNoSpecifiedTests=false",
  "-Dit.failIfNoSpecifiedTests=false",
];

/** `-Dtest` replaces the project's own includes, so a package's pattern keeps the ending of its classes' names. */
const packagePatterns = ({ name, tests }: Part) =>
  tests.map((test) => {
    const outer = outerClassOf(test);
    return `${name.replaceAll(".", "/")}/**/*${/[A-Z]+[^A-Z]*$/.exec(outer)?.[0] ?? outer}`;
  });

function patterns(parts: Part[]): string[] {
  const classesOf = (part: Part) => part.tests.map((test) => jvmName(test).className);
  const ofKind = (kind: Part["kind"]) => parts.filter((part) => part.kind === kind);
  return unique([
    ...ofKind("folder").flatMap(packagePatterns),
    ...ofKind("class").flatMap(classesOf),
    ...[...groupBy(ofKind("test"), (part) => classesOf(part)[0] ?? "")].map(
      ([className, methods]) => `${className}#${methods.flatMap(methodPatterns).join("+")}`,
    ),
  ]);
}

export const maven: Runner = {
  scopes: (test) => [ALL, ...jvmScopes(test)],
  start: (harness, site) => [...program(harness, site), "--fail-at-end", "test"],
  isApart: isIntegrationTest,
  filters(parts, { selected }) {
    const goals = selected.some(isIntegrationTest) ? ONLY_FAILSAFE : [];
    if (isEverything(parts)) return [goals];
    const modules = modulesOf(selected)
      .map((module) => module || ".")
      .join();
    const reactor = modules === "." ? [] : [`--projects=${modules}`, "--also-make", ...ALLOW_NONE];
    return [unique([...goals, ...reactor, `-D${goals.length > 0 ? "it.test" : "test"}=${patterns(parts).join()}`])];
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
      ...["surefire", "failsafe"].map((plugin) => joinPath(module, `target/${plugin}-reports/TEST-*.xml`)),
      ...(job.coverage ? [joinPath(module, "target/site/jacoco/jacoco.xml")] : []),
    ]),
    failedIf: /Build failures were ignored|^\[ERROR\] \[Help 1\]/m,
    notes: shuffleNotes(job),
  }),
};
