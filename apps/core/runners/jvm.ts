import type { Test } from "../languages/test.ts";
import type { Job } from "./runner.ts";
import { fromRoot, type Part, prefixesOf, type Scope } from "./scopes.ts";

/** Ends the selector of a method whose cases a JUnit 4 runner may name `method[0]`, which its own name does not match. */
const CASES = "[*]";

/** The class as the JVM names it, with `$`, and the method if the test is less than the class. */
export function jvmName({ name, selector = name }: Test): { className: string; method: string } {
  const [className = name, ...method] = (selector.endsWith(CASES) ? selector.slice(0, -CASES.length) : selector).split(
    "#",
  );
  return { className, method: method.join("#") };
}

/** The patterns for a part that is one method. */
export const methodPatterns = ({ name, tests }: Part): string[] =>
  tests.some((test) => test.selector?.endsWith(CASES)) ? [name, name + CASES] : [name];

/** A filter reads these as syntax, so a method that has one in its name is run with its whole class. */
const FILTER_SYNTAX = /[,+#!%*?]|^\s|\s$/;

/** Packages, the outer class, the nested class and the method. Naming an outer class may run the nested ones. */
export function jvmScopes(test: Test): Scope[] {
  const { className, method } = jvmName(test);
  return [
    ...prefixesOf(className, ".")
      .slice(0, -1)
      .map((name): Scope => ({ kind: "folder", name })),
    ...prefixesOf(className, "$").map((name): Scope => ({ kind: "class", name })),
    ...(method && !FILTER_SYNTAX.test(method) ? [{ kind: "test", name: method } as const] : []),
  ];
}

export const moduleOf = ({ harness }: Test): string => fromRoot(harness, harness.module ?? harness.root);

/** System properties for the tests' JVM. */
export const shuffleProperties = ({ seed }: Job): string[] =>
  seed === undefined
    ? []
    : [
        "-Djunit.jupiter.testclass.order.default=org.junit.jupiter.api.ClassOrderer$Random",
        "-Djunit.jupiter.testmethod.order.default=org.junit.jupiter.api.MethodOrderer$Random",
        `-Djunit.jupiter.execution.order.random.seed=${seed}`,
      ];

export const shuffleNotes = ({ seed }: Job): string[] =>
  seed === undefined ? [] : ["On the JVM, only JUnit 5 runs test methods in a random order."];
