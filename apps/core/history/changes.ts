import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { git, gitRecords } from "../git/git.ts";
import type { Range } from "../git/snapshot.ts";
import type { RunFacts } from "./recording.ts";
import { unquoted } from "./work-state.ts";

const diffOf = ({ base, head }: Range, ...options: string[]) => [
  ...["diff", "--no-color", "--no-ext-diff", "--no-textconv", "--no-relative", ...options],
  ...["--end-of-options", base, ...(head ? [head] : []), "--"],
];

/** The lines added to and deleted from each file. `untracked` files of a working tree count as added. */
export async function lineCounts(range: Range, untracked: readonly string[] = []): Promise<RunFacts["fileChanges"]> {
  const records = await gitRecords(range.directory, diffOf(range, "--numstat", "--no-renames", "-z"), range);
  const changes = records.map((record) => {
    const [added, deleted, ...path] = record.split("\t");
    // A binary file has dashes for numbers.
    return { path: path.join("\t"), added: Number(added) || 0, deleted: Number(deleted) || 0 };
  });
  for (const path of untracked) {
    const text = await readFile(join(range.directory, path), "latin1").catch(() => "");
    changes.push({ path, added: text.match(/\n|[^\n]$/g)?.length ?? 0, deleted: 0 });
  }
  return changes;
}

/** The changed lines of each file, as first and last. */
export type ChangedLines = Map<string, [number, number][]>;

/** Reads the headers of a diff that has no context and no prefixes. Every line of an `untracked` file is changed. */
export function parseChangedLines(diff: string, untracked: readonly string[] = []): ChangedLines {
  const changed: ChangedLines = new Map(untracked.map((path) => [path, [[1, Number.POSITIVE_INFINITY]]]));
  let spans: [number, number][] = [];
  for (const [, path, start, count = 1] of diff.matchAll(/(?:^|\n)(?:\+\+\+ (.+)|@@ \S+ \+(\d+)(?:,(\d+))? @@)/g)) {
    if (path === undefined) {
      if (Number(count) > 0) spans.push([Number(start), Number(start) + Number(count) - 1]);
      continue;
    }
    spans = [];
    // A tab follows a name with a space.
    changed.set(unquoted(path.replace(/\t$/, "")), spans);
  }
  return changed;
}

export async function changedLines(range: Range, untracked?: readonly string[]): Promise<ChangedLines> {
  // With its usual "+", an added line that starts with "++ " would look like a header.
  const options = [
    "--no-prefix",
    "--find-renames",
    "--unified=0",
    "--inter-hunk-context=0",
    "--output-indicator-new=>",
  ];
  return parseChangedLines(await git(range.directory, diffOf(range, ...options), range), untracked);
}
