import { join } from "node:path";
import { hashText } from "../languages/hash.ts";
import { readCacheFile, writeCacheFile } from "../selection/cache-files.ts";
import { addTraces } from "../selection/traces/trace-file.ts";
import { unpackTraces } from "./traces.ts";

/** Beside the checkout's traces, so that whoever deletes those gets the stored ones again. */
const versionFile = (home: string, root: string) => join(home, "traces", `${hashText(root).toString(36)}.version`);

/** The version of the stored traces that a checkout's own already hold, or "". */
export const teamTracesVersion = (home: string, root: string): string => readCacheFile(versionFile(home, root)) ?? "";

/** `data` is in base64. */
export async function keepTeamTraces(home: string, root: string, { version, data }: { version: string; data: string }) {
  addTraces(home, root, await unpackTraces(Buffer.from(data, "base64")));
  writeCacheFile(versionFile(home, root), version);
}
