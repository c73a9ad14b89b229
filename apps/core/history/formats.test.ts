import { text } from "node:stream/consumers";
import fc from "fast-check";
import { expect, test } from "vitest";
import { linesIn, rangesOf } from "./coverage.ts";
import { sectionsOf } from "./sections.ts";
import { testsOfShard } from "./shards.ts";
import { parseStatus } from "./work-state.ts";

const holds = (...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 1 });

test("line numbers survive being stored as ranges", async () => {
  expect(rangesOf([1, 2, 3, 7, 9, 10])).toBe("1-3,7,9-10");
  await holds(fc.uniqueArray(fc.nat(30)), async (lines) => {
    lines.sort((a, b) => a - b);
    expect(linesIn(rangesOf(lines))).toEqual(lines);
  });
});

test("an upload's sections come out whole, however it is cut into pieces", async () => {
  const sections = fc.array(fc.tuple(fc.stringMatching(/^[#a-zé]*$/), fc.stringMatching(/^[a-zé\n]*$/)));
  await holds(sections, fc.integer({ min: 1, max: 9 }), async (sent, size) => {
    const bytes = Buffer.from(sent.map(([label, body]) => `\0${label}\n${body}`).join(""));
    async function* pieces() {
      for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
    }
    const received = [];
    for await (const { label, bytes } of sectionsOf(pieces())) received.push([label, await text(bytes)]);
    expect(received).toEqual(sent);
  });
});

test("each test is in one shard, whatever else is selected", async () => {
  const all = [..."abcdefg"].flatMap((file) => [1, 2].map((name) => ({ file, name })));
  await holds(fc.shuffledSubarray(all), fc.integer({ min: 1, max: 9 }), async (selected, count) => {
    const shards = (tests) =>
      Array.from({ length: count }, (_, n) => testsOfShard(tests, all, { index: n + 1, count }));
    expect(shards(selected).flat()).toHaveLength(selected.length);
    expect(shards(selected)).toEqual(shards(all).map((own) => selected.filter((test) => own.includes(test))));
  });
});

test("only changed files and new code make a checkout dirty", () => {
  const commit = "a".repeat(40);
  const state = (...lines) => parseStatus([`# branch.oid ${commit}`, ...lines].join("\n"), new Set(["my report.xml"]));
  const modified = (path) => `1 .M N... 100644 100644 100644 ${commit} ${commit} ${path}`;
  const leftovers = ["? junit.xml", "? coverage/lcov-report/sorter.js", "? run.log", modified("my report.xml")];
  expect(state("# branch.head (detached)", ...leftovers)).toEqual({ commit, dirty: false, untracked: [] });
  expect(state("# branch.head topic", modified("data.json"))).toMatchObject({ branch: "topic", dirty: true });
  expect(state('? "a\\"b.py"')).toMatchObject({ dirty: true, untracked: ['a"b.py'] });
  expect(() => parseStatus("# branch.oid (initial)")).toThrow("Commit first");
});
