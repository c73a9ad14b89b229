import { groupBy, lazy, valueFor } from "../../collections.ts";
import type { Test } from "../../languages/test.ts";
import type { Change } from "../changes.ts";
import { CONFIDENCE } from "../confidence.ts";
import type { Evidence } from "../evidence.ts";
import type { Graph, RootedTest } from "../graph/graph.ts";
import { NONE } from "../graph/node-table.ts";
import type { Selection } from "../selection.ts";
import { fingerprinterOf } from "./fingerprint.ts";
import { fromRuns, type Runs, type Trace, type TraceSet } from "./trace-set.ts";

export interface TraceOptions {
  traces?: TraceSet;
  /** Where the tests will run, as `process.platform` names it. A trace from elsewhere drops nothing. */
  platform?: string;
}

const isInFunction = ({ kind, cause }: Change) => (kind === "body" || kind === "added") && !cause;

/** Judges one selection by the traces: `counts` while the graph is followed, and then `finish`. */
export class Narrowing {
  private readonly traces: Map<string, Trace[]>;
  private readonly tests: Map<string, RootedTest[]>;
  private readonly nodes = lazy(() => this.set.names.map((name) => this.graph.table.find(name) ?? NONE));
  /** By test file: the traces that show what a run would do now. */
  private readonly fitting = new Map<string, { skipped: string[]; entered: Set<number> }[]>();
  /** By change: the test files that reach it. */
  private readonly reaching = new Map<Change, Set<string>>();
  private readonly spared = new Map<Test, Change>();

  constructor(
    private readonly set: TraceSet,
    private readonly platform: string,
    private readonly graph: Graph,
    tests: readonly RootedTest[],
    /** Whether every change lies in a function, so that a trace can also answer for `anything`. */
    private readonly allInFunctions: boolean,
  ) {
    this.traces = groupBy(set.traces, (trace) => trace.file);
    this.tests = groupBy(tests, ({ test }) => test.file);
  }

  static of(
    { traces, platform = process.platform }: TraceOptions,
    graph: Graph,
    tests: RootedTest[],
    changes: Change[],
  ) {
    const allInFunctions = changes.every(
      (change) => isInFunction(change) || ["anything", "file"].includes(change.kind),
    );
    return traces && new Narrowing(traces, platform, graph, tests, allInFunctions);
  }

  private nodesIn(runs: Runs): number[] {
    const nodes = this.nodes();
    return fromRuns(runs).map((index) => nodes[index] ?? NONE);
  }

  /** Whether the test file has a trace that can drop its tests. */
  isFresh(file: string): boolean {
    return this.fits(file).length > 0;
  }

  private fits(file: string) {
    return valueFor(this.fitting, file, () =>
      (this.traces.get(file) ?? []).flatMap((trace) => {
        if (!trace.passed || trace.platform !== this.platform) return [];
        const fingerprinter = fingerprinterOf(this.graph);
        if (fingerprinter.outlineHash(this.nodesIn(trace.reached)) !== trace.reachedHash) return [];
        const entered = new Set([...this.nodesIn(trace.executed), ...this.nodesIn(trace.unseen)]);
        const fits = fingerprinter.fingerprint(this.tests.get(file) ?? [], entered) === trace.fingerprint;
        return fits ? [{ skipped: trace.skipped, entered }] : [];
      }),
    );
  }

  /** False only if a trace proves that the test, which reaches the change, does not run it. */
  counts(change: Change, test: Test): boolean {
    const inFunction = isInFunction(change);
    if (inFunction) valueFor(this.reaching, change, () => new Set()).add(test.file);
    const canDrop = inFunction || (change.kind === "anything" && this.allInFunctions);
    const fits = canDrop && !change.files.includes(test.file) ? this.fits(test.file) : [];
    const mayRun = ({ skipped, entered }: (typeof fits)[number]) =>
      skipped.includes(test.name) || change.nodes.some((node) => entered.has(node));
    if (fits.length === 0 || fits.some(mayRun)) return true;
    if (inFunction || !this.spared.has(test)) this.spared.set(test, change);
    return false;
  }

  /** Picks the tests that were seen to run a changed function, also those that do not seem to reach it. */
  finish(changes: Change[], evidence: Evidence, met: Set<Change>): Selection["dropped"] {
    const byNode = groupBy(
      changes.filter(({ declared, side }) => declared && side === "after"),
      ({ nodes }) => nodes[0],
    );
    for (const [file, traces] of byNode.size > 0 ? this.traces : []) {
      const tests = this.tests.get(file) ?? [];
      const ran = new Set(
        traces.flatMap((trace) => this.nodesIn(trace.executed).flatMap((node) => byNode.get(node) ?? [])),
      );
      for (const change of tests.length > 0 ? ran : []) {
        // A trace speaks for a whole file. Which of its tests ran the change, only the graph can tell.
        const isReached = isInFunction(change)
          ? this.reaching.get(change)?.has(file)
          : tests.some(({ test }) => evidence.has(test));
        const reason = `${change.label} changed, and a trace shows that ${file} runs it`;
        for (const { test } of tests) {
          if (test.name !== file && isReached) continue;
          evidence.add(test, change.files, {
            confidence: CONFIDENCE.certain,
            reason,
            chain: [change.label, test.name],
          });
        }
        met.add(change);
      }
    }
    return [...this.spared]
      .filter(([test]) => !evidence.has(test))
      .map(([test, { label }]) => ({
        test,
        reason: `it can reach ${label}, but its trace shows that it does not run that, and nothing that it runs has changed since`,
      }));
  }
}
