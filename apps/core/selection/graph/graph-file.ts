import { endsOf } from "../../collections.ts";
import type { LinkTargets } from "../../git/links.ts";
import type { Files } from "../../git/snapshot.ts";
import { readCacheFile, writeCacheFile } from "../cache-files.ts";
import type { Graph, Unit } from "./graph.ts";
import { type NodeData, NodeTable } from "./node-table.ts";

export interface StoredGraph {
  tree: string;
  /** The files as git lists them: before links are followed. */
  listed: Files;
  graph: Graph;
  /** How many nodes the table had when it was new. */
  freshSize: number;
  linkTargets: LinkTargets;
}

/** Many small arrays as one, since reading each by itself would be most of a warm start. */
interface Column<Numbers> {
  values: Numbers;
  ends: number[];
}

type Numeric = "nodes" | "edges" | "questions" | "hashes" | "details";

interface Packed extends Omit<StoredGraph, "graph"> {
  table: NodeData;
  files: Files;
  units: (Omit<Unit, Numeric> & { path: string })[];
  columns: { [Name in Numeric]: Column<Unit[Name]> };
  memos: number[];
  memoQuestions: Column<Int32Array>;
}

function pack<Numbers extends Int32Array | Float64Array | Uint8Array>(
  make: new (length: number) => Numbers,
  arrays: Numbers[],
): Column<Numbers> {
  const ends = endsOf(arrays);
  const values = new make(ends.at(-1) ?? 0);
  for (const [index, array] of arrays.entries()) values.set(array, ends[index - 1]);
  return { values, ends };
}

const partOf = <Part>(
  { values, ends }: Column<{ subarray(start?: number, end?: number): Part }>,
  index: number,
): Part => values.subarray(index > 0 ? ends[index - 1] : 0, ends[index]);

export function writeGraph(file: string, { graph, ...rest }: StoredGraph): void {
  const units = [...graph.units.values()];
  const integers = (name: Exclude<Numeric, "hashes" | "details">) =>
    pack<Int32Array>(
      Int32Array,
      units.map((unit) => unit[name]),
    );
  const hashes = pack<Float64Array>(
    Float64Array,
    units.map((unit) => unit.hashes),
  );
  const details = pack<Uint8Array>(
    Uint8Array,
    units.map((unit) => unit.details),
  );
  const packed: Packed = {
    ...rest,
    table: graph.table.data,
    files: graph.files,
    units: Array.from(graph.units, ([path, { nodes, edges, questions, hashes, details, ...unit }]) => ({
      path,
      ...unit,
    })),
    columns: { nodes: integers("nodes"), edges: integers("edges"), questions: integers("questions"), hashes, details },
    memos: [...graph.memos.keys()],
    memoQuestions: pack<Int32Array>(Int32Array, [...graph.memos.values()]),
  };
  writeCacheFile(file, packed);
}

export function readGraph(file: string): StoredGraph | undefined {
  const packed = readCacheFile<Packed>(file);
  if (!packed) return undefined;
  const { table, files, columns, memoQuestions, tree, listed, freshSize, linkTargets } = packed;
  const units = new Map<string, Unit>();
  packed.units.forEach(({ path, governs, tests, outlineHash, provides }, index) => {
    const nodes = partOf(columns.nodes, index);
    const hashes = partOf(columns.hashes, index);
    const edges = partOf(columns.edges, index);
    const questions = partOf(columns.questions, index);
    const details = partOf(columns.details, index);
    units.set(path, { nodes, hashes, details, governs, edges, tests, questions, outlineHash, provides });
  });
  const memos = new Map(packed.memos.map((memo, index) => [memo, partOf(memoQuestions, index)]));
  return { tree, listed, freshSize, linkTargets, graph: { table: new NodeTable(table), files, units, memos } };
}
