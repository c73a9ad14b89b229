import { compareText, groupBy } from "../../collections.ts";

/** A set of indexes into `TraceSet.names`, as alternating lengths: so many left out, so many included. */
export type Runs = number[];

/** What one test file did in one run. It holds no lines and no commit, so it serves any snapshot that it fits. */
export interface Trace {
  file: string;
  /** As `process.platform` names it. */
  platform: string;
  /** In milliseconds since 1970. */
  recordedAt: number;
  /** The run was complete, and nothing in it failed. */
  passed: boolean;
  /** The names of the tests that were skipped, in whole or in part. */
  skipped: string[];
  /** The functions that it entered. */
  executed: Runs;
  /** The functions that it reaches and that the tracer could not watch. */
  unseen: Runs;
  /** All declarations that it reaches statically. */
  reached: Runs;
  /** Of those declarations, less the bodies of functions. */
  reachedHash: number;
  /** Of everything that the run can have depended on. */
  fingerprint: number;
}

/** Plain JSON. */
export interface TraceSet {
  /** The keys of declarations, sorted, so that those of one file make one run. */
  names: string[];
  traces: Trace[];
}

/** A test file keeps this many traces for each system, so that a few branches do not displace each other's. */
const MOST_VERSIONS = 3;

export function toRuns(indexes: Iterable<number>): Runs {
  const runs: Runs = [];
  let end = 0;
  for (const index of Int32Array.from(indexes).sort()) {
    if (index < end) continue;
    if (index === end && runs.length > 0) runs.push((runs.pop() ?? 0) + 1);
    else runs.push(index - end, 1);
    end = index + 1;
  }
  return runs;
}

export function fromRuns(runs: Runs): number[] {
  const indexes: number[] = [];
  for (let at = 0, index = 0; at < runs.length; at += 2) {
    index += runs[at] ?? 0;
    for (const end = index + (runs[at + 1] ?? 0); index < end; index++) indexes.push(index);
  }
  return indexes;
}

/** The newest traces of both sets. A newer trace of the same code replaces an older one, also when it failed. */
export function mergeTraceSets(...sets: (TraceSet | undefined)[]): TraceSet {
  const all = sets.flatMap((set) => set?.traces.map((trace) => ({ trace, names: set.names })) ?? []).reverse();
  const kept = [...groupBy(all, ({ trace }) => `${trace.platform} ${trace.file}`).values()].flatMap((versions) => {
    const newestFirst = versions.sort((a, b) => b.trace.recordedAt - a.trace.recordedAt);
    const distinct = groupBy(newestFirst, ({ trace }) => `${trace.fingerprint} ${trace.reachedHash}`);
    return [...distinct.values()].flatMap((same) => same.slice(0, 1)).slice(0, MOST_VERSIONS);
  });
  const used = new Set<string>();
  for (const { trace, names } of kept) {
    for (const runs of [trace.executed, trace.reached])
      for (const index of fromRuns(runs)) used.add(names[index] ?? "");
  }
  const merged = [...used].sort(compareText);
  const places = new Map(merged.map((name, index) => [name, index]));
  return {
    names: merged,
    traces: kept.map(({ trace, names }) => {
      const moved = (runs: Runs) => toRuns(fromRuns(runs).flatMap((index) => places.get(names[index] ?? "") ?? []));
      return { ...trace, executed: moved(trace.executed), unseen: moved(trace.unseen), reached: moved(trace.reached) };
    }),
  };
}
