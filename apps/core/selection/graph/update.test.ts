import fc from "fast-check";
import { expect, test } from "vitest";
import { edits, generatedFiles } from "../../../../test/support/generated-project.ts";
import { temporaryFolder } from "../../../../test/support/repository.ts";
import { DEFAULT_LIMITS } from "../../config/limits.ts";
import { hashText } from "../../languages/hash.ts";
import { FactCache } from "../facts/fact-cache.ts";
import { emptyGraph, updateGraph } from "./update.ts";

const facts = new FactCache(temporaryFolder());
const update = (graph, texts) =>
  updateGraph(
    graph,
    {
      files: new Map(
        Object.keys(texts).flatMap((path) => (texts[path] === null ? [] : [[path, String(hashText(texts[path]))]])),
      ),
      read: async (paths) => paths.map((path) => Buffer.from(texts[path])),
    },
    facts,
    { limits: DEFAULT_LIMITS, oneShot: true },
  );

const contentOf = ({ table, units }) =>
  Object.fromEntries(
    [...units].map(([path, { nodes, edges, hashes, tests }]) => [
      path,
      JSON.stringify([[...nodes, ...edges].map((node) => table.key(node)), [...hashes], tests.map(({ test }) => test)]),
    ]),
  );

test("a graph that is updated edit by edit equals one that is linked from nothing", async () => {
  let choices = {};
  let graph = await update(emptyGraph(), generatedFiles(choices));
  for (const edit of fc.sample(edits, { seed: 6, numRuns: 150 })) {
    choices = { ...choices, ...edit };
    graph = await update(graph, generatedFiles(choices));
    expect(contentOf(graph)).toEqual(contentOf(await update(emptyGraph(), generatedFiles(choices))));
  }
});

test("an edit of a function's body links only its own file again", async () => {
  const before = await update(emptyGraph(), generatedFiles({}));
  const after = await update(before, generatedFiles({ low2: 7 }));
  expect([...after.units].filter(([path, unit]) => before.units.get(path) !== unit).map(([path]) => path)).toEqual([
    "src/m2.js",
  ]);
});
