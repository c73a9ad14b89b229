import { perObject } from "../../collections.ts";
import { firstEdge, incoming, outgoing } from "./adjacency.ts";
import type { Graph } from "./graph.ts";
import { NONE } from "./node-table.ts";
import type { Reach } from "./reach.ts";

export interface Chain {
  /** The declarations from the target to the test. The first is the target's node, whatever its kind. */
  nodes: number[];
  /** How many declarations outside test files lie between the two. */
  steps: number;
}

/** 1 for each node that counts as a step. */
const stepsOf = perObject(({ table, units }: Graph) => {
  const steps = new Uint8Array(table.size);
  for (const unit of units.values()) if (unit.tests.length === 0) for (const node of unit.nodes) steps[node] = 1;
  return steps;
});

/** Visits what leads to the targets, nearest first and ignoring conditions, until `visit` returns true. */
export function walkBack(graph: Graph, targets: Iterable<number>, visit: (node: number, steps: number) => unknown) {
  const edges = incoming(graph);
  const isStep = stepsOf(graph);
  const seen = new Uint8Array(graph.table.size);
  let level = [...new Set(targets)];
  for (const node of level) seen[node] = 1;
  for (let steps = 0; level.length > 0; steps++) {
    const next: number[] = [];
    for (const node of level) {
      if (visit(node, steps) === true) return;
      for (let edge = firstEdge(edges, node), end = firstEdge(edges, node + 1); edge < end; edge++) {
        const from = edges.other[edge] ?? 0;
        if (seen[from]) continue;
        seen[from] = 1;
        (isStep[from] ? next : level).push(from);
      }
    }
    level = next;
  }
}

const FAR = -1;

/**
 * Gives a search for a test's shortest chain to a node that `isTarget` accepts, along edges whose conditions the test
 * meets. It is A*, guided by the distances to all `targets`, so it seldom leaves the chain that it returns.
 */
export function chainFinder(reach: Reach, targets: Iterable<number>) {
  const { graph } = reach;
  const edges = outgoing(graph);
  const isStep = stepsOf(graph);
  const { size } = graph.table;
  const remaining = new Int32Array(size).fill(FAR);
  walkBack(graph, targets, (node, steps) => {
    remaining[node] = steps;
  });
  const foundIn = new Int32Array(size);
  const spent = new Int32Array(size);
  const previous = new Int32Array(size);
  let search = 0;

  return (test: number, isTarget: (node: number) => boolean): Chain | undefined => {
    search++;
    const byEstimate: number[][] = [];
    const offer = (node: number, from: number, steps: number) => {
      const ahead = remaining[node] ?? FAR;
      if (ahead === FAR || (foundIn[node] === search && (spent[node] ?? 0) <= steps)) return;
      foundIn[node] = search;
      spent[node] = steps;
      previous[node] = from;
      byEstimate[steps + ahead] ??= [];
      byEstimate[steps + ahead]?.push(node);
    };
    for (const node of reach.tests[test]?.nodes ?? []) offer(node, NONE, 0);
    for (const open of byEstimate) {
      for (let node = open?.pop(); node !== undefined; node = open.pop()) {
        const steps = spent[node] ?? 0;
        if (isTarget(node)) {
          const nodes = [node];
          for (let at = previous[node] ?? NONE; at !== NONE; at = previous[at] ?? NONE) if (isStep[at]) nodes.push(at);
          return { nodes, steps };
        }
        for (let edge = firstEdge(edges, node), end = firstEdge(edges, node + 1); edge < end; edge++) {
          const to = edges.other[edge] ?? 0;
          if (remaining[to] === FAR || !reach.reaches(test, edges.when[edge] ?? NONE)) continue;
          offer(to, node, steps + (isStep[node] ?? 0));
        }
      }
    }
    return undefined;
  };
}
