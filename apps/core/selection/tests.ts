import { fileNode } from "../languages/nodes.ts";
import type { Test } from "../languages/test.ts";
import type { Graphs } from "./changes.ts";
import { type Graph, type RootedTest, testsOf } from "./graph/graph.ts";
import { plainTest } from "./graph/unit.ts";
import type { Rules } from "./rules/rules.ts";

/** The tests that the languages found, as `testPatterns` adds to and takes from them. */
export function testsIn(graph: Graph, { isTest, isNoTest }: Rules): RootedTest[] {
  const found = isNoTest ? testsOf(graph).filter(({ test }) => !isNoTest(test.file)) : testsOf(graph);
  if (!isTest) return found;
  const others = [...graph.files.keys()].filter((path) => !graph.units.get(path)?.tests.length && isTest(path));
  const rootsOf = (path: string) => {
    const declared = graph.units.get(path)?.nodes;
    return declared?.length ? [...declared] : [graph.table.add(fileNode(path))];
  };
  return [...found, ...others.map((path) => plainTest(path, rootsOf(path)))];
}

/** Equal names turn up in several modules of one build. */
const identityOf = ({ file, name }: Test) => `${file}\0${name}`;

/** The tests of both graphs, and the new ones. Those of the old graph are the ones that still exist, each as its new self. */
export function pairTests(graphs: Graphs, rules: Rules) {
  const after = testsIn(graphs.after, rules);
  const isShared = ({ file }: Test) => !rules.isTest && graphs.before.units.get(file) === graphs.after.units.get(file);
  const unpaired = new Map(after.flatMap(({ test }) => (isShared(test) ? [] : [[identityOf(test), test]])));
  const before = testsIn(graphs.before, rules).flatMap((rooted): RootedTest | [] => {
    if (isShared(rooted.test)) return rooted;
    const test = unpaired.get(identityOf(rooted.test));
    unpaired.delete(identityOf(rooted.test));
    return test ? { test, nodes: rooted.nodes } : [];
  });
  return { before, after, added: [...unpaired.values()] };
}
