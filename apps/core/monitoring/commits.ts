import { z } from "zod";
import { gitRecords, tryGit } from "../git/git.ts";
import type { Objects } from "../git/snapshot.ts";

export interface Commit {
  sha: string;
  parents: string[];
  author: string;
  authoredAt: Date;
  committedAt: Date;
  /** The first line of its message. */
  subject: string;
}

/** Keeps one odd title from filling an answer. */
const TITLE_CHARACTERS = 200;

export const titleOf = (message: string): string =>
  (message.trim().split("\n", 1)[0] ?? "").trim().slice(0, TITLE_CHARACTERS);

const timeOf = (seconds: string | undefined) => new Date(Number(seconds) * 1000);

/** `git log`, newest first. `revisions` are SHAs, with `^` before those whose history is left out. */
export async function readCommits(
  { directory, env }: Objects,
  revisions: string[],
  options: string[] = [],
): Promise<Commit[]> {
  if (revisions.length === 0) return [];
  const args = [
    "log",
    "-z",
    "--no-show-signature",
    "--encoding=UTF-8",
    "--format=%H%n%P%n%at%n%ct%n%an%n%B",
    ...options,
    "--stdin",
  ];
  const records = await gitRecords(directory, args, { env, input: `${revisions.join("\n")}\n`, shared: true });
  return records.map((record) => {
    const [sha = "", parents, authored, committed, author = "", ...message] = record.split("\n");
    return {
      sha,
      parents: parents ? parents.split(" ") : [],
      author: titleOf(author),
      authoredAt: timeOf(authored),
      committedAt: timeOf(committed),
      subject: titleOf(message.join("\n")),
    };
  });
}

/** False also where the repository lacks `sha`. */
export const isAncestor = async ({ directory, env }: Objects, sha: string, head: string): Promise<boolean> =>
  (await tryGit(directory, ["merge-base", "--is-ancestor", sha, head], { env })).exitCode === 0;

export const commitEntry = z.object({ sha: z.string(), author: z.string(), date: z.string(), subject: z.string() });

export const describeCommit = ({ sha, author, committedAt, subject }: Commit): z.output<typeof commitEntry> => ({
  sha,
  author,
  // Git takes a time that is beyond any date, and `toISOString` would throw.
  date: committedAt.toJSON() ?? "",
  subject,
});
