import { append, firstIndex, lazy, perObject } from "../../collections.ts";
import type { Files } from "../../git/snapshot.ts";
import { folderOf, nameOf } from "../../paths.ts";

/** A snapshot's paths by folder and by name, in a fixed order. */
class Listing {
  private readonly paths: string[];
  private readonly byName = lazy(() => {
    const byName = new Map<string, string[]>();
    const folders = new Set([""]);
    for (const path of this.paths) {
      append(byName, nameOf(path), path);
      for (let folder = folderOf(path); !folders.has(folder); folder = folderOf(folder)) {
        folders.add(folder);
        append(byName, nameOf(folder), folder);
      }
    }
    return byName;
  });

  constructor(files: Files) {
    this.paths = Array.from(files.keys()).sort();
  }

  /** Where the paths in a folder start and end. They are neighbours, since "0" is the character after "/". */
  private span(folder: string): [number, number] {
    const { paths } = this;
    const firstFrom = (bound: string) => firstIndex(paths.length, (index) => (paths[index] ?? "") >= bound);
    return folder === "" ? [0, paths.length] : [firstFrom(`${folder}/`), firstFrom(`${folder}0`)];
  }

  hasFolder(folder: string): boolean {
    const [start, end] = this.span(folder);
    return folder === "" || start < end;
  }

  filesIn(folder: string): string[] {
    return this.filesUnder(folder).filter((path) => !path.includes("/", folder.length + 1));
  }

  filesUnder(folder: string): string[] {
    return this.paths.slice(...this.span(folder));
  }

  named(name: string): readonly string[] {
    return this.byName().get(name) ?? [];
  }
}

const holders = perObject((files: Files): { files: Files; listing?: Listing } => ({ files }));

export function listingOf(files: Files): Listing {
  const holder = holders(files);
  holder.listing ??= new Listing(files);
  return holder.listing;
}

/** For two snapshots with the same paths, which is what most changes leave. */
export function shareListing(from: Files, to: Files): void {
  holders(to).listing ??= holders(from).listing;
}
