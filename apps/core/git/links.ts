import { lazy } from "../collections.ts";
import { folderOf, isInside, joinPath } from "../paths.ts";
import { decodeText } from "../text.ts";
import { LINK, type Snapshot } from "./snapshot.ts";

const LONGEST_TARGET = 4096;

/** Links to links are followed this far. */
const MOST_HOPS = 4;

/** The text of each link that has been read, by its content id. */
export type LinkTargets = Map<string | undefined, string>;

/** A snapshot in which each link to a file or folder of the repository is a copy of it. The disk is not asked. */
export async function followLinks(snapshot: Snapshot, mostFiles: number, targets: LinkTargets): Promise<Snapshot> {
  const links: string[] = [];
  snapshot.files.forEach((id, path) => void (id.startsWith(LINK) && links.push(path)));
  if (links.length === 0) return snapshot;
  const unread = links.filter((link) => !targets.has(snapshot.files.get(link)));
  for (const [index, bytes = new Uint8Array()] of (await snapshot.read(unread, LONGEST_TARGET)).entries()) {
    targets.set(snapshot.files.get(unread[index] ?? ""), decodeText(bytes));
  }
  const files = new Map(snapshot.files);
  const originals = new Map<string, string>();
  let waiting = links.flatMap((link) => {
    const text = targets.get(snapshot.files.get(link)) ?? "";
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
  for (let hop = 0, count = 0; hop < MOST_HOPS && waiting.length !== count; hop++) {
    count = waiting.length;
    const paths = lazy(() => [...files.keys()]);
    waiting = waiting.filter(({ link, target }) => {
      const sources = files.has(target) ? [target] : paths().filter((path) => path.startsWith(`${target}/`));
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
