import { join } from "node:path";
import { endsOf, lazy } from "../../collections.ts";
import type { Files, Snapshot } from "../../git/snapshot.ts";
import { nextTurn, turnIsOver } from "../../pace.ts";
import { cacheEntries, readCacheFile, removeCacheFile, uniqueName, writeCacheFile } from "../cache-files.ts";
import { readingOf, type StoredFacts } from "./extract.ts";
import { type ExtractOptions, extractAll } from "./extract-all.ts";

/** Each save adds a pack, so that no two processes write one file. Past this many they are merged. */
const MOST_PACKS = 32;
/** Facts of other branches and earlier edits that a merge keeps, newest first. */
const MOST_SPARE_FACTS = 5000;

/** The facts of many files as bytes, so that reading a pack decodes none of them. */
interface Pack {
  keys: string[];
  /** Where each file's facts end in `bytes`. */
  ends: number[];
  bytes: Buffer;
}

function keyOf(files: Files, path: string): string | undefined {
  const reading = readingOf(path);
  const id = files.get(path);
  return reading && id && `${id} ${reading.language.name} ${reading.dialect}`;
}

// JSON holds no line end, so the three parts can be lines.
const encode = ({ outline, body, ...rest }: StoredFacts) =>
  Buffer.from([JSON.stringify(rest), outline, body].join("\n"));

function decode(bytes: Buffer): StoredFacts {
  const [rest = "", outline, body] = bytes.toString().split("\n");
  return { ...JSON.parse(rest), outline, body };
}

/** One repository's facts, by content. */
export class FactCache {
  private unsaved: string[] = [];
  private readonly stored = lazy(() => {
    const packs = cacheEntries(this.folder)
      .filter((file) => file.endsWith(".facts"))
      .sort();
    const facts = new Map<string, () => StoredFacts>();
    for (const { keys, ends, bytes } of packs.flatMap((file) => readCacheFile<Pack>(file) ?? [])) {
      keys.forEach((key, index) => void facts.set(key, () => decode(bytes.subarray(ends[index - 1], ends[index]))));
    }
    return { packs, facts };
  });

  constructor(private readonly folder: string) {}

  get(files: Files, path: string): StoredFacts | undefined {
    return this.stored().facts.get(keyOf(files, path) ?? "")?.();
  }

  /** Parses those of the paths whose content is new. */
  async fill(snapshot: Snapshot, paths: Iterable<string>, options: ExtractOptions): Promise<void> {
    const { facts } = this.stored();
    const missing = new Map<string, string>();
    for (const path of paths) {
      const key = keyOf(snapshot.files, path);
      if (key && !facts.has(key)) missing.set(key, path);
      if (turnIsOver()) await nextTurn();
    }
    if (missing.size === 0) return;
    await extractAll(snapshot, [...missing.values()], options, (path, extracted) => {
      const key = keyOf(snapshot.files, path) ?? "";
      facts.set(key, () => extracted);
      this.unsaved.push(key);
    });
  }

  /** Writes what is new. A merge keeps the facts of the snapshots in use. */
  save(inUse: Files[]): void {
    if (this.unsaved.length === 0) return;
    const { packs, facts } = this.stored();
    const merge = packs.length >= MOST_PACKS;
    if (merge) {
      const needed = new Set(inUse.flatMap((files) => [...files.keys()].map((path) => keyOf(files, path))));
      const spare = [...facts.keys()].filter((key) => !needed.has(key));
      for (const key of spare.slice(0, -MOST_SPARE_FACTS)) facts.delete(key);
    }
    const keys = merge ? [...facts.keys()] : this.unsaved;
    const parts = keys.flatMap((key) => facts.get(key)?.() ?? []).map(encode);
    const file = join(this.folder, `${uniqueName()}.facts`);
    const pack: Pack = { keys, ends: endsOf(parts), bytes: Buffer.concat(parts) };
    if (writeCacheFile(file, pack) && merge) packs.forEach(removeCacheFile);
    if (merge) packs.length = 0;
    packs.push(file);
    this.unsaved = [];
  }
}
