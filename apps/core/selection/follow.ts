import { append, groupBy } from "../collections.ts";
import type { Test } from "../languages/test.ts";
import { nextTurn, turnIsOver } from "../pace.ts";
import { listed } from "../text.ts";
import type { Change } from "./changes.ts";
import { CONFIDENCE, confidenceAfter } from "./confidence.ts";
import type { Evidence, Ground } from "./evidence.ts";
import { type Chain, chainFinder, walkBack } from "./graph/chains.ts";
import type { Graph, RootedTest } from "./graph/graph.ts";
import { type Reach, reachOf } from "./graph/reach.ts";

export interface Following {
  evidence: Evidence;
  /** Gains each change that picks a test. */
  met: Set<Change>;
  /** Whether a test that meets the change is picked for it. */
  counts(change: Change, test: Test): boolean;
  /** Without it, picks get no chain and only a rough confidence, which saves a search for each. */
  explain: boolean;
}

/** A chain in a reason shows this many declarations; `Pick.chain` has them all. */
const LONGEST_SHOWN = 5;
/** How many of the nearest tests are tried for a changed file's confidence. */
const MOST_TRIES = 8;

export const widenedGround = ({ files, cause }: Change): Ground => ({
  confidence: CONFIDENCE.widened,
  reason: `${listed(files, 1)} changed, and ${cause}`,
});

function isOwnCode({ declared, files }: Change, { test, nodes }: RootedTest): boolean {
  if (files[0] !== test.file) return false;
  if (test.name === test.file) return true;
  return declared !== undefined && (nodes.includes(declared.node) || test.name.endsWith(declared.name));
}

function chainGround({ table }: Graph, { test }: RootedTest, change: Change, { nodes, steps }: Chain): Ground {
  const between = nodes.slice(1).map((node) => table.labelOf(node));
  const shown =
    between.length > LONGEST_SHOWN ? [...between.slice(0, LONGEST_SHOWN - 2), "…", ...between.slice(-1)] : between;
  const verb =
    change.side === "before" && change.declared ? "was removed" : change.kind === "added" ? "is new" : "changed";
  return {
    confidence: confidenceAfter(steps),
    reason: [`${change.label} ${verb}`, ...shown, steps === 0 ? "the test refers to it" : "the test"].join(" → "),
    chain: [change.label, ...between, test.name],
  };
}

const byNode = (changes: Change[]) => groupBy(changes, (change) => change.nodes[0]);

/** Finds each test's shortest chain to a change, and each changed file's shortest chain to a test. */
async function explain(reach: Reach, exact: Change[], picked: Set<number>, { evidence, counts }: Following) {
  const { graph, tests } = reach;
  const findChain = chainFinder(
    reach,
    exact.flatMap((change) => change.nodes),
  );
  const nearest = (index: number, changes: ReturnType<typeof byNode>) => {
    const rooted = tests[index];
    if (!rooted) return undefined;
    const changeAt = (node: number | undefined) =>
      changes.get(node)?.find((change) => reach.reaches(index, change.when) && counts(change, rooted.test));
    const chain = findChain(index, (node) => changeAt(node) !== undefined);
    const change = changeAt(chain?.nodes[0]);
    return chain && change && { rooted, change, chain };
  };
  const all = byNode(exact);
  const testsAt = new Map<number, number[]>();
  for (const index of picked) {
    const found = nearest(index, all);
    if (!found) continue;
    const { rooted, change, chain } = found;
    evidence.add(rooted.test, change.files, chainGround(graph, rooted, change, chain));
    for (const node of rooted.nodes) append(testsAt, node, index);
    if (turnIsOver()) await nextTurn();
  }
  // A file's best test may have a shorter chain to another file.
  const byFiles = groupBy(exact, ({ files }) => (files.length === 1 ? files[0] : files));
  for (const changes of byFiles.size > 1 ? byFiles.values() : []) {
    const files = changes[0]?.files ?? [];
    const own = byNode(changes);
    let tries = 0;
    walkBack(
      graph,
      changes.flatMap((change) => change.nodes),
      (node, steps) => {
        for (const index of testsAt.get(node) ?? []) {
          if (!changes.some((change) => change.nodes.some((target) => reach.reaches(index, target)))) continue;
          const found = nearest(index, own);
          for (const file of files) if (found) evidence.raise(file, confidenceAfter(found.chain.steps));
          tries++;
        }
        return tries >= MOST_TRIES || files.every((file) => evidence.confidenceOf(file) >= confidenceAfter(steps));
      },
    );
    if (turnIsOver()) await nextTurn();
  }
}

/** Picks the tests that meet the changes in one graph. */
export async function follow(graph: Graph, tests: readonly RootedTest[], changes: Change[], following: Following) {
  const { evidence, met, counts } = following;
  for (const reach of reachOf(graph, tests, changes)) {
    const exact: Change[] = [];
    const unexplained = new Set<number>();
    for (const change of changes) {
      const ground = change.cause
        ? widenedGround(change)
        : { confidence: CONFIDENCE.farthest - 1, reason: `it reaches ${change.label}` };
      let picks = false;
      for (const index of reach.meeting(change)) {
        const rooted = reach.tests[index];
        if (!rooted) continue;
        if (!counts(change, rooted.test)) continue;
        met.add(change);
        const isOwn = isOwnCode(change, rooted);
        evidence.add(
          rooted.test,
          change.files,
          isOwn ? { confidence: CONFIDENCE.certain, reason: "the test changed" } : ground,
        );
        if (isOwn || change.cause) continue;
        picks = true;
        unexplained.add(index);
      }
      if (picks) exact.push(change);
      if (turnIsOver()) await nextTurn();
    }
    if (following.explain && exact.length > 0) await explain(reach, exact, unexplained, following);
  }
}
