import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "tia-bench-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder that is removed when the process ends. */
export const scratchFolder = (): string => mkdtempSync(join(scratch, "folder-"));

/** A scratch checkout of a repository. */
export function checkOut(source: string, commit = "HEAD"): string {
  const folder = scratchFolder();
  execFileSync("git", ["clone", "--quiet", "--shared", "--no-checkout", source, folder]);
  execFileSync("git", ["-C", folder, "checkout", "--quiet", "--detach", commit]);
  // Git reads again each file that is as new as the index, until the index is written in a later second.
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
  execFileSync("git", ["-C", folder, "update-index", "--refresh", "--force-write-index"]);
  return folder;
}

/** Runs `work` while one file is edited. */
export async function withEdit<Result>(
  checkout: string,
  file: string,
  edit: (text: string) => string,
  work: () => Result | Promise<Result>,
): Promise<Result> {
  const path = join(checkout, file);
  const original = readFileSync(path, "utf8");
  writeFileSync(path, edit(original));
  try {
    return await work();
  } finally {
    writeFileSync(path, original);
  }
}
