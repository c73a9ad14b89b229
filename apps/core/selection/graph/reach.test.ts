import fc from "fast-check";
import { expect, test } from "vitest";
import { declarationNode, symbol, symbolsLike } from "../../languages/nodes.ts";
import { chainFinder } from "./chains.ts";
import { NONE, NodeTable } from "./node-table.ts";
import { reachOf } from "./reach.ts";

const NODES = 30;
const node = fc.nat(NODES - 1);
const edges = fc.array(fc.tuple(node, node, fc.oneof(fc.constant(NONE), node)), { maxLength: 90, size: "max" });
const roots = fc.array(node, { minLength: 1, maxLength: 100, size: "max" });

function graphOf(triples, table = new NodeTable()) {
  while (table.size < NODES) table.add(declarationNode("a.ts", String(table.size)));
  const unit = { edges: Int32Array.from(triples.flat()), nodes: Int32Array.from(Array(NODES).keys()), tests: [] };
  return { table, files: new Map(), memos: new Map(), units: new Map([["a.ts", unit]]) };
}

const testsAt = (nodes) => nodes.map((root, index) => ({ test: { name: `t${index}` }, nodes: [root] }));

/** The number of edges from the root to each node that it reaches, by the definition. */
function distances(triples, root) {
  const found = new Map([[root, 0]]);
  for (let moved = true; moved; ) {
    moved = false;
    for (const [from, to, when] of triples) {
      if (!found.has(from) || (when !== NONE && !found.has(when)) || found.get(to) <= found.get(from) + 1) continue;
      found.set(to, found.get(from) + 1);
      moved = true;
    }
  }
  return found;
}

test("the tests that meet a target are those that the definition gives, in batches of any size", () => {
  const property = fc.property(
    edges,
    roots,
    node,
    fc.oneof(fc.constant(NONE), node),
    fc.boolean(),
    (triples, starts, goal, when, small) => {
      const tests = testsAt(starts);
      const target = { nodes: [goal], when };
      const found = [...reachOf(graphOf(triples), tests, [target], small ? 1 : undefined)].flatMap((reach) =>
        reach.meeting(target).map((index) => reach.tests[index]),
      );
      const meets = (reached) => reached.has(goal) && (when === NONE || reached.has(when));
      expect(found).toEqual(tests.filter(({ nodes }) => meets(distances(triples, nodes[0]))));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a chain is a shortest one among the edges whose conditions the test meets", () => {
  const property = fc.property(edges, roots, node, (triples, starts, goal) => {
    for (const reach of reachOf(graphOf(triples), testsAt(starts), [{ nodes: [goal], when: NONE }])) {
      const find = chainFinder(reach, [goal]);
      for (const [index, { nodes }] of reach.tests.entries()) {
        const chain = find(index, (other) => other === goal);
        expect(chain?.steps).toBe(distances(triples, nodes[0]).get(goal));
        if (chain)
          expect([chain.nodes[0], chain.nodes.at(-1), chain.nodes.length]).toEqual([goal, nodes[0], chain.steps + 1]);
      }
    }
  });
  fc.assert(property, { seed: 2, numRuns: 200 });
});

test("a pattern leads to the symbols that it matches, whichever came first", () => {
  const table = new NodeTable();
  const keys = [
    symbol("py", "visit_If"),
    symbolsLike("py", "visit_", ""),
    symbol("py", "visit_For"),
    symbol("py", "leave"),
    symbol("go", "visit_If"),
  ];
  const [early, pattern, late, other, foreign] = keys.map((key) => table.add(key));
  const graph = graphOf([], table);
  const isReached = (goal) => [...reachOf(graph, testsAt([pattern]), [{ nodes: [goal], when: NONE }])].length > 0;
  expect([early, late, other, foreign].map(isReached)).toEqual([true, true, false, false]);
});

test("a chain of 200,000 declarations does not overflow the stack", () => {
  const table = new NodeTable();
  const triples = Array.from({ length: 200_000 }, (_, index) => [
    table.add(`${index}`),
    table.add(`${index + 1}`),
    NONE,
  ]);
  const target = { nodes: [200_000], when: NONE };
  expect([...reachOf(graphOf(triples, table), testsAt([0]), [target])].map((reach) => reach.meeting(target))).toEqual([
    [0],
  ]);
});
