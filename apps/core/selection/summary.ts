import { append, groupBy } from "../collections.ts";
import type { Files } from "../git/snapshot.ts";
import { counted, listed } from "../text.ts";
import type { Change, Graphs } from "./changes.ts";
import { CONFIDENCE } from "./confidence.ts";
import type { Difference } from "./difference.ts";
import type { Evidence } from "./evidence.ts";
import { packageOf } from "./file-kinds.ts";
import type { Rule } from "./rules/rules.ts";
import type { AffectedModule, ChangedFile, Pick, RiskLevel, Selection } from "./selection.ts";
import type { Widening } from "./widening.ts";

// The parts of a selection that describe it, once the tests are picked.

const RISK_LEVELS: readonly RiskLevel[] = ["high", "medium", "low"];

const highest = (levels: RiskLevel[]) => RISK_LEVELS.find((level) => levels.includes(level));

export function withRiskLevels(picks: Omit<Pick, "riskLevel">[], matched: Map<Rule, string[]>): Pick[] {
  const levels = new Map<string, RiskLevel[]>();
  for (const [rule, files] of matched) for (const file of files) append(levels, file, rule.riskLevel);
  return picks.map((pick) => {
    const { confidence, changes } = pick;
    const byConfidence =
      confidence >= CONFIDENCE.direct ? "high" : confidence >= CONFIDENCE.farthest ? "medium" : "low";
    const byRule = levels.size > 0 ? highest(changes.flatMap((file) => levels.get(file) ?? [])) : undefined;
    return { ...pick, riskLevel: byRule ?? byConfidence };
  });
}

export function modulesOf(paths: string[], matched: Map<Rule, string[]>, files: Files): AffectedModule[] {
  // The old and the new form of a rule are one module.
  const ofRules = [...groupBy(matched, ([rule]) => rule.id)].map(([ruleId, forms]) => ({
    name: forms[0]?.[0].name ?? ruleId,
    ruleId,
    riskLevel: highest(forms.map(([rule]) => rule.riskLevel)) ?? "medium",
    files: [...new Set(forms.flatMap(([, files]) => files))],
  }));
  const ruled = new Set(ofRules.flatMap((module) => module.files));
  const others = paths.filter((path) => !ruled.has(path));
  const ofPackages = [...groupBy(others, (path) => packageOf(files, path))].map(
    ([folder, files]): AffectedModule => ({ name: folder || ".", riskLevel: "medium", files }),
  );
  return [...ofRules, ...ofPackages].sort(
    (a, b) => RISK_LEVELS.indexOf(a.riskLevel) - RISK_LEVELS.indexOf(b.riskLevel),
  );
}

export const changedFilesOf = ({ all, acting, isTest }: Difference, { before, after }: Graphs, evidence: Evidence) =>
  all.map((path): ChangedFile => {
    const confidence = evidence.confidenceOf(path);
    const role = !acting.has(path) && confidence === 0 ? "inert" : isTest(path) ? "test" : "source";
    const status = !before.files.has(path) ? "added" : after.files.has(path) ? "modified" : "deleted";
    return { path, status, role, confidence };
  });

/** What depends on `anything` is named only where it added a test, and no other cause is known for the file. */
export function widenedBy(widenings: Widening[], code: Change[], met: Change[], picks: Pick[]): Selection["widened"] {
  const causesOf = ({ files, cause }: Change) => (cause ? files.map((file) => ({ file, cause })) : []);
  const known = [...widenings, ...code.flatMap(causesOf)];
  const named = new Set(known.map(({ file }) => file));
  const addsTests = picks.some((pick) => pick.confidence === CONFIDENCE.widened);
  const others = met.filter(({ kind }) => addsTests && kind === "anything").flatMap(causesOf);
  const all = [...known, ...others.filter(({ file }) => !named.has(file))];
  return [...new Map(all.map(({ file, cause }) => [`${file} ${cause}`, { file, cause }])).values()];
}

/** Changed functions and values that no test reaches, and whole files where that says it all. */
export function untestedIn(changedFiles: ChangedFile[], { code, unknown }: Difference, met: Set<Change>) {
  const declarations = groupBy(
    code.filter((change) => !met.has(change)),
    (change) => change.files[0],
  );
  // A file in which only types changed has nothing to test.
  const behaving = new Set([
    ...unknown,
    ...code.flatMap(({ declared, files }) => (declared?.kind === "type" ? [] : files)),
  ]);
  return changedFiles.flatMap(({ path, role, status, confidence }): Selection["untested"] => {
    if (role !== "source" || status === "deleted") return [];
    const named = (declarations.get(path) ?? []).flatMap(({ declared, side }) =>
      side === "after" && declared?.name && (declared.kind === "function" || declared.kind === "value")
        ? [{ file: path, name: declared.name, line: declared.lines?.[0] }]
        : [],
    );
    return named.length === 0 && confidence === 0 && behaving.has(path) ? [{ file: path }] : named;
  });
}

export function whyEmpty({ changedFiles, allTests, dropped, untested }: Selection): string {
  if (changedFiles.length === 0) return "Nothing differs from the base.";
  const paths = listed(changedFiles.map(({ path }) => path));
  if (changedFiles.every(({ role }) => role === "inert")) {
    return `Only comments, layout, documentation or ignored files changed: ${paths}.`;
  }
  if (allTests.length === 0) {
    return "No tests were found in this repository. If it has some, name them under testPatterns in impact-rules.conf.json.";
  }
  if (dropped.length > 0) {
    return `Traces show that no test runs the changed code, though ${counted(dropped.length, "test")} could reach it.`;
  }
  return untested.length > 0
    ? `No test reaches the changed code in ${listed([...new Set(untested.map(({ file }) => file))])}.`
    : `No test depends on what changed in ${paths}.`;
}
