import { append, perObject } from "../../collections.ts";
import type { Files } from "../../git/snapshot.ts";
import { folderOf, nameOf } from "../../paths.ts";

/** A snapshot's paths by folder and by name, in a fixed order. */
export class Listing {
  private readonly files = new Map<string, string[]>();
  private readonly subfolders = new Map<string, string[]>([["", []]]);
  private readonly byName = new Map<string, string[]>();

  constructor(files: Files) {
    for (const path of [...files.keys()].sort()) {
      const folder = folderOf(path);
      this.addFolder(folder);
      append(this.files, folder, path);
      append(this.byName, nameOf(path), path);
    }
  }

  private addFolder(folder: string): void {
    if (this.subfolders.has(folder)) return;
    this.addFolder(folderOf(folder));
    this.subfolders.set(folder, []);
    append(this.subfolders, folderOf(folder), folder);
    append(this.byName, nameOf(folder), folder);
  }

  hasFolder(folder: string): boolean {
    return this.subfolders.has(folder);
  }

  filesIn(folder: string): readonly string[] {
    return this.files.get(folder) ?? [];
  }

  filesUnder(folder: string): string[] {
    const found: string[] = [];
    const folders = [folder];
    for (const next of folders) {
      for (const path of this.filesIn(next)) found.push(path);
      for (const subfolder of this.subfolders.get(next) ?? []) folders.push(subfolder);
    }
    return found.sort();
  }

  named(name: string): readonly string[] {
    return this.byName.get(name) ?? [];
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
