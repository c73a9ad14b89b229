import type { Range } from "../git/snapshot.ts";
import type { Graphs } from "./changes.ts";
import { CONFIDENCE } from "./confidence.ts";
import { differenceOf } from "./difference.ts";
import { Evidence } from "./evidence.ts";
import { anythingChanges, namedFileChanges } from "./file-changes.ts";
import { type Following, follow, widenedGround } from "./follow.ts";
import { type Graph, testsOf } from "./graph/graph.ts";
import { type IndexOptions, indexRange } from "./graph/repository-index.ts";
import { applyRules } from "./rules/apply.ts";
import { loadRules, type Rules, type RulesOptions } from "./rules/rules.ts";
import type { Selection } from "./selection.ts";
import { changedFilesOf, modulesOf, untestedIn, whyEmpty, widenedBy, withRiskLevels } from "./summary.ts";
import { pairTests, testsIn } from "./tests.ts";
import { Narrowing, type TraceOptions } from "./traces/narrow.ts";
import { judgeUnanalysed } from "./unanalysed.ts";
import { governedBy, packageChanges } from "./widening.ts";

export interface SelectOptions extends IndexOptions, RulesOptions, TraceOptions {
  /** `false` where only the picked tests matter, and not their reasons or confidence. */
  explain?: boolean;
}

/** The latest selection for each head. The analyses of one change, and their pages, share it. */
const latest = new WeakMap<Graph, { inputs: unknown[]; selection: Promise<Selection> }>();

/** Which tests a change needs, and why. The result may be shared, so it is not to be changed. */
export async function select(range: Range, options: SelectOptions): Promise<Selection> {
  const { before, after } = await indexRange(range, options);
  const rules = await loadRules(before.snapshot, after.snapshot, options);
  // The base by its own id, so that a head does not keep a chain of old graphs alive.
  const inputs = [range.base, rules.identity, options.traces, options.platform, options.explain];
  const known = latest.get(after.graph);
  if (known?.inputs.every((input, index) => input === inputs[index])) return known.selection;
  const selection = selectBetween({ before: before.graph, after: after.graph }, rules, options);
  latest.set(after.graph, { inputs, selection });
  return selection;
}

async function selectBetween(graphs: Graphs, rules: Rules, options: SelectOptions): Promise<Selection> {
  const tests = pairTests(graphs, rules);
  const allTests = tests.after.map(({ test }) => test);
  const difference = differenceOf(graphs, rules);
  const { paths, code, acting } = difference;

  const evidence = new Evidence();
  const changed = new Set(paths);
  for (const test of tests.added) {
    const files = changed.has(test.file) ? [test.file] : [];
    evidence.add(test, files, { confidence: CONFIDENCE.certain, reason: "the test is new" });
  }
  const applied = applyRules(rules, difference, allTests, evidence);
  const judged = judgeUnanalysed(
    difference.unknown,
    { graphs, tests: allTests, rules, answered: applied.answered },
    evidence,
  );
  const widenings = [...code.flatMap(governedBy), ...judged.widenings];
  const packages = packageChanges(graphs.after, allTests, widenings);
  for (const change of packages) {
    const ground = widenedGround(change);
    for (const test of allTests) if (change.covers?.(test)) evidence.add(test, change.files, ground);
  }

  const changes = [...code, ...namedFileChanges(graphs, paths), ...packages, ...anythingChanges(graphs, [...acting])];
  const narrowing = Narrowing.of(options, graphs.after, tests.after, changes);
  const following: Following = {
    evidence,
    met: new Set(),
    explain: options.explain ?? true,
    counts(change, test) {
      if (change.kind === "anything" && test.browser && applied.named.has(test)) return false;
      return narrowing?.counts(change, test) ?? true;
    },
  };
  for (const side of ["after", "before"] as const) {
    await follow(
      graphs[side],
      tests[side],
      changes.filter((change) => change.side === side),
      following,
    );
  }
  const dropped = narrowing?.finish(code, evidence, following.met) ?? [];

  const changedFiles = changedFilesOf(difference, graphs, evidence);
  const picks = withRiskLevels(evidence.picks(), applied.matched);
  const selection: Selection = {
    changedFiles,
    picks,
    allTests,
    modules: modulesOf(paths, applied.matched, graphs.after.files),
    untested: untestedIn(changedFiles, difference, following.met),
    widened: widenedBy(widenings, code, [...following.met], picks),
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

/** The test files at the range's head that have no trace which can drop a test. */
export async function untracedFiles(range: Range, options: SelectOptions): Promise<Set<string>> {
  const { graph } = (await indexRange(range, options)).after;
  const narrowing = Narrowing.of(options, graph, testsOf(graph), []);
  return new Set(testsOf(graph).flatMap(({ test }) => (narrowing?.isFresh(test.file) ? [] : test.file)));
}
