import { join } from "node:path";
import { lazy } from "../../collections.ts";
import type { Files, Snapshot } from "../../git/snapshot.ts";
import { cacheEntries, readCacheFile, removeCacheFile, uniqueName, writeCacheFile } from "../cache-files.ts";
import { readingOf, type StoredFacts } from "./extract.ts";
import { type ExtractOptions, extractAll } from "./extract-all.ts";

/** Each save adds a pack, so that no two processes write one file. Past this many they are merged. */
const MOST_PACKS = 32;
/** Facts of other branches and earlier edits that a merge keeps, newest first. */
const MOST_SPARE_FACTS = 5000;

type Pack = Map<string, StoredFacts>;

function keyOf(files: Files, path: string): string | undefined {
  const reading = readingOf(path);
  const id = files.get(path);
  return reading && id && `${id} ${reading.language.name} ${reading.dialect}`;
}

/** One repository's facts, by content. */
export class FactCache {
  private unsaved: Pack = new Map();
  private readonly stored = lazy(() => {
    const packs = cacheEntries(this.folder)
      .filter((file) => file.endsWith(".facts"))
      .sort();
    const facts: Pack = new Map();
    for (const pack of packs) for (const [key, value] of readCacheFile<Pack>(pack) ?? []) facts.set(key, value);
    return { packs, facts };
  });

  constructor(private readonly folder: string) {}

  get(files: Files, path: string): StoredFacts | undefined {
    const key = keyOf(files, path);
    return key ? this.stored().facts.get(key) : undefined;
  }

  /** Parses those of the paths whose content is new. */
  async fill(snapshot: Snapshot, paths: Iterable<string>, options: ExtractOptions): Promise<void> {
    const { facts } = this.stored();
    const missing = new Map<string, string>();
    for (const path of paths) {
      const key = keyOf(snapshot.files, path);
      if (key && !facts.has(key)) missing.set(key, path);
    }
    if (missing.size === 0) return;
    await extractAll(snapshot, [...missing.values()], options, (path, extracted) => {
      const key = keyOf(snapshot.files, path) ?? "";
      facts.set(key, extracted);
      this.unsaved.set(key, extracted);
    });
  }

  /** Writes what is new. A merge keeps the facts of the snapshots in use. */
  save(inUse: Files[]): void {
    if (this.unsaved.size === 0) return;
    const { packs, facts } = this.stored();
    const merge = packs.length >= MOST_PACKS;
    if (merge) {
      const needed = new Set(inUse.flatMap((files) => [...files.keys()].map((path) => keyOf(files, path))));
      const spare = [...facts.keys()].filter((key) => !needed.has(key));
      for (const key of spare.slice(0, -MOST_SPARE_FACTS)) facts.delete(key);
    }
    const pack = join(this.folder, `${uniqueName()}.facts`);
    if (writeCacheFile(pack, merge ? facts : this.unsaved) && merge) {
      for (const merged of packs) removeCacheFile(merged);
    }
    if (merge) packs.length = 0;
    packs.push(pack);
    this.unsaved = new Map();
  }
}
