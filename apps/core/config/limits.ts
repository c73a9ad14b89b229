import { existsSync } from "node:fs";
import { join } from "node:path";
import { TiaError } from "../errors.ts";
import { type Locations, SERVER_CONFIG_FILE } from "./locations.ts";

const MB = 1024 * 1024;

/** `limits` in the server's config file overrides these. */
export const DEFAULT_LIMITS = {
  requestBytes: 4 * MB,
  uploadBytes: 200 * MB,
  keyUploadBytes: 1024 * MB,
  nestingDepth: 200,
  repositoryFiles: 500_000,
  sourceFileBytes: 2 * MB,
  flakyRuns: 200,
  testRunSeconds: 30 * 60,
  requestsPerMinute: 600,
  newKeysPerHour: 10,
};

export type Limits = typeof DEFAULT_LIMITS;

/** For commands that need no other setting: it loads no schema unless there is a file to check. */
export async function loadLimits({ configDir }: Locations): Promise<Limits> {
  if (!existsSync(join(configDir, SERVER_CONFIG_FILE))) return DEFAULT_LIMITS;
  const { serverConfigReader } = await import("./server-config.ts");
  return { ...DEFAULT_LIMITS, ...serverConfigReader(configDir)().limits };
}

/** The refusal past a limit. `what` reads like "The upload is too large". */
export const limitExceeded = (what: string, name: keyof Limits, limit: number): TiaError =>
  new TiaError(
    // Unlike the others, a rate limit passes with time.
    /Per(Minute|Hour)$/.test(name) ? "rate_limited" : "limit_exceeded",
    `${what}: the limit is ${limit}. To raise it, set limits.${name} in ${SERVER_CONFIG_FILE}.`,
  );
