import { append, perObject, valueFor } from "../../collections.ts";
import { hashText } from "../../languages/hash.ts";
import { ANYTHING, FILE, FOLDER, MARK, PATTERN } from "../../languages/nodes.ts";
import { foldersAbove } from "../../paths.ts";
import { isData, isNamedByCode, isUnanalysed } from "../file-changes.ts";
import { isDocumentation, packageOf } from "../file-kinds.ts";
import { firstEdge, outgoing } from "../graph/adjacency.ts";
import { declarationsOf, type Graph, type RootedTest } from "../graph/graph.ts";
import { listingOf } from "../graph/listing.ts";
import { NONE } from "../graph/node-table.ts";

// Hashes here are sums of 32-bit terms, so that they do not depend on order or on how nodes are numbered.

function mix(a: number, b: number): number {
  const mixed = Math.imul(Math.imul(a, 0x9e3779b1) ^ b, 0x85ebca6b);
  return (mixed ^ (mixed >>> 15)) >>> 0;
}

const sumOf = <Item>(items: Iterable<Item>, term: (item: Item) => number) => {
  let sum = 0;
  for (const item of items) sum += term(item);
  return sum;
};

/** Hashes what a test depends on in one graph. */
class Fingerprinter {
  /** By node: its hash and its body's, or `NONE`. */
  private readonly hashes: Float64Array;
  private readonly keyHashes: Int32Array;
  private readonly folderHashes = new Map<string, number>();
  /** By folder: its manifests and configs, and the files in it whose use is unknown. */
  private readonly surroundings = new Map<string, number>();

  constructor(private readonly graph: Graph) {
    const { table, units, files } = graph;
    this.hashes = new Float64Array(2 * table.size).fill(NONE);
    this.keyHashes = new Int32Array(table.size);
    const surround = (folder: string, term: number) =>
      this.surroundings.set(folder, (this.surroundings.get(folder) ?? 0) + term);
    for (const unit of units.values()) {
      unit.nodes.forEach((node, index) => {
        this.hashes[2 * node] = unit.hashes[2 * index] ?? 0;
        this.hashes[2 * node + 1] = unit.hashes[2 * index + 1] ?? NONE;
      });
      for (const { node, hash, governs } of unit.governs ? declarationsOf(unit) : []) {
        if (governs !== undefined) surround(governs, mix(this.keyHash(node), hash));
      }
    }
    for (const [path, id] of files) {
      if (!isUnanalysed(graph, path) || isDocumentation(path) || isNamedByCode(graph, path)) continue;
      surround(packageOf(files, path), mix(0, hashText(path + id)));
    }
  }

  isDeclared(node: number): boolean {
    return (this.hashes[2 * node] ?? NONE) !== NONE;
  }

  isFunction(node: number): boolean {
    return (this.hashes[2 * node + 1] ?? NONE) !== NONE;
  }

  private keyHash(node: number): number {
    if (node === NONE) return 0;
    this.keyHashes[node] ||= hashText(this.graph.table.key(node));
    return this.keyHashes[node] ?? 0;
  }

  /** Of what a file or folder node stands for. */
  private contentHash(key: string): number {
    const { files } = this.graph;
    if (key.startsWith(FILE)) return hashText(files.get(key.slice(FILE.length)) ?? "");
    if (!key.startsWith(FOLDER) && !key.startsWith(ANYTHING)) return 0;
    return valueFor(this.folderHashes, key, () => {
      const paths = listingOf(files).filesUnder(key.slice(FOLDER.length));
      const acting = key.startsWith(FOLDER) ? paths : paths.filter((path) => !isDocumentation(path));
      return sumOf(acting, (path) => mix(0, hashText(isData(path) ? path + files.get(path) : path)));
    });
  }

  /** What the roots reach without passing through a function that `enters` refuses, and a hash of the edges taken. */
  walk(roots: Iterable<number>, enters: (node: number) => boolean) {
    const { table, units, files } = this.graph;
    const edges = outgoing(this.graph);
    const nodes = new Set(roots);
    const done = new Set([NONE]);
    /** Edges whose condition is not met yet, by that condition: pairs of from and to. */
    const waiting = new Map<number, [number, number][]>();
    let edgeHash = 0;
    const take = (from: number, to: number, when: number) => {
      edgeHash += mix(mix(this.keyHash(from), this.keyHash(to)), this.keyHash(when));
      nodes.add(to);
    };
    for (const node of nodes) {
      done.add(node);
      for (const [from, to] of waiting.get(node) ?? []) take(from, to, node);
      if (this.isFunction(node) && !enters(node)) continue;
      const key = table.key(node);
      for (const path of key.startsWith(ANYTHING) ? listingOf(files).filesUnder(key.slice(ANYTHING.length)) : []) {
        for (const declared of units.get(path)?.nodes ?? []) nodes.add(declared);
      }
      // A pattern also matches symbols that only other snapshots have, so its edges are not hashed.
      const isPattern = key.startsWith(PATTERN);
      for (let edge = firstEdge(edges, node), end = firstEdge(edges, node + 1); edge < end; edge++) {
        const to = edges.other[edge] ?? 0;
        const when = edges.when[edge] ?? NONE;
        if (isPattern) nodes.add(to);
        else if (done.has(when)) take(node, to, when);
        else append(waiting, when, [node, to]);
      }
    }
    return { nodes, edgeHash };
  }

  /** Of declarations, less the bodies of functions. One that is gone is `NONE`. */
  outlineHash(nodes: Iterable<number>): number {
    return sumOf(nodes, (node) => mix(this.keyHash(node), this.hashes[2 * node] ?? NONE));
  }

  /**
   * Of all that a run of one test file can depend on, if it enters only the `entered` functions: their bodies, what
   * those and load-time code refer to, how each reference resolves, and the settings around that code. While this
   * stays the same, the run does.
   */
  fingerprint(tests: readonly RootedTest[], entered: ReadonlySet<number>): number {
    const { table } = this.graph;
    const roots = [...tests.flatMap((test) => test.nodes), ...entered];
    const { nodes, edgeHash } = this.walk(roots, (node) => entered.has(node));
    const paths = new Set(tests.map(({ test }) => test.file));
    const content = sumOf(nodes, (node) => {
      const key = table.key(node);
      if (key.startsWith(MARK)) return mix(0, this.contentHash(key));
      paths.add(table.fileOf(node));
      return entered.has(node) ? mix(this.keyHash(node), this.hashes[2 * node + 1] ?? NONE) : 0;
    });
    const folders = new Set([...paths].flatMap(foldersAbove));
    return (
      edgeHash +
      content +
      this.outlineHash([...nodes].filter((node) => this.isDeclared(node))) +
      sumOf(folders, (folder) => this.surroundings.get(folder) ?? 0) +
      mix(0, hashText(JSON.stringify(tests[0]?.test.harness ?? "")))
    );
  }
}

export const fingerprinterOf = perObject((graph: Graph) => new Fingerprinter(graph));
