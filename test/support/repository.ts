import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

/** Text by path; `null` deletes the file. */
export type Files = Record<string, string | Uint8Array | null>;

/** Removed when the test file ends. */
export const temporaryFolder = (prefix = "folder") => mkdtempSync(join(tmpdir(), `${prefix}-`));

export function writeFiles(folder: string, files: Files) {
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    if (content === null) rmSync(path, { recursive: true, force: true });
    else writeFileSync(path, content);
  }
}

/** A real git repository on the branch `main`, with `files` as its first commit. */
export function createRepository(files?: Files, path = temporaryFolder("repository")) {
  const git = (...args: string[]) => execFileSync("git", args, { cwd: path, encoding: "utf8", stdio: "pipe" }).trim();
  const repository = {
    path,
    git,
    write: (changes: Files) => writeFiles(path, changes),
    /** Replaces the first `before` in a file. */
    edit(file: string, before: string, after: string) {
      const text = readFileSync(join(path, file), "utf8");
      if (!text.includes(before)) throw new Error(`${file} does not hold ${before}`);
      repository.write({ [file]: text.replace(before, () => after) });
    },
    /** Commits the whole working tree and returns the SHA. */
    commit(changes: Files = {}, message = "Change") {
      repository.write(changes);
      git("add", "--all");
      git("commit", "--quiet", "--allow-empty", "--message", message);
      return git("rev-parse", "HEAD");
    },
    /** Drops what is not committed. */
    discard() {
      git("reset", "--quiet", "--hard");
      git("clean", "--quiet", "-fd");
    },
  };
  mkdirSync(path, { recursive: true });
  git("init", "--quiet", "--initial-branch", "main");
  if (files) repository.commit(files, "Start");
  return repository;
}
