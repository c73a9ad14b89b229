import { firstEdge, incoming } from "./adjacency.ts";
import type { Graph, RootedTest } from "./graph.ts";
import { NONE } from "./node-table.ts";

/** A test meets it by reaching any of the nodes, and `when` too unless that is `NONE`. */
export interface Target {
  nodes: readonly number[];
  when: number;
}

/** Bounds the bit sets of one batch of tests at 128 MB. */
const MOST_WORDS = 2 ** 25;

/** The part of a graph that can lead to the targets. Nothing else needs to be looked at. */
interface Cone {
  /** A node comes after those that lead to it, as far as cycles allow. */
  nodes: number[];
  /** Each node's place in `nodes`, or less than 0. */
  places: Int32Array;
}

const UNSEEN = -1;
const OPEN = -2;

function coneOf(graph: Graph, targets: readonly Target[]): Cone {
  const edges = incoming(graph);
  const places = new Int32Array(graph.table.size).fill(UNSEEN);
  const nodes: number[] = [];
  // A node is on the stack as itself until it is opened, then inverted until all that leads to it is placed.
  const stack = targets.flatMap((target) => (target.when === NONE ? target.nodes : [...target.nodes, target.when]));
  for (let node = stack.pop(); node !== undefined; node = stack.pop()) {
    if (node < 0) places[~node] = nodes.push(~node) - 1;
    else if (places[node] === UNSEEN) {
      places[node] = OPEN;
      stack.push(~node);
      for (let edge = firstEdge(edges, node), end = firstEdge(edges, node + 1); edge < end; edge++) {
        const from = edges.other[edge] ?? 0;
        const when = edges.when[edge] ?? NONE;
        if (places[from] === UNSEEN) stack.push(from);
        if (when !== NONE && places[when] === UNSEEN) stack.push(when);
      }
    }
  }
  return { nodes, places };
}

/** Which of some tests reach each node of a cone: one bit set per node, for all of the tests at once. */
export class Reach {
  private readonly words: number;
  private readonly bits: Int32Array;

  constructor(
    readonly graph: Graph,
    private readonly cone: Cone,
    readonly tests: readonly RootedTest[],
  ) {
    this.words = Math.ceil(tests.length / 32);
    this.bits = new Int32Array(cone.nodes.length * this.words);
    this.spread();
  }

  /** Sweeps the cone until nothing moves. An edge is looked at again only when one of its sources has grown. */
  private spread(): void {
    const { bits, words } = this;
    const { nodes, places } = this.cone;
    const edges = incoming(this.graph);
    // Most nodes are reached by a few neighbouring tests, so each keeps the span of its words that are in use.
    const low = new Int32Array(nodes.length).fill(words);
    const high = new Int32Array(nodes.length);
    const grownAt = new Int32Array(nodes.length);
    const pulledAt = new Int32Array(nodes.length);
    let clock = 1;
    const grow = (place: number, word: number, gained: number) => {
      bits[place * words + word] = (bits[place * words + word] ?? 0) | gained;
      if (word < (low[place] ?? 0)) low[place] = word;
      if (word >= (high[place] ?? 0)) high[place] = word + 1;
      grownAt[place] = clock;
    };
    this.tests.forEach((test, index) => {
      for (const node of test.nodes) {
        const place = places[node] ?? UNSEEN;
        if (place >= 0) grow(place, index >> 5, 1 << index);
      }
    });
    const pull = (place: number) => {
      const node = nodes[place] ?? 0;
      const since = pulledAt[place] ?? 0;
      pulledAt[place] = ++clock;
      for (let edge = firstEdge(edges, node), end = firstEdge(edges, node + 1); edge < end; edge++) {
        const from = places[edges.other[edge] ?? 0] ?? 0;
        const condition = edges.when[edge] ?? NONE;
        const when = condition === NONE ? from : (places[condition] ?? 0);
        if ((grownAt[from] ?? 0) <= since && (grownAt[when] ?? 0) <= since) continue;
        const last = Math.min(high[from] ?? 0, high[when] ?? 0);
        for (let word = Math.max(low[from] ?? 0, low[when] ?? 0); word < last; word++) {
          const arriving = (bits[from * words + word] ?? 0) & (bits[when * words + word] ?? 0);
          const gained = arriving & ~(bits[place * words + word] ?? 0);
          if (gained !== 0) grow(place, word, gained);
        }
      }
      return grownAt[place] === clock;
    };
    for (let moved = true; moved; ) {
      moved = false;
      for (let place = 0; place < nodes.length; place++) if (pull(place)) moved = true;
    }
  }

  private word(node: number, word: number): number {
    const place = this.cone.places[node] ?? UNSEEN;
    return place < 0 ? 0 : (this.bits[place * this.words + word] ?? 0);
  }

  /** Whether the test at this index reaches the node. Every test meets the condition `NONE`. */
  reaches(test: number, node: number): boolean {
    return node === NONE || (this.word(node, test >> 5) & (1 << test)) !== 0;
  }

  /** The indexes of the tests that meet the target. */
  meeting({ nodes, when }: Target): number[] {
    const tests: number[] = [];
    for (let word = 0; word < this.words; word++) {
      let bits = 0;
      for (const node of nodes) bits |= this.word(node, word);
      if (when !== NONE) bits &= this.word(when, word);
      for (; bits !== 0; bits &= bits - 1) tests.push(32 * word + 31 - Math.clz32(bits & -bits));
    }
    return tests;
  }
}

/** The reach of those tests that may meet a target, in as many batches as memory asks for. */
export function* reachOf(
  graph: Graph,
  tests: readonly RootedTest[],
  targets: readonly Target[],
  mostWords = MOST_WORDS,
): Generator<Reach> {
  if (targets.every((target) => target.nodes.length === 0)) return;
  const cone = coneOf(graph, targets);
  const candidates = tests.filter((test) => test.nodes.some((node) => (cone.places[node] ?? UNSEEN) >= 0));
  const batch = 32 * Math.max(1, Math.floor(mostWords / cone.nodes.length));
  for (let start = 0; start < candidates.length; start += batch) {
    yield new Reach(graph, cone, candidates.slice(start, start + batch));
  }
}
