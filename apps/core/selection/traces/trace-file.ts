import { join } from "node:path";
import { hashText } from "../../languages/hash.ts";
import { readCacheFile, writeCacheFile } from "../cache-files.ts";
import { mergeTraceSets, type TraceSet } from "./trace-set.ts";

// A checkout's traces are in a file, since `tia affected` does not open the database.

const fileOf = (home: string, checkout: string) => join(home, "traces", hashText(checkout).toString(36));

export const readTraces = (home: string, checkout: string): TraceSet | undefined =>
  readCacheFile(fileOf(home, checkout));

export function addTraces(home: string, checkout: string, traces: TraceSet): void {
  writeCacheFile(fileOf(home, checkout), mergeTraceSets(readTraces(home, checkout), traces));
}
