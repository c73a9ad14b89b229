import { lazy } from "../../collections.ts";
import { MARK, type Node, PATTERN, SYMBOL } from "../../languages/nodes.ts";

/** In an edge that has no condition, and as the body hash of what is no function. */
export const NONE = -1;

interface Pattern {
  node: number;
  /** Of the keys of the symbols that it matches. */
  start: string;
  end: string;
}

export interface NodeData {
  keys: Node[];
  patterns: Pattern[];
  /** Edges from each pattern to the symbols that it matches, as in `Unit.edges`. */
  matches: number[];
}

/** Numbers the nodes. It only grows, so that all graphs of a repository can share it and be compared. */
export class NodeTable {
  private readonly ids = lazy(() => {
    const ids = new Map<Node, number>();
    for (const key of this.data.keys) ids.set(key, ids.size);
    return ids;
  });

  constructor(readonly data: NodeData = { keys: [], patterns: [], matches: [] }) {}

  get size(): number {
    return this.data.keys.length;
  }

  find(key: Node): number | undefined {
    return this.ids().get(key);
  }

  add(key: Node): number {
    const ids = this.ids();
    const known = ids.get(key);
    if (known !== undefined) return known;
    const node = this.data.keys.push(key) - 1;
    ids.set(key, node);
    if (key.startsWith(SYMBOL)) for (const pattern of this.data.patterns) this.match(pattern, node);
    if (key.startsWith(PATTERN)) {
      const last = key.lastIndexOf(MARK);
      const pattern = { node, start: SYMBOL + key.slice(PATTERN.length, last), end: key.slice(last + 1) };
      this.data.patterns.push(pattern);
      for (let other = 0; other < node; other++) this.match(pattern, other);
    }
    return node;
  }

  private match(pattern: Pattern, node: number): void {
    const key = this.key(node);
    if (key.startsWith(pattern.start) && key.endsWith(pattern.end)) this.data.matches.push(pattern.node, node, NONE);
  }

  key(node: number): Node {
    return this.data.keys[node] ?? "";
  }

  /** The file that declares the node, or "" if it is no declaration. */
  fileOf(node: number): string {
    const key = this.key(node);
    return key.slice(0, Math.max(key.indexOf(MARK), 0));
  }

  /** A declaration as people read it: `Router.add (src/router.ts)`, or the path alone for load-time code. */
  labelOf(node: number): string {
    const file = this.fileOf(node);
    const name = this.key(node).slice(file.length + 1);
    return name === "" ? file : `${name} (${file})`;
  }
}
