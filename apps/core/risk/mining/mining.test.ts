import { rmSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { recordRun } from "../../../../test/support/recorded-runs.ts";
import { createRepository } from "../../../../test/support/repository.ts";
import { localTools } from "../../../../test/support/server.ts";
import { FEATURES } from "../features.ts";
import { firstParentLine, minedCommits, openMine } from "./commits.ts";
import { isFix } from "./fix-message.ts";
import { LineWriters } from "./line-writers.ts";
import { mineSamples } from "./samples.ts";

const { context } = await localTools();
const store = await context.store();
const mineOf = ({ path }) => openMine(context, path, { directory: path });
const lines = (...items) => items.map((item) => `${item}\n`).join("");
const named = ({ features }) => Object.fromEntries(FEATURES.map(({ name }, index) => [name, features[index]]));
const samplesOf = async (repository, most = 100) => (await mineSamples(mineOf(repository), "HEAD", most)).samples;

test.each([
  ["fix(router): handle an empty path", true],
  ['Revert "Cache the parser"', true],
  ["Merge pull request #4 from a/fix-login\n\nKeep the session", true],
  ["Merge branch 'main' into fix-login", false],
  ["Merge pull request #5 from a/b\n\nFix the crash on start", true],
  ["Add a prefix option\n\nFixes #12", false],
  ["docs: fix the example", false],
  ["Fix a typo", false],
])("%j is a fix: %s", (message, expected) => expect(isFix(message)).toBe(expected));

test("a fix marks the change that wrote its lines, through a move, new spacing and other edits", async () => {
  const body = Array.from({ length: 20 }, (_, index) => `old line ${index}`);
  const repository = createRepository({ "a.js": lines(...body) });
  repository.commit({ "a.js": lines(...body, "faulty"), "b.js": lines(1, 2), "README.md": "Hello" }, "Add a feature");
  repository.commit({ "a.js": lines("sound", ...body, "  faulty") }, "Add another");
  repository.commit({ "a.js": null, 'src/ä "\t".js': lines("sound", ...body, "  faulty") }, "Move it");
  repository.commit({ "b.js": lines(1, 3) }, "Count differently");
  repository.commit(
    { 'src/ä "\t".js': lines("sound", ...body, "repaired"), "b.js": lines(1, 3, 4) },
    "Fix the feature",
  );
  const samples = await samplesOf(repository);

  expect(samples.map(({ position, wentWrong }) => `${position} ${wentWrong}`)).toEqual([
    "0 true",
    "0 false",
    "1 false",
    "2 false",
    "3 false",
    "4 false",
    "4 false",
  ]);
  expect(samples[0].knownAt).toBe(4);
  expect(named(samples[6])).toMatchObject({ added: 1, deleted: 1, size: 0.245, changes: 3, fixes: 0, authors: 1 });
  expect(named(samples[6])).toMatchObject({ authorCommits: 4, files: 2, folders: 2, allAdded: 2, code: 1, test: 0 });
});

test("a fix marks the change that created the file, unless it only adds lines", async () => {
  const repository = createRepository({ "start.js": "" });
  repository.commit({ "a.js": lines(1, 2), "b.js": lines(3, 4) });
  repository.commit({ "a.js": lines(1), "b.js": lines(3, 5, 4) }, "Fix both");

  expect((await samplesOf(repository)).map(({ wentWrong }) => wentWrong)).toEqual([true, false, false, false]);
});

test.each([
  ["a file", "HEAD~3:a.js", [1, 2, 5, 6], 2],
  ["a commit", "HEAD~4", [4, 5, 6], 1],
])("a history that lacks %s gives the commits that can be read", async (_, lost, readable, unreadable) => {
  const repository = createRepository({ "a.js": lines(0) });
  const shas = [1, 2, 3, 4, 5, 6].map((number) => repository.commit({ "a.js": lines(number) }));
  const id = repository.git("rev-parse", lost);
  rmSync(join(repository.path, ".git/objects", id.slice(0, 2), id.slice(2)));
  const mine = mineOf(repository);

  const commits = await minedCommits(mine, await firstParentLine(mine, "HEAD", 100));
  expect([commits.map(({ sha }) => shas.indexOf(sha) + 1), mine.unreadable.size]).toEqual([readable, unreadable]);
});

test("later commits change no earlier sample's features, and git reads each commit once", async () => {
  const repository = createRepository({ "a.js": lines(0) });
  for (const number of [1, 2, 3]) repository.commit({ "a.js": lines(number) }, "Fix it");
  const before = await samplesOf(repository);
  const progress = vi.spyOn(context, "progress");
  await minedCommits(mineOf(repository), await firstParentLine(mineOf(repository), "HEAD", 3));
  expect(progress).not.toHaveBeenCalled();

  repository.commit({ "a.js": lines(4) }, "Fix it");
  expect((await samplesOf(repository)).slice(0, 3).map(named)).toEqual(before.map(named));
  expect(await samplesOf(repository, 2)).toHaveLength(2);
  expect(await store.db.minedCommit.count({ where: { repositoryId: repository.path } })).toBe(2);
});

test("a merge is one change by the branch's author, and a bulk commit gives no sample", async () => {
  const repository = createRepository({ "a.js": lines(0) });
  repository.git("checkout", "-qb", "topic");
  repository.commit({ "a.js": lines(0, 1) });
  repository.write({ "a.js": lines(0, 1, 2) });
  repository.git("commit", "-qam", "More", "--author", "Guest <guest@example.com>");
  repository.git("checkout", "-q", "main");
  repository.git("merge", "--no-ff", "-qm", "Merge branch 'topic'", "topic");
  repository.commit(
    Object.fromEntries(Array.from({ length: 101 }, (_, index) => [`vendor/${index}.js`, lines(index)])),
  );
  repository.commit({ "a.js": lines(0, 1, 2, 3) });

  expect((await samplesOf(repository)).map(named)).toMatchObject([{ added: 2 }, { changes: 1, authorChanges: 0 }]);
});

test("a new failure marks the changed files that its test reaches, on any branch; flaky and old ones do not", async () => {
  const source = (value) => `export const value = () => ${value};\n`;
  const testOf = (name) =>
    `import { test } from "node:test";\nimport { value } from "./${name}.js";\ntest("x", value);\n`;
  const names = ["broken", "flaky", "old", "sound"];
  const sources = (value) => Object.fromEntries(names.map((name) => [`${name}.js`, source(value)]));
  const tests = Object.fromEntries(names.map((name) => [`${name}.test.js`, testOf(name)]));
  const repository = createRepository({
    "package.json": '{"scripts": {"test": "node --test"}}',
    ...sources(0),
    ...tests,
  });
  const record = (...outcomes) =>
    recordRun(
      store,
      repository.path,
      repository.git("rev-parse", "HEAD"),
      Object.fromEntries(names.map((name, index) => [`${name}.test.js::x`, outcomes[index]])),
    );
  await record("passed", "retried", "failed", "passed");
  repository.git("checkout", "-qb", "topic");
  repository.commit(sources(1));
  await record("failed", "failed", "failed", "passed");
  await recordRun(store, repository.path, "f".repeat(40), { "sound.test.js::x": "failed" });
  repository.git("checkout", "-q", "main");

  for (const _ of ["mined", "cached"]) {
    expect((await samplesOf(repository)).map(({ wentWrong }) => wentWrong)).toEqual([true, false, false, false]);
  }
});

test("each line's writer is the one that git blame names", async () => {
  const change = fc.record({ at: fc.nat(12), remove: fc.nat(3), write: fc.nat(4) });
  const [history] = fc.sample(fc.array(fc.array(change, { minLength: 1, maxLength: 3 }), { minLength: 25 }), {
    seed: 1,
  });
  const repository = createRepository({ "a.js": "" });
  const text = [];
  let count = 0;
  for (const changes of history) {
    for (const { at, remove, write } of changes) {
      text.splice(at, remove, ...Array.from({ length: write }, () => `@@ -1 +1 @@ index a..b\r${count++}`));
    }
    repository.commit({ "a.js": lines(...text) });
  }
  const mine = mineOf(repository);
  const commits = await minedCommits(mine, await firstParentLine(mine, "HEAD", 1000));
  const writerAt = (line) => {
    const writers = new LineWriters();
    for (const { edits, sha } of commits) writers.apply(edits, () => sha);
    return [...writers.apply([{ path: "a.js", hunks: [[line, 1, 0]] }], () => undefined)][0];
  };

  expect(text.map((_, line) => writerAt(line))).toEqual(repository.git("blame", "-ls", "a.js").match(/^\w{40}/gm));
});
