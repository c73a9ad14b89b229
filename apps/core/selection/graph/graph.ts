import { perObject } from "../../collections.ts";
import type { Files } from "../../git/snapshot.ts";
import type { Declaration } from "../../languages/language.ts";
import type { Test } from "../../languages/test.ts";
import { NONE, type NodeTable } from "./node-table.ts";

/** One linked file. It is plain data, shared between graphs and stored as it is. */
export interface Unit {
  /** The declared nodes. */
  nodes: Int32Array;
  /** For each of them its hash, then its body's hash or `NONE`. */
  hashes: Float64Array;
  /** The rest of each declaration, as JSON, since only those of changed files are ever needed. */
  details: Uint8Array;
  /** Whether a declaration has `governs`. */
  governs: boolean;
  /** Triples: from, to, and when or `NONE`. */
  edges: Int32Array;
  tests: RootedTest[];
  /** What the linker asked while it linked the file. */
  questions: Int32Array;
  outlineHash: number;
  provides: string[];
}

export interface RootedTest {
  test: Test;
  /** Where it starts. */
  nodes: number[];
}

export interface Graph {
  table: NodeTable;
  files: Files;
  /** By path, for each file that a language reads or that is a test. */
  units: ReadonlyMap<string, Unit>;
  /** The questions behind each memo, by the question that stands for it. */
  memos: ReadonlyMap<number, Int32Array>;
}

export type Details = Omit<Declaration, "hash" | "bodyHash">;

export interface Declared extends Details {
  node: number;
  hash: number;
  bodyHash: number;
}

export function declarationsOf(unit: Unit | undefined): Declared[] {
  if (!unit) return [];
  const details: Details[] = JSON.parse(new TextDecoder().decode(unit.details));
  return details.map((detail, index) => ({
    ...detail,
    node: unit.nodes[index] ?? NONE,
    hash: unit.hashes[2 * index] ?? 0,
    bodyHash: unit.hashes[2 * index + 1] ?? NONE,
  }));
}

export const testsOf = perObject((graph: Graph): RootedTest[] => {
  const tests: RootedTest[] = [];
  for (const unit of graph.units.values()) for (const test of unit.tests) tests.push(test);
  return tests;
});
