import { groupBy } from "../collections.ts";
import type { Range } from "../git/snapshot.ts";
import { fileNode } from "../languages/nodes.ts";
import type { Test } from "../languages/test.ts";
import { type Change, codeChanges, type Graphs } from "./changes.ts";
import { CONFIDENCE } from "./confidence.ts";
import { Evidence } from "./evidence.ts";
import { readingOf } from "./facts/extract.ts";
import { anythingChanges, isUnanalysed, namedFileChanges } from "./file-changes.ts";
import { isDocumentation } from "./file-kinds.ts";
import { type Following, follow, widenedGround } from "./follow.ts";
import { type Graph, type RootedTest, testsOf } from "./graph/graph.ts";
import { type IndexOptions, indexRange } from "./graph/repository-index.ts";
import { plainTest } from "./graph/unit.ts";
import { differingPaths } from "./graph/update.ts";
import { applyRules } from "./rules/apply.ts";
import { loadRules, RULES_FILE, type Rules, type RulesOptions } from "./rules/rules.ts";
import type { ChangedFile, Selection } from "./selection.ts";
import { modulesOf, untestedIn, whyEmpty, withRiskLevels } from "./summary.ts";
import { Narrowing, type TraceOptions } from "./traces/narrow.ts";
import { judgeUnanalysed } from "./unanalysed.ts";
import { packageChanges, type Widening } from "./widening.ts";

export interface SelectOptions extends IndexOptions, RulesOptions, TraceOptions {
  /** `false` where only the picked tests matter, and not their reasons or confidence. */
  explain?: boolean;
}

/** The tests that the languages found, and the other files that `testPatterns` names. */
function testsIn(graph: Graph, { isTest }: Rules): RootedTest[] {
  if (!isTest) return testsOf(graph);
  const others = [...graph.files.keys()].filter((path) => !graph.units.get(path)?.tests.length && isTest(path));
  const rootsOf = (path: string) => {
    const declared = graph.units.get(path)?.nodes;
    return declared?.length ? [...declared] : [graph.table.add(fileNode(path))];
  };
  return [...testsOf(graph), ...others.map((path) => plainTest(path, rootsOf(path)))];
}

/** Equal names turn up in several modules of one build. */
const identityOf = ({ file, name }: Test) => `${file}\0${name}`;

/** The old graph's tests that still exist, each as its new self, and the tests that are new. */
function pairTests({ before, after }: Graphs, tests: RootedTest[], rules: Rules) {
  const relinked = tests.filter(
    ({ test }) => before.units.get(test.file) !== after.units.get(test.file) || rules.isTest,
  );
  const unpaired = new Map(relinked.map(({ test }) => [identityOf(test), test]));
  const surviving = testsIn(before, rules).flatMap((rooted) => {
    const { file } = rooted.test;
    if (before.units.get(file) === after.units.get(file) && !rules.isTest) return [rooted];
    const test = unpaired.get(identityOf(rooted.test));
    unpaired.delete(identityOf(rooted.test));
    return test ? [{ test, nodes: rooted.nodes }] : [];
  });
  return { surviving, added: [...unpaired.values()] };
}

function governedBy({ declared, cause, files }: Change): Widening[] {
  if (declared?.governs === undefined || !cause) return [];
  const folder = declared.governs;
  return files.map((file) => ({ file, cause, folder, language: readingOf(file)?.language }));
}

/** Which tests a change needs, and why. */
export async function select(range: Range, options: SelectOptions): Promise<Selection> {
  const indexed = await indexRange(range, options);
  const rules = await loadRules(indexed.before.snapshot, indexed.after.snapshot, options);
  const graphs = { before: indexed.before.graph, after: indexed.after.graph };
  const { before, after } = graphs;
  const rooted = testsIn(after, rules);
  const allTests = rooted.map(({ test }) => test);
  const { surviving, added } = pairTests(graphs, rooted, rules);
  const testFiles = new Set(allTests.map((test) => test.file));
  const isTestFile = (path: string) => testFiles.has(path) || Boolean(before.units.get(path)?.tests.length);

  const changedPaths = differingPaths(before.files, after.files).sort();
  const paths = changedPaths.filter((path) => !rules.ignores(path));
  const code = codeChanges(graphs, changedPaths, rules.ignores);
  const unanalysed = paths.filter(
    (path) => isUnanalysed(before, path) && isUnanalysed(after, path) && !isTestFile(path),
  );
  const unknown = unanalysed.filter((path) => !isDocumentation(path) && path !== RULES_FILE);
  /** The files whose change can alter what code does. */
  const acting = new Set([...code.flatMap((change) => change.files), ...unknown]);

  const evidence = new Evidence();
  for (const test of added) {
    const files = paths.includes(test.file) ? [test.file] : [];
    evidence.add(test, files, { confidence: CONFIDENCE.certain, reason: "the test is new" });
  }
  const applied = applyRules(rules, [...new Set([...acting, ...unanalysed])].sort(), allTests, evidence);
  const judged = judgeUnanalysed(unknown, { graphs, tests: allTests, rules, answered: applied.answered }, evidence);
  const widenings = [...code.flatMap(governedBy), ...judged.widenings];
  const packages = packageChanges(after, allTests, widenings);
  for (const change of packages) {
    for (const test of allTests) if (change.covers?.(test)) evidence.add(test, change.files, widenedGround(change));
  }
  const changes = [...code, ...namedFileChanges(graphs, paths), ...packages, ...anythingChanges(after, [...acting])];
  const narrowing = Narrowing.of(options, after, rooted, changes);
  const following: Following = {
    evidence,
    met: new Set(),
    counts: (change, test) =>
      !(change.kind === "anything" && test.browser && applied.named.has(test)) &&
      (narrowing?.counts(change, test) ?? true),
    explain: options.explain ?? true,
  };
  const bySide = groupBy(changes, (change) => change.side);
  await follow(after, rooted, bySide.get("after") ?? [], following);
  await follow(before, surviving, bySide.get("before") ?? [], following);
  const dropped = narrowing?.finish(code, evidence, following.met) ?? [];

  const changedFiles = changedPaths.map((path): ChangedFile => {
    const confidence = evidence.confidenceOf(path);
    const role = !acting.has(path) && confidence === 0 ? "inert" : isTestFile(path) ? "test" : "source";
    const status = !before.files.has(path) ? "added" : after.files.has(path) ? "modified" : "deleted";
    return { path, status, role, confidence };
  });
  const picks = withRiskLevels(evidence.picks(), applied.matched);
  const widenedPicks = picks.some((pick) => pick.confidence === CONFIDENCE.widened);
  const widened = [
    ...widenings,
    ...changes
      .filter((change) => change.kind !== "package")
      .filter((change) => change.kind !== "anything" || (widenedPicks && following.met.has(change)))
      .flatMap(({ files, cause }) => (cause ? files.map((file) => ({ file, cause })) : [])),
  ];
  const behaviour = new Set(code.flatMap(({ declared, files }) => (declared?.kind === "type" ? [] : files)));
  const selection: Selection = {
    changedFiles,
    picks,
    allTests,
    modules: modulesOf(paths, applied.matched, after.files),
    untested: untestedIn(
      changedFiles,
      code.filter((change) => !following.met.has(change)),
      (path) => !behaviour.has(path) && !unknown.includes(path),
    ),
    widened: [...new Map(widened.map(({ file, cause }) => [`${file} ${cause}`, { file, cause }])).values()],
    dropped,
    warnings: [...rules.warnings, ...applied.warnings, ...judged.warnings],
    testCommand: rules.testCommand,
  };
  return picks.length > 0 ? selection : { ...selection, emptyBecause: whyEmpty(selection) };
}

/** Parses and links a range ahead of the call that will need it. */
export async function warmIndex(range: Range, options: IndexOptions): Promise<void> {
  await indexRange(range, options);
}

/** Every test at the range's head, and the command that the rules give for running them. */
export async function listTests(range: Range, options: SelectOptions) {
  const { after } = await indexRange(range, options);
  const rules = await loadRules(after.snapshot, after.snapshot, options);
  return { allTests: testsIn(after.graph, rules).map(({ test }) => test), testCommand: rules.testCommand };
}
