import { z } from "zod";
import type { Call } from "../../access/context.ts";
import { codeOf } from "../../errors.ts";
import { git, tryGit } from "../../git/git.ts";
import { isMirror } from "../../git/mirror.ts";
import type { Objects } from "../../git/snapshot.ts";
import { inBatches } from "../../history/batches.ts";
import { hashText } from "../../languages/hash.ts";
import { insertMany } from "../../store/bulk.ts";
import { sum } from "../learning/statistics.ts";
import { countEdits, type Edit, editSchema, type Reader, readHunks } from "./edits.ts";
import { isFix } from "./fix-message.ts";

const commitSchema = z.object({
  sha: z.string(),
  /** The first. A merge counts as one change, as the pull request was. */
  parent: z.string(),
  /** In milliseconds. */
  time: z.number(),
  /** A hash of the address. */
  author: z.number(),
  isFix: z.boolean(),
  edits: z.array(editSchema),
});
export type Commit = z.infer<typeof commitSchema>;

/** A repository whose commits are mined, and the call that waits for that. */
export interface Mine extends Reader {
  repositoryId: string;
  call: Call;
  /** Grows with each commit that is left out because git lacks its objects, as in a partial or damaged clone. */
  unreadable: Set<string>;
}

export function openMine(call: Call, repositoryId: string, { directory, env }: Objects): Mine {
  return { directory, env, signal: call.signal, repositoryId, call, unreadable: new Set() };
}

const COMMITS_IN_A_BATCH = 200;
/** Finds a handful of unreadable commits by halving batches. With more, what is older is given up. */
const MOST_FAILED_READS = 60;
/** Past these, a commit is an import, a move or a new layout, and no change that someone wrote line by line. */
const BULK = { files: 100, lines: 20_000 };

export const isBulk = (edits: readonly Edit[]): boolean =>
  edits.length > BULK.files || sum(edits.map(({ added, deleted }) => added + deleted)) > BULK.lines;

export const authorId = (address: string): number => hashText(address.toLowerCase());

/** A mirror is built again instead, when the error reaches `withSource`. */
const mayHaveGaps = ({ call, directory }: Mine) => !isMirror(call.settings.home, directory);

/** Whether `error` is one to go on after. A partial clone that fetches each old file runs into the time limit. */
export const isGap = (mine: Mine, error: unknown): boolean =>
  mayHaveGaps(mine) && ["git_failed", "git_timeout"].includes(codeOf(error) ?? "");

/** The last commits of `head`'s own branch, oldest first, back to one that git lacks. */
export async function firstParentLine(mine: Mine, head: string, count: number): Promise<string[]> {
  const args = ["rev-list", "--first-parent", `--max-count=${count}`, head, "--"];
  const shas = await git(mine.directory, args, mine).catch(async (error) => {
    if (!isGap(mine, error)) throw error;
    const { stdout, stderr } = await tryGit(mine.directory, args, mine);
    mine.unreadable.add(/\b[0-9a-f]{40,}/.exec(stderr)?.[0] ?? head);
    return stdout.toString();
  });
  return (shas.match(/\w+/g) ?? []).reverse();
}

/** Those of the commits that the repository has. */
export async function readHeaders(reader: Reader, shas: readonly string[]) {
  const args = ["rev-list", "--no-walk", "--ignore-missing", "--format=%x00%H %ct %P%n%aE%n%B%x00", "--stdin"];
  const text = await git(reader.directory, args, { ...reader, input: shas.map((sha) => `${sha}\n`).join("") });
  const records = text.split("\0").filter((_, index) => index % 2 === 1);
  return records.map((record) => {
    const [ids = "", address = "", ...message] = record.split("\n");
    const [sha = "", seconds, parent = "", merged] = ids.split(" ");
    const time = Number(seconds) * 1000;
    return { sha, parent, merged, time, author: authorId(address), isFix: isFix(message.join("\n")) };
  });
}

async function readCommits(reader: Reader, shas: readonly string[]): Promise<Commit[]> {
  // The first commit, and a shallow clone's oldest, would seem to write every file.
  const headers = (await readHeaders(reader, shas)).filter(({ parent }) => parent !== "");
  if (headers.length === 0) return [];
  const inputOf = (commits: typeof headers) => commits.map(({ sha, parent }) => `${sha} ${parent}\n`).join("");
  const edits = await countEdits(reader, ["diff-tree", "--stdin"], inputOf(headers));
  const written = new Set(headers.filter(({ sha }) => !isBulk(edits.get(sha) ?? [])));
  const hunks = await readHunks(reader, inputOf([...written]));
  const mergedHeaders = await readHeaders(
    reader,
    headers.flatMap(({ merged }) => merged ?? []),
  );
  const authors = new Map(mergedHeaders.map(({ sha, author }) => [sha, author]));
  return headers.map((header) => {
    const { merged = "", ...commit } = header;
    return {
      ...commit,
      // Whoever merged it may not have written it.
      author: authors.get(merged) ?? commit.author,
      edits: (edits.get(commit.sha) ?? []).map(({ blobs, ...edit }) =>
        written.has(header) ? { ...edit, hunks: hunks.get(blobs) ?? [] } : edit,
      ),
    };
  });
}

/** Git stops at the first object that it lacks, so a batch that fails is read in halves. */
function tolerantReader(mine: Mine) {
  let failuresLeft = MOST_FAILED_READS;
  return async function read(shas: string[]): Promise<Commit[]> {
    try {
      if (failuresLeft > 0) return await readCommits(mine, shas);
    } catch (error) {
      if (!isGap(mine, error)) throw error;
      failuresLeft = codeOf(error) === "git_timeout" ? 0 : failuresLeft - 1;
      const half = Math.floor(shas.length / 2);
      if (half > 0) return [...(await read(shas.slice(0, half))), ...(await read(shas.slice(half)))];
    }
    for (const sha of shas) mine.unreadable.add(sha);
    return [];
  };
}

/** The commits in the order asked, but for those that have no parent or cannot be read. Git reads only new ones. */
export async function minedCommits(mine: Mine, shas: readonly string[]): Promise<Commit[]> {
  const { repositoryId, call } = mine;
  const store = await call.store();
  const commits = new Map<string, Commit>();
  const readBatch = tolerantReader(mine);
  let done = 0;
  // From the end of a line, where a partial clone has the most.
  for await (const batch of inBatches(shas.toReversed(), COMMITS_IN_A_BATCH)) {
    for (const { sha, facts } of await store.db.minedCommit.findMany({ where: { repositoryId, sha: { in: batch } } })) {
      const commit = commitSchema.safeParse(JSON.parse(facts)).data;
      if (commit) commits.set(sha, commit);
    }
    const missing = batch.filter((sha) => !commits.has(sha));
    if (missing.length > 0) {
      call.progress("Reading commits", done, shas.length);
      const read = await readBatch(missing);
      const rows = read.map((commit) => ({
        repository_id: repositoryId,
        sha: commit.sha,
        facts: JSON.stringify(commit),
      }));
      const columns = { repository_id: "text", sha: "text", facts: "text" } as const;
      await insertMany(store, "mined_commits", columns, rows, { skipDuplicates: true });
      for (const commit of read) commits.set(commit.sha, commit);
    }
    done += batch.length;
  }
  return shas.flatMap((sha) => commits.get(sha) ?? []);
}

/** `caveat`, and a word on the commits that were left out. */
export function withGaps(caveat: string | null, { unreadable }: Mine): string | null {
  if (unreadable.size === 0) return caveat;
  const gaps =
    `Git cannot read ${unreadable.size} of the commits, so only the rest of the history is used. ` +
    'Use a full clone in place of a partial one, or run "git fsck".';
  return caveat ? `${caveat} ${gaps}` : gaps;
}

/** Keeps the table as small as one training. */
export async function forgetOtherCommits({ repositoryId, call }: Mine, kept: ReadonlySet<string>): Promise<void> {
  const { minedCommit } = (await call.store()).db;
  const stored = await minedCommit.findMany({ where: { repositoryId }, select: { sha: true } });
  const others = stored.map(({ sha }) => sha).filter((sha) => !kept.has(sha));
  for await (const batch of inBatches(others, COMMITS_IN_A_BATCH)) {
    await minedCommit.deleteMany({ where: { repositoryId, sha: { in: batch } } });
  }
}
