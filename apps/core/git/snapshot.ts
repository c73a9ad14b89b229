import { TiaError } from "../errors.ts";
import { gitBytes, gitRecords } from "./git.ts";

/** The files of a commit or a working tree. Analysis reads nothing else, so it needs no checkout, install or build. */
export interface Snapshot {
  /** An id of each path's content: git's, after `LINK` or `SUBMODULE` for those. */
  files: Files;
  /** The contents in the order asked, with `undefined` for a submodule or a file over `maxBytes`. */
  read(paths: readonly string[], maxBytes: number): Promise<(Uint8Array | undefined)[]>;
}

export type Files = ReadonlyMap<string, string>;

/** What is compared: a commit, and a later commit, tree or the working tree. */
export interface Range {
  /** The top of a checkout, or a bare mirror. */
  directory: string;
  /** A commit's SHA. */
  base: string;
  /** A commit's or tree's SHA. Without it, the working tree. */
  head?: string;
  /** Lets git find objects that are not in the repository, such as an upload's. */
  env?: Record<string, string>;
}

export type Objects = Pick<Range, "directory" | "env">;

export const LINK = "link:";
export const SUBMODULE = "submodule:";

const contentId = (mode: string, sha: string): string =>
  mode === "120000" ? LINK + sha : mode === "160000" ? SUBMODULE + sha : sha;

export async function listFiles({ directory, env }: Objects, tree: string): Promise<Files> {
  const files = new Map<string, string>();
  for (const record of await gitRecords(directory, ["ls-tree", "-r", "-z", "--end-of-options", tree], { env })) {
    // "MODE TYPE SHA\tPATH"
    const tab = record.indexOf("\t");
    files.set(record.slice(tab + 1), contentId(record.slice(0, 6), record.slice(record.indexOf(" ", 7) + 1, tab)));
  }
  return files;
}

/** Git writes each blob's size on a line, then the blob and a line end. One over `maxBytes` is let pass. */
async function readBlobs({ directory, env }: Objects, ids: string[], maxBytes: number) {
  const blobs = new Map<string, Uint8Array>();
  if (ids.length === 0) return blobs;
  const missing: string[] = [];
  let [index, header, left] = [0, "", 0];
  let blob: Buffer | undefined;
  const onOutput = (chunk: Buffer) => {
    for (let at = 0; at < chunk.length; ) {
      if (left > 0) {
        const end = Math.min(at + left, chunk.length);
        if (blob) chunk.copy(blob, blob.length + 1 - left, at, end);
        left -= end - at;
        at = end;
        continue;
      }
      const lineEnd = chunk.indexOf("\n", at);
      header += chunk.toString("latin1", at, lineEnd < 0 ? undefined : lineEnd);
      if (lineEnd < 0) return;
      const [id = "", size] = [ids[index++], Number(header)];
      [at, header, left] = [lineEnd + 1, "", size + 1 || 0];
      blob = size <= maxBytes ? Buffer.allocUnsafe(size) : undefined;
      if (blob) blobs.set(id, blob);
      if (Number.isNaN(size)) missing.push(id);
    }
  };
  const input = ids.map((id) => `${id}\n`).join("");
  await gitBytes(directory, ["cat-file", "--batch=%(objectsize)", "--buffer"], { env, input, onOutput });
  if (missing[0]) throw new TiaError("git_failed", `The repository lacks the object ${missing[0]}. Fetch it again.`);
  return blobs;
}

/** The snapshot of files that are all in git's object store. */
export const storedSnapshot = (objects: Objects, files: Files): Snapshot => ({
  files,
  async read(paths, maxBytes) {
    const ids = paths.map((path) => files.get(path)?.replace(LINK, "") ?? SUBMODULE);
    const wanted = new Set(ids.filter((id) => !id.startsWith(SUBMODULE)));
    const blobs = await readBlobs(objects, [...wanted], maxBytes);
    return ids.map((id) => blobs.get(id));
  },
});
