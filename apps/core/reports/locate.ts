import { isInside, joinPath, nameOf } from "../paths.ts";

export interface Whereabouts {
  /** Folders that the report says its paths start from. */
  roots?: readonly string[];
  /** Where in the repository the report lies or its runner ran. It settles which package's `src/index.ts` is meant. */
  near?: string;
}

/** One reading of a reported path: without the folders `dropped`, and under the repository's folder `added`. */
interface Reading {
  file: string;
  dropped: string;
  added: string;
  /** How many names the two paths share at their end. */
  shared: number;
}

/** With more files of one name, the name says nothing, and comparing them all would take quadratic time. */
const MAX_NAMESAKES = 500;

/** The project's own package may be installed there too, but then its name is in the repository's path as well. */
const IN_A_LIBRARY = /(^|\/)(node_modules|site-packages|vendor)\//;

const isAbsolute = (path: string) => /^([a-z]:|file:)?[\\/]/i.test(path);
const partsOf = (path: string) =>
  joinPath("", path.trim().replaceAll("\\", "/"))
    .split("/")
    .filter((part) => part !== "..");
const moveOf = ({ dropped, added }: Reading) => `${dropped}\0${added}`;

function filesByEnding(files: Iterable<string>, names: ReadonlySet<string>): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const file of files) {
    if (!names.has(nameOf(file).toLowerCase())) continue;
    const parts = file.toLowerCase().split("/");
    for (let start = 0; start < parts.length; start++) {
      const ending = parts.slice(start).join("/");
      const namesakes = index.get(ending);
      if (!namesakes) index.set(ending, [file]);
      else if (start === 0) namesakes.unshift(file);
      else namesakes.push(file);
    }
  }
  return index;
}

/** The files that share the longest ending with a path. */
function readingsOf(path: string, index: ReadonlyMap<string, string[]>): Reading[] {
  const parts = partsOf(path);
  for (let start = 0; start < parts.length; start++) {
    const ending = parts.slice(start).join("/");
    const files = index.get(ending.toLowerCase());
    if (!files) continue;
    const candidates = files.length > MAX_NAMESAKES ? files.slice(0, 1).filter((file) => file === ending) : files;
    const sameCase = candidates.filter((file) => file.endsWith(ending));
    const shared = parts.length - start;
    return (sameCase.length > 0 ? sameCase : candidates).map((file) => ({
      file,
      dropped: parts.slice(0, start).join("/"),
      added: file.split("/").slice(0, -shared).join("/"),
      shared,
    }));
  }
  return [];
}

/**
 * Finds the repository's file for each path of one report. Paths may be absolute, from Windows, relative to a package,
 * or start with a Go module's name. A report moves all its paths alike, so they vote on which folders to drop and add.
 * A path that is not found, or could be either of two files, has no entry.
 */
export function locatePaths(
  reported: Iterable<string>,
  files: Iterable<string>,
  { roots = [], near = "" }: Whereabouts = {},
): Map<string, string> {
  const paths = [...new Set(reported)];
  const index = filesByEnding(files, new Set(paths.map((path) => partsOf(path).at(-1)?.toLowerCase() ?? "")));
  const votes = new Map<string, number>();
  const readings = paths.map((path) => {
    const forms = isAbsolute(path) ? [path] : [path, ...roots.map((root) => `${root}/${path}`)];
    const best = forms
      .map((form) => readingsOf(form, index))
      .reduce((best, next) => ((next[0]?.shared ?? 0) > (best[0]?.shared ?? 0) ? next : best));
    for (const move of best.map(moveOf)) votes.set(move, (votes.get(move) ?? 0) + 1);
    return best;
  });
  const votesFor = (reading: Reading) => votes.get(moveOf(reading)) ?? 0;
  const nearness = ({ added }: Reading) => (isInside(near, added) ? added.length : -1);
  const better = (a: Reading, b: Reading) => votesFor(b) - votesFor(a) || nearness(b) - nearness(a);
  const usual = readings.flat().reduce<Reading | undefined>((a, b) => (a && better(a, b) <= 0 ? a : b), undefined);

  /** Dropping folders can make a library's `index.js` look like the repository's own. */
  function isPlausible(reading: Reading): boolean {
    if (reading.dropped === "" || !usual) return true;
    if (IN_A_LIBRARY.test(reading.dropped)) return false;
    if (votesFor(reading) < votesFor(usual) && reading.dropped !== usual.dropped) {
      return !isInside(reading.dropped, usual.dropped) && (reading.shared > 1 || votesFor(reading) > 1);
    }
    return reading.shared > 1 || votesFor(reading) > 1 || nearness(reading) >= 0;
  }

  const located = new Map<string, string>();
  paths.forEach((path, position) => {
    const [first, second] = (readings[position] ?? []).filter(isPlausible).sort(better);
    if (first && (!second || better(first, second) < 0)) located.set(path, first.file);
  });
  return located;
}
