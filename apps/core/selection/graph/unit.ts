import { valueFor } from "../../collections.ts";
import { Hasher, hashText } from "../../languages/hash.ts";
import type { Declaration, Link } from "../../languages/language.ts";
import { anythingIn, declarationNode, fileNode } from "../../languages/nodes.ts";
import type { Harness } from "../../languages/test.ts";
import { isSource, type Reading, type StoredFacts } from "../facts/extract.ts";
import type { Details, RootedTest, Unit } from "./graph.ts";
import { NONE, type NodeTable } from "./node-table.ts";
import type { Questioner } from "./questions.ts";

export interface UnitSource {
  path: string;
  contentId: string;
  reading: Reading;
  facts: StoredFacts;
}

export interface Linking {
  table: NodeTable;
  questioner: Questioner;
  /** Equal harnesses are one object, which keeps a stored graph small. */
  harnesses: Map<string, Harness>;
}

const UNREAD = "it is too large or too deeply nested to parse";

/** Two declarations of one name, such as overloads, change as one. */
function merge(first: Declaration, second: Declaration): Declaration {
  const hasher = new Hasher();
  for (const { hash, bodyHash = 0 } of [first, second]) hasher.hash(hash).hash(bodyHash);
  return { ...second, ...first, hash: hasher.value, bodyHash: undefined };
}

/** Links one file and packs the outcome. */
export function linkUnit(source: UnitSource, link: Link<unknown, unknown>, linking: Linking): Unit {
  const { path, contentId, reading, facts } = source;
  const { table, questioner, harnesses } = linking;
  const declared = new Map<number, Declaration>();
  const edges: number[] = [];
  const tests = new Map<string, RootedTest>();
  const { questions } = questioner.record(() =>
    link({
      path,
      dialect: reading.dialect,
      outline: JSON.parse(facts.outline),
      body: JSON.parse(facts.body),
      unread: facts.unread,
      declare(declaration) {
        const key = declarationNode(path, declaration.name);
        const node = table.add(key);
        const earlier = declared.get(node);
        declared.set(node, earlier ? merge(earlier, declaration) : declaration);
        return key;
      },
      edge(from, to, when) {
        if (from !== to) edges.push(table.add(from), table.add(to), when === undefined ? NONE : table.add(when));
      },
      test(test, node) {
        const harness = valueFor(harnesses, JSON.stringify(test.harness), () => test.harness);
        valueFor(tests, test.name, (): RootedTest => ({ test: { ...test, harness }, nodes: [] })).nodes.push(
          table.add(node),
        );
      },
    }),
  );
  if (facts.unread) {
    for (const [node, declaration] of declared) {
      declared.set(node, { ...declaration, hash: hashText(contentId), bodyHash: undefined, widens: UNREAD });
      if (isSource(reading)) edges.push(node, table.add(anythingIn("")), NONE);
    }
  }
  const declarations = [...declared.values()];
  const details = declarations.map(({ name, kind, lines, widens, governs }): Details => {
    return { name, kind, lines, widens, governs };
  });
  const hashes = new Float64Array(2 * declarations.length);
  declarations.forEach(({ hash, bodyHash = NONE }, index) => {
    hashes[2 * index] = hash;
    hashes[2 * index + 1] = bodyHash;
  });
  return {
    nodes: new Int32Array(declared.keys()),
    hashes,
    details: Buffer.from(JSON.stringify(details)),
    governs: declarations.some(({ governs }) => governs !== undefined),
    edges: new Int32Array(edges),
    tests: [...tests.values()],
    questions,
    outlineHash: hashText(facts.outline),
    provides: facts.provides,
  };
}

/** A test file that TIA knows only by its name. */
export const plainTest = (path: string, nodes: number[]): RootedTest => ({
  test: { name: path, file: path, harness: { runner: "unknown", root: "" } },
  nodes,
});

/** The unit of a test file in a language that has no analyser. */
export function foreignTestUnit(path: string, table: NodeTable): Unit {
  const empty = new Int32Array();
  return {
    nodes: empty,
    hashes: new Float64Array(),
    details: Buffer.from("[]"),
    governs: false,
    edges: empty,
    tests: [plainTest(path, [table.add(fileNode(path))])],
    questions: empty,
    outlineHash: 0,
    provides: [],
  };
}
