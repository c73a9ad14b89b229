import { groupBy } from "../../collections.ts";
import type { Test } from "../../languages/test.ts";
import { isInside, nameOf } from "../../paths.ts";
import { CONFIDENCE } from "../confidence.ts";
import type { Difference } from "../difference.ts";
import type { Evidence } from "../evidence.ts";
import type { Rule, Rules } from "./rules.ts";

export interface AppliedRules {
  /** The changed files that each rule matched. */
  matched: Map<Rule, string[]>;
  /** The changed files for which a rule picked tests. */
  answered: Set<string>;
  /** The tests that any rule names. */
  named: Set<Test>;
  warnings: string[];
}

/** Adds the tests that the rules ask for. */
export function applyRules(
  rules: Rules,
  difference: Difference,
  tests: readonly Test[],
  evidence: Evidence,
): AppliedRules {
  const applied: AppliedRules = { matched: new Map(), answered: new Set(), named: new Set(), warnings: [] };
  // An edit of comments in code matches no rule, but one of a document does.
  const paths = [...new Set([...difference.acting, ...difference.unanalysed])].sort();
  const byFile = rules.rules.length > 0 ? [...groupBy(tests, (test) => test.file)] : [];
  for (const rule of rules.rules) {
    const named = rule.testPaths.flatMap(({ text, matches }) => {
      const found = byFile.flatMap(([file, inFile]) => (matches(file) ? inFile : []));
      if (found.length === 0 && rule.current) {
        applied.warnings.push(
          `Rule "${rule.id}": "${text}" names no existing test. Correct it, or add the file to testPatterns.`,
        );
      }
      return found;
    });
    for (const test of named) applied.named.add(test);
    const matched = paths.filter((path) => rule.confidenceFor(path) > 0);
    if (matched.length > 0) applied.matched.set(rule, matched);
    for (const path of named.length > 0 ? matched : []) {
      const ground = { confidence: rule.confidenceFor(path), reason: `rule "${rule.name}" matches ${path}` };
      for (const test of named) evidence.add(test, [path], ground);
      applied.answered.add(path);
    }
  }
  for (const test of difference.all.length > 0 ? tests.filter(({ file }) => rules.alwaysRun?.(file)) : []) {
    evidence.add(test, [], { confidence: CONFIDENCE.otherRule, reason: "alwaysRun names it" });
  }
  return applied;
}

/** `test_user.rb`, `user_spec.rb`, `UserTests.cs` and `user.sql` are all about "user". */
export const subjectOf = (path: string): string =>
  nameOf(path)
    .replace(/\..*/, "")
    .replace(/^tests?[_-]|[_-](tests?|spec)$|(?<=[a-z0-9])(Tests?|Spec|Suite)$/, "")
    .replace(/[_-]/g, "")
    .toLowerCase();

/** Adds the tests that are named after a file, and tells whether there are any. A mapping says where to look first. */
export function inferTests(path: string, bySubject: Map<string, Test[]>, { autoInfer }: Rules, evidence: Evidence) {
  const subject = subjectOf(path);
  const alike = autoInfer?.enabled === false || subject === "" ? [] : (bySubject.get(subject) ?? []);
  const folders = autoInfer?.mapping.filter(({ from }) => isInside(path, from.replace(/\/$/, ""))) ?? [];
  const mapped = alike.filter((test) => folders.some(({ to }) => isInside(test.file, to.replace(/\/$/, ""))));
  for (const test of mapped.length > 0 ? mapped : alike) {
    evidence.add(test, [path], { confidence: CONFIDENCE.inferred, reason: `it is named after ${path}` });
  }
  return alike.length > 0;
}
