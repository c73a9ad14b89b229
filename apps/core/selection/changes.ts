import type { Test } from "../languages/test.ts";
import { type Declared, declarationsOf, type Graph, type Unit } from "./graph/graph.ts";
import { NONE } from "./graph/node-table.ts";
import type { Target } from "./graph/reach.ts";

export interface Graphs {
  before: Graph;
  after: Graph;
}

/** Something that differs between two snapshots, and picks the tests that meet it. */
export interface Change extends Target {
  /** `body` and `added` are a function's. `file` is a file or folder that code names. */
  kind: "body" | "added" | "declaration" | "reference" | "file" | "anything" | "package";
  /** The changed files behind it. */
  files: string[];
  /** What is gone is looked up in the old graph. */
  side: keyof Graphs;
  /** What changed, as people read it. */
  label: string;
  declared?: Declared;
  /** Why it cannot be followed exactly. Its picks count as widened. */
  cause?: string;
  /** Tests that it picks whatever they reach. */
  covers?(test: Test): boolean;
}

function declarationChanges(path: string, { before, after }: Graphs): Change[] {
  const earlier = new Map(declarationsOf(before.units.get(path)).map((declared) => [declared.node, declared]));
  const changes: Change[] = [];
  const add = (kind: Change["kind"], side: keyof Graphs, declared: Declared, cause = declared.widens) => {
    const label = after.table.labelOf(declared.node);
    changes.push({ kind, side, files: [path], nodes: [declared.node], when: NONE, label, declared, cause });
  };
  for (const declared of declarationsOf(after.units.get(path))) {
    const old = earlier.get(declared.node);
    earlier.delete(declared.node);
    if (!old) add(declared.bodyHash === NONE ? "declaration" : "added", "after", declared);
    else if (old.hash !== declared.hash) add("declaration", "after", declared, declared.widens ?? old.widens);
    else if (old.bodyHash !== declared.bodyHash) add("body", "after", declared);
  }
  for (const removed of earlier.values()) add("declaration", "before", removed);
  return changes;
}

type Edge = [from: number, to: number, when: number];

function edgesOf(unit: Unit | undefined): Map<string, Edge> {
  const edges = new Map<string, Edge>();
  for (let at = 0; unit && at < unit.edges.length; at += 3) {
    const edge: Edge = [unit.edges[at] ?? 0, unit.edges[at + 1] ?? 0, unit.edges[at + 2] ?? NONE];
    edges.set(edge.join(), edge);
  }
  return edges;
}

const sameNumbers = (a: Int32Array | Float64Array, b: Int32Array | Float64Array) =>
  a.length === b.length && a.every((value, index) => value === b[index]);

const sameUnit = (a: Unit | undefined, b: Unit | undefined) =>
  a === b ||
  (a && b && sameNumbers(a.nodes, b.nodes) && sameNumbers(a.hashes, b.hashes) && sameNumbers(a.edges, b.edges));

/**
 * The declarations that differ, and the references that now resolve elsewhere, also in files that were not edited.
 * What only `ignored` files explain is left out.
 */
export function codeChanges(graphs: Graphs, paths: readonly string[], ignored: (path: string) => boolean): Change[] {
  const { before, after } = graphs;
  const { table } = after;
  const edited = new Set(paths);
  const differing = [...after.units.keys(), ...paths.filter((path) => !after.units.has(path))].filter(
    (path) => !sameUnit(before.units.get(path), after.units.get(path)),
  );
  // The files that can have changed what another one refers to.
  const reshaped = paths.filter(
    (path) =>
      before.files.has(path) !== after.files.has(path) ||
      before.units.get(path)?.outlineHash !== after.units.get(path)?.outlineHash,
  );
  const suspects = (reshaped.length > 0 ? reshaped : paths).filter((path) => !ignored(path));
  const blame = (...candidates: string[]) => {
    const path = candidates.find((candidate) => edited.has(candidate));
    return path === undefined ? suspects : ignored(path) ? [] : [path];
  };

  const changes = differing.flatMap((path) =>
    declarationChanges(path, graphs).map((change) => ({ ...change, files: blame(path) })),
  );
  const changed = new Set(changes.flatMap((change) => (change.files.length > 0 ? change.nodes : [])));
  const seen = new Set<string>();
  for (const path of differing) {
    const edges = { before: edgesOf(before.units.get(path)), after: edgesOf(after.units.get(path)) };
    for (const side of ["after", "before"] as const) {
      for (const [key, [from, to, when]] of edges[side]) {
        if (edges[side === "after" ? "before" : "after"].has(key)) continue;
        // Whoever can take such an edge reaches a declaration that changed, and is picked for that.
        if (changed.has(from) || changed.has(when)) continue;
        const files = blame(path, table.fileOf(to));
        const identity = `${side} ${from} ${when} ${files[0]}`;
        if (seen.has(identity)) continue;
        seen.add(identity);
        const named = [from, to, when].find((node) => node !== NONE && table.fileOf(node) !== "");
        const label = named === undefined ? path : table.labelOf(named);
        changes.push({ kind: "reference", side, files, nodes: [from], when, label });
      }
    }
  }
  return changes.filter((change) => change.files.length > 0);
}
