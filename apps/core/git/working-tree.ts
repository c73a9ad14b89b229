import { createHash } from "node:crypto";
import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { git, gitRecords } from "./git.ts";
import { type Files, LINK, type Snapshot, SUBMODULE, storedSnapshot } from "./snapshot.ts";

/** Installed or generated, also in a project that forgot to ignore them. */
export const NEVER_SOURCE = ["node_modules/", ".venv/", "__pycache__/", ".pytest_cache/", ".gradle/"];

/** No analyser reads a larger file, so only git does. */
const LARGEST_HELD = 32 * 2 ** 20;

/** Paths that may differ from `base`. Git goes by timestamps here, so some turn out to be the same. */
export async function touchedPaths(root: string, base: string): Promise<string[]> {
  const excludes = NEVER_SOURCE.map((pattern) => `--exclude=${pattern}`);
  const [tracked, untracked] = await Promise.all([
    gitRecords(root, ["diff-index", "--name-only", "-z", "--ignore-submodules=none", "--end-of-options", base, "--"]),
    gitRecords(root, ["ls-files", "--others", "--exclude-standard", ...excludes, "-z"]),
  ]);
  // An untracked repository is listed as its folder.
  return [...new Set([...tracked, ...untracked.filter((path) => !path.endsWith("/"))])];
}

function statOf(file: string) {
  try {
    return lstatSync(file);
  } catch {
    return undefined;
  }
}

/** The working tree: `baseFiles` with the touched paths as they are on disk. */
export async function workingSnapshot(root: string, base: string, baseFiles: Files, touched: string[]) {
  const algorithm = base.length === 40 ? "sha1" : "sha256";
  const files = new Map(baseFiles);
  // Hashed and parsed from the same bytes, or an edit in between would be cached under the wrong id.
  const contents = new Map<string, Buffer | undefined>();
  const hold = (path: string, bytes: Buffer, prefix = "") => {
    const id = prefix + createHash(algorithm).update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
    files.set(path, id);
    contents.set(path, bytes);
    return id;
  };
  /** Files that git may store in another form, through line-end conversion or a filter such as LFS. */
  const converted: string[] = [];
  for (const path of touched) {
    const file = join(root, path);
    const stat = statOf(file);
    if (stat?.isSymbolicLink()) hold(path, readlinkSync(file, "buffer"), LINK);
    else if (stat?.isDirectory() && statOf(join(file, ".git"))) files.set(path, `${SUBMODULE}changed`);
    else if (!stat?.isFile()) files.delete(path);
    else if (stat.size > LARGEST_HELD) {
      contents.set(path, undefined);
      converted.push(path);
    } else {
      const bytes = readFileSync(file);
      const differs = hold(path, bytes) !== baseFiles.get(path);
      if (differs && baseFiles.has(path) && (bytes.includes("\r") || bytes.includes(0))) converted.push(path);
    }
  }
  if (converted.length > 0) {
    const input = converted.map((path) => `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"\n`).join("");
    const ids = (await git(root, ["hash-object", "--stdin-paths"], { input })).split("\n");
    converted.forEach((path, index) => {
      const id = ids[index] ?? "";
      if (id === baseFiles.get(path) || !contents.get(path)) files.set(path, id);
    });
  }
  const stored = storedSnapshot({ directory: root }, files);
  return {
    files,
    async read(paths, maxBytes) {
      const clean = await stored.read(
        paths.filter((path) => !contents.has(path)),
        maxBytes,
      );
      let next = 0;
      return paths.map((path) => {
        const bytes = contents.has(path) ? contents.get(path) : clean[next++];
        return bytes && bytes.length <= maxBytes ? bytes : undefined;
      });
    },
  } satisfies Snapshot;
}
