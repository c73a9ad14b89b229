import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import picomatch from "picomatch";

/** The files below a folder, if it exists. */
export async function filesBelow(folder: string, recursive = true): Promise<string[]> {
  const entries = await readdir(folder, { recursive, withFileTypes: true }).catch(() => []);
  return entries
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort();
}

async function matches(folder: string, pattern: string): Promise<string[]> {
  const { base, glob } = picomatch.scan(pattern.replaceAll("\\", "/"));
  const start = join(folder, base);
  if (glob === "") return [start];
  const isMatch = picomatch(glob, { dot: true, windows: true });
  return (await filesBelow(start, /\/|\*\*/.test(glob))).filter((path) => isMatch(path.slice(join(start, "/").length)));
}

async function changeTimes(folder: string, globs: string[]): Promise<Map<string, bigint>> {
  const times = new Map<string, bigint>();
  for (const path of (await Promise.all(globs.map((glob) => matches(folder, glob)))).flat()) {
    const status = await stat(path, { bigint: true }).catch(() => undefined);
    if (status?.isFile()) times.set(path, status.mtimeNs);
  }
  return times;
}

/** Notes the files that match now. The result lists those that have been written since, whatever the clocks say. */
export async function watchFiles(folder: string, globs: string[]): Promise<() => Promise<string[]>> {
  const before = await changeTimes(folder, globs);
  return async () =>
    [...(await changeTimes(folder, globs))].filter(([path, time]) => before.get(path) !== time).map(([path]) => path);
}
