import { perObject } from "../../collections.ts";
import type { Graph } from "./graph.ts";

/** A graph's edges by one of their ends. Those of node `n` are at `start[n]` up to `start[n + 1]`. */
export interface Adjacency {
  start: Int32Array;
  other: Int32Array;
  when: Int32Array;
}

function adjacency({ table, units }: Graph, by: number, otherEnd: number): Adjacency {
  const blocks = [Int32Array.from(table.data.matches), ...Array.from(units.values(), (unit) => unit.edges)];
  const edges = new Int32Array(blocks.reduce((length, block) => length + block.length, 0));
  let length = 0;
  for (const block of blocks) {
    edges.set(block, length);
    length += block.length;
  }
  const start = new Int32Array(table.size + 1);
  for (let at = by; at < length; at += 3) {
    const node = edges[at] ?? 0;
    start[node] = (start[node] ?? 0) + 1;
  }
  for (let node = 1; node < start.length; node++) start[node] = (start[node] ?? 0) + (start[node - 1] ?? 0);
  const other = new Int32Array(length / 3);
  const when = new Int32Array(length / 3);
  for (let at = length - 3; at >= 0; at -= 3) {
    const node = edges[at + by] ?? 0;
    const slot = (start[node] ?? 0) - 1;
    start[node] = slot;
    other[slot] = edges[at + otherEnd] ?? 0;
    when[slot] = edges[at + 2] ?? 0;
  }
  return { start, other, when };
}

export const outgoing = perObject((graph: Graph) => adjacency(graph, 0, 1));
export const incoming = perObject((graph: Graph) => adjacency(graph, 1, 0));

/** A node that the table gained after the graph was made has no edges in it. */
export const firstEdge = ({ start, other }: Adjacency, node: number): number => start[node] ?? other.length;

export function isReferredTo(graph: Graph, node: number | undefined): boolean {
  const edges = incoming(graph);
  return node !== undefined && firstEdge(edges, node) < firstEdge(edges, node + 1);
}
