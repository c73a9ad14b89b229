import { z } from "zod";
import { git, gitBytes, gitRecords } from "../../git/git.ts";
import type { Objects } from "../../git/snapshot.ts";

/** One file's part of a change. */
export const editSchema = z.object({
  path: z.string(),
  /** Where it was moved from. */
  oldPath: z.string().optional(),
  added: z.number(),
  deleted: z.number(),
  /** In bytes, before the change. */
  size: z.number(),
  /** For each run of changed lines: how many old lines come before it, how many it removes, and how many it writes. */
  hunks: z.array(z.tuple([z.number(), z.number(), z.number()])).optional(),
});
export type Edit = z.infer<typeof editSchema>;
export type Hunk = NonNullable<Edit["hunks"]>[number];

/** Git then takes a larger file for binary, which bounds the time and memory that generated files cost. */
const SMALL_FILES_ONLY = { GIT_CONFIG_PARAMETERS: "'core.bigFileThreshold=1m'" };
const PLAIN = ["-r", "--find-renames", "-l1000", "--no-ext-diff", "--no-textconv"];

export interface Reader extends Objects {
  signal: AbortSignal;
}

const gitOptions = ({ env, signal }: Reader, input?: string) => ({
  env: { ...SMALL_FILES_ONLY, ...env },
  signal,
  input,
});

/** `blobs` is "OLD..NEW", as a patch's index line has it. */
type CountedEdit = Edit & { blobs: string };

/** Runs `git diff-tree` or `git diff-index`. The edits come by the commit that git names before them, else by "". */
export async function countEdits(reader: Reader, [command, ...trees]: [string, ...string[]], input?: string) {
  const args = [command, ...PLAIN, "--raw", "--numstat", "--no-abbrev", "-z", ...trees, "--"];
  const records = (await gitRecords(reader.directory, args, gitOptions(reader, input))).reverse();
  const next = () => records.pop() ?? "";
  let blobsByPath = new Map<string, string>();
  let edits: CountedEdit[] = [];
  const byCommit = new Map([["", edits]]);
  while (records.length > 0) {
    const record = next();
    if (record.startsWith(":")) {
      const [, , before, after, status] = record.split(" ");
      if (status?.startsWith("R")) next();
      blobsByPath.set(next(), `${before}..${after}`);
    } else if (record.includes("\t")) {
      // A binary file has dashes for numbers, and a moved file has its two paths in the next records.
      const [added, deleted, ...name] = record.split("\t");
      const paths = name.join("") === "" ? { oldPath: next(), path: next() } : { path: name.join("\t") };
      const blobs = blobsByPath.get(paths.path) ?? "";
      edits.push({ ...paths, added: Number(added) || 0, deleted: Number(deleted) || 0, size: 0, blobs });
    } else {
      edits = [];
      blobsByPath = new Map();
      byCommit.set(record, edits);
    }
  }
  await addSizes(reader, [...byCommit.values()].flat());
  return byCommit;
}

async function addSizes(reader: Reader, edits: CountedEdit[]): Promise<void> {
  const input = edits.map(({ blobs }) => `${blobs.split("..")[0]}\n`).join("");
  const sizes = await git(reader.directory, ["cat-file", "--batch-check=%(objectsize)"], gitOptions(reader, input));
  // A new file and a submodule have no old blob, and are "missing".
  for (const [index, size] of sizes.split("\n").entries()) {
    if (edits[index]) edits[index].size = Number(size) || 0;
  }
}

/** The hunks of the commits in `input`, by their `blobs`. A line that only changes its spacing keeps its writer. */
export async function readHunks(reader: Reader, input: string): Promise<Map<string, Hunk[]>> {
  const args = ["diff-tree", ...PLAIN, "--patch", "--unified=0", "--ignore-all-space", "--full-index", "--stdin"];
  const patch = (await gitBytes(reader.directory, args, gitOptions(reader, input))).toString("latin1");
  const byBlobs = new Map<string, Hunk[]>();
  let hunks: Hunk[] = [];
  // Every line of content starts with a sign, so none can pass for a header.
  const headers = /\n(?:index (\w+\.\.\w+)|@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@)/g;
  for (const [, blobs, start, removed = 1, written = 1] of patch.matchAll(headers)) {
    if (blobs) {
      hunks = [];
      byBlobs.set(blobs, hunks);
    } else hunks.push([Number(start) - Math.sign(Number(removed)), Number(removed), Number(written)]);
  }
  return byBlobs;
}
