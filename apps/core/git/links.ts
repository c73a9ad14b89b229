import { folderOf, isInside, joinPath } from "../paths.ts";
import { decodeText } from "../text.ts";
import { LINK, type Snapshot } from "./snapshot.ts";

const LONGEST_TARGET = 4096;

/** Links to links are followed this far. */
const MOST_HOPS = 4;

/** A snapshot in which each link to a file or folder of the repository is a copy of it. The disk is not asked. */
export async function followLinks(snapshot: Snapshot, mostFiles: number): Promise<Snapshot> {
  const links: string[] = [];
  for (const [path, id] of snapshot.files) if (id.startsWith(LINK)) links.push(path);
  if (links.length === 0) return snapshot;
  const targets = await snapshot.read(links, LONGEST_TARGET);
  const files = new Map(snapshot.files);
  const originals = new Map<string, string>();
  let waiting = links.flatMap((link, index) => {
    const text = decodeText(targets[index] ?? new Uint8Array());
    const target = joinPath(folderOf(link), text);
    return text.startsWith("/") || isInside(link, target) ? [] : [{ link, target }];
  });
  const copy = (from: string, to: string) => {
    const id = files.get(from);
    if (id === undefined || id.startsWith(LINK) || files.size >= mostFiles) return false;
    files.set(to, id);
    originals.set(to, originals.get(from) ?? from);
    return true;
  };
  for (let hop = 0; hop < MOST_HOPS; hop++) {
    const paths = [...files.keys()];
    waiting = waiting.filter(({ link, target }) => {
      const sources = files.has(target) ? [target] : paths.filter((path) => isInside(path, target));
      return sources.filter((path) => copy(path, link + path.slice(target.length))).length === 0;
    });
  }
  return {
    files,
    read: (paths, maxBytes) =>
      snapshot.read(
        paths.map((path) => originals.get(path) ?? path),
        maxBytes,
      ),
  };
}
