import { compareText, groupBy, valueFor } from "../../collections.ts";
import type { Range } from "../../git/snapshot.ts";
import { extensionOf } from "../../paths.ts";
import type { Trace as ObservedRun } from "../../runners/tracing/trace.ts";
import { type Declared, declarationsOf, type Graph, testsOf } from "../graph/graph.ts";
import { NONE } from "../graph/node-table.ts";
import { type IndexOptions, indexRange } from "../graph/repository-index.ts";
import { differingPaths } from "../graph/update.ts";
import { fingerprinterOf } from "./fingerprint.ts";
import { type TraceSet, toRuns } from "./trace-set.ts";

function traceSetOf(graph: Graph, runs: readonly ObservedRun[], platform: string): TraceSet {
  const { table } = graph;
  const fingerprinter = fingerprinterOf(graph);
  const testsByFile = groupBy(testsOf(graph), ({ test }) => test.file);
  const functions = new Map<string, Declared[]>();
  const functionsIn = (path: string) =>
    valueFor(functions, path, () => declarationsOf(graph.units.get(path)).filter(({ bodyHash }) => bodyHash !== NONE));

  const traces = runs.flatMap(({ file, complete: passed, skipped, executed: lines, sees }) => {
    const tests = testsByFile.get(file);
    if (!tests) return [];
    // A line counts for every function around it: where two share a line, either may have run.
    const executed = [...lines].flatMap(([path, ran]) => {
      const hasRun = ([first, last]: [number, number]) => ran.some((line) => line >= first && line <= last);
      return functionsIn(path).flatMap(({ node, lines }) => (!lines || hasRun(lines) ? node : []));
    });
    const { nodes } = fingerprinter.walk([...tests.flatMap((test) => test.nodes), ...executed], () => true);
    const reached = [...nodes].filter((node) => fingerprinter.isDeclared(node));
    const isSeen = (path: string) => lines.has(path) || sees.includes(extensionOf(path));
    const unseen = reached.filter((node) => fingerprinter.isFunction(node) && !isSeen(table.fileOf(node)));
    const fingerprint = fingerprinter.fingerprint(tests, new Set([...executed, ...unseen]));
    const reachedHash = fingerprinter.outlineHash(reached);
    return [
      { file, platform, recordedAt: Date.now(), passed, skipped, executed, unseen, reached, reachedHash, fingerprint },
    ];
  });

  const used = new Set<number>();
  for (const { reached } of traces) for (const node of reached) used.add(node);
  const sorted = [...used].sort((a, b) => compareText(table.key(a), table.key(b)));
  const places = new Map(sorted.map((node, place) => [node, place]));
  const runsOf = (nodes: number[]) => toRuns(nodes.map((node) => places.get(node) ?? 0));
  return {
    names: sorted.map((node) => table.key(node)),
    traces: traces.map(({ executed, unseen, reached, ...trace }) => ({
      ...trace,
      executed: runsOf(executed),
      unseen: runsOf(unseen),
      reached: runsOf(reached),
    })),
  };
}

/**
 * Call it before a traced run in a working tree, and what it returns afterwards. That gives the traces, or nothing if
 * code was edited meanwhile, since it is then unknown which code ran.
 */
export async function startRecording(range: Range, options: IndexOptions) {
  const graphNow = async () => (await indexRange(range, options)).after.graph;
  const graph = await graphNow();
  return async (runs: readonly ObservedRun[]): Promise<TraceSet | undefined> => {
    const edited = differingPaths(graph.files, (await graphNow()).files).some(
      (path) => graph.units.get(path)?.nodes.length,
    );
    return edited ? undefined : traceSetOf(graph, runs, process.platform);
  };
}
