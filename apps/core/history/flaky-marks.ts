import { join } from "node:path";
import { hashText } from "../languages/hash.ts";
import { readCacheFile, writeCacheFile } from "../selection/cache-files.ts";

// The names of a checkout's known flaky tests, kept beside the database, which `tia affected` has no time to open.

const marksFile = (home: string, root: string) => join(home, "cache", "flaky", hashText(root).toString(36));

/** Names as a selection has them. `root` is the top of the checkout. */
export const keptFlakyTests = (home: string, root: string): Set<string> =>
  readCacheFile<Set<string>>(marksFile(home, root)) ?? new Set();

export function keepFlakyTests(home: string, root: string, names: Iterable<string>): void {
  writeCacheFile(marksFile(home, root), new Set(names));
}
