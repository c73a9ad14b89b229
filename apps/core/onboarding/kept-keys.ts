import { join } from "node:path";
import { z } from "zod";
import { parseConfig } from "../config/config-file.ts";
import { readOptional } from "../config/locations.ts";
import { writePrivateFile } from "./private-file.ts";

export const keptKeysPath = (home: string): string => join(home, "keys.json");

/** The keys that `tia setup` kept, by the URL of the server that each one is for. */
export function keptKeys(home: string): Record<string, string> {
  const path = keptKeysPath(home);
  return parseConfig(readOptional(path) ?? "", path, z.record(z.string(), z.string()));
}

export function keepKey(home: string, server: string, key: string): void {
  writePrivateFile(keptKeysPath(home), `${JSON.stringify({ ...keptKeys(home), [server]: key }, null, 2)}\n`);
}
