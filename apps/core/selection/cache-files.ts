import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { crc32 } from "node:zlib";
import { hashText } from "../languages/hash.ts";

// A cache is disposable: what cannot be read is rebuilt, and what cannot be written is only slower next time.

/** Over all repositories. Those written longest ago go first. */
const MOST_BYTES = 2 ** 30;

const CHECKSUM_BYTES = 4;

/** The build sets it from the analysers' sources. */
const ANALYSER_VERSION = process.env.TIA_ANALYSER_VERSION ?? "source";

export const cacheFolder = (home: string, key: string): string =>
  join(home, "cache", "index", hashText(`${ANALYSER_VERSION} ${key}`).toString(36));

/** What `writeCacheFile` stored, unless the file is missing or damaged. */
export function readCacheFile<Value>(file: string): Value | undefined {
  try {
    const bytes = readFileSync(file);
    const content = bytes.subarray(0, -CHECKSUM_BYTES);
    return bytes.readUInt32LE(content.length) === crc32(content) ? deserialize(content) : undefined;
  } catch {
    return undefined;
  }
}

export const uniqueName = (): string => `${Date.now().toString(36)}-${Math.random().toString(36).slice(2)}`;

/** Other processes see the whole file or none of it. Tells whether it was written. */
export function writeCacheFile(file: string, value: unknown): boolean {
  const content = serialize(value);
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(content));
  const partial = `${file}.${uniqueName()}.partial`;
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    writeFileSync(partial, content);
    writeFileSync(partial, checksum, { flag: "a" });
    renameSync(partial, file);
    return true;
  } catch {
    removeCacheFile(partial);
    return false;
  }
}

export function removeCacheFile(file: string): void {
  try {
    rmSync(file, { recursive: true });
  } catch {
    // Another process was first.
  }
}

export function cacheEntries(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** Keeps the folders beside `inUse` within the size bound. */
export function trimCaches(inUse: string, mostBytes = MOST_BYTES): void {
  const folders = cacheEntries(dirname(inUse)).map((folder) => {
    const stats = cacheEntries(folder).flatMap((file) => statSync(file, { throwIfNoEntry: false }) ?? []);
    const writtenAt = Math.max(0, ...stats.map((stat) => stat.mtimeMs));
    return { folder, writtenAt, bytes: stats.reduce((sum, stat) => sum + stat.size, 0) };
  });
  let total = 0;
  for (const { folder, bytes } of folders.sort((a, b) => b.writtenAt - a.writtenAt)) {
    total += bytes;
    if (total > mostBytes && folder !== inUse) removeCacheFile(folder);
  }
}
