import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { limitExceeded } from "../config/limits.ts";
import { TiaError } from "../errors.ts";
import { withScratchFolder } from "../steps/scratch.ts";
import { type GitOptions, git, gitBytes, tryGit } from "./git.ts";
import type { Range } from "./snapshot.ts";
import { UNTRACKED_MARK } from "./unpushed.ts";

/** No line of a diff starts with `&` or with the mark. */
const BETWEEN_PARTS = new RegExp(`(?<=^|\n)&?${UNTRACKED_MARK}&?`);

/** A binary hunk is compressed, and states the size that git will give it memory for. */
function checkUnpackedSize(text: string, mostBytes: number): void {
  let size = 0;
  for (const [, bytes] of text.matchAll(/GIT binary patch\n(?:literal|delta) (\d+)/g)) size += Number(bytes);
  if (size > mostBytes) throw limitExceeded("The diff's binary files have too many bytes", "uploadBytes", mostBytes);
}

/** Git itself refuses a path with `..`, a root or `.git`, and one behind a link. No file is checked out. */
async function apply(directory: string, patch: string, options: GitOptions): Promise<void> {
  if (patch === "") return;
  const args = ["-c", "core.protectNTFS=true", "apply", "--cached", "--whitespace=nowarn"];
  const { exitCode, stderr } = await tryGit(directory, args, { ...options, input: Buffer.from(patch, "latin1") });
  if (exitCode === 0) return;
  if (/corrupt\)|is corrupt|failed to read|unable to read/.test(stderr)) throw new TiaError("git_failed", stderr);
  throw new TiaError(
    "invalid_diff",
    `The upload is not a diff against base_sha. Call the tool again without upload, and follow its instructions. Git said: ${stderr.slice(0, 600)}`,
  );
}

/**
 * Calls `use` with the range from a commit of a git folder to the tree that a diff makes of it. The diff is `git diff --binary`, or
 * the two parts of `unpushedPlan`. Its objects go in a private folder, which is gone afterwards.
 */
export async function withDiffApplied<Result>(
  { directory, base, env: repositoryEnv }: Range,
  diff: Buffer,
  { signal, mostBytes }: { signal: AbortSignal; mostBytes: number },
  use: (range: Range) => Promise<Result>,
): Promise<Result> {
  const text = diff.toString("latin1");
  checkUnpackedSize(text, mostBytes);
  const [tracked = "", untracked = ""] = text.split(BETWEEN_PARTS, 2);

  return withScratchFolder(async (scratch) => {
    const objects = join(scratch, "objects");
    await mkdir(join(objects, "info"), { recursive: true });
    await writeFile(join(objects, "info", "alternates"), `${join(directory, "objects")}\n`);
    const env = { ...repositoryEnv, GIT_OBJECT_DIRECTORY: objects };
    const withIndex = (name: string) => ({ env: { ...env, GIT_INDEX_FILE: join(scratch, name) }, signal });
    const [whole, added] = [withIndex("index"), withIndex("untracked")];

    await git(directory, ["-c", "core.splitIndex=false", "-c", "index.sparse=false", "read-tree", base], whole);
    await apply(directory, tracked, whole);
    if (untracked !== "") {
      // Laid over the rest, since a file that is staged as new is in both parts.
      await apply(directory, untracked, added);
      const input = await gitBytes(directory, ["ls-files", "--stage", "-z"], added);
      await git(directory, ["update-index", "--replace", "-z", "--index-info"], { ...whole, input });
    }
    return use({ directory, base, head: await git(directory, ["write-tree"], whole), env });
  });
}
