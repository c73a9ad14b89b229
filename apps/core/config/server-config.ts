import { isIP } from "node:net";
import { join } from "node:path";
import { z } from "zod";
import { configReader } from "./config-file.ts";
import type { Limits } from "./limits.ts";
import { SERVER_CONFIG_FILE } from "./locations.ts";

const addresses = z.array(
  z.union([z.string().refine(isIP), z.cidrv4(), z.cidrv6()], 'write an address or a range, such as "10.0.0.0/8"'),
);
const webUrl = z.url({ protocol: /^https?$/, error: 'write a URL, such as "https://tia.example.com"' });
const limit = z.int().positive().optional();

const serverConfig = z.strictObject({
  host: z.string().min(1).default("127.0.0.1"),
  port: z.int().min(0).max(65535).default(3100),
  publicUrl: webUrl.transform((url) => url.replace(/\/+$/, "")).optional(),
  allowedIps: addresses.optional(),
  trustedProxies: addresses.default([]),
  allowedOrigins: z.array(webUrl.transform((url) => new URL(url).origin)).default([]),
  allowedHosts: z.array(z.hostname('write a host name with no port, such as "tia"').toLowerCase()).default([]),
  contactInfo: z.string().default("Ask the person who runs this server for an API key."),
  // Agents drop a call after 60 s.
  jobAfterSeconds: z.number().positive().max(3600).default(45),
  retentionDays: z.int().positive().max(36_500).optional(),
  limits: z
    .strictObject({
      requestBytes: limit,
      uploadBytes: limit,
      keyUploadBytes: limit,
      nestingDepth: limit,
      repositoryFiles: limit,
      sourceFileBytes: limit,
      flakyRuns: limit,
      testRunSeconds: limit,
      requestsPerMinute: limit,
      newKeysPerHour: limit,
    } satisfies Record<keyof Limits, unknown>)
    .optional(),
});

export type ServerConfig = z.output<typeof serverConfig>;

export const serverConfigReader = (configDir: string, report?: (message: string) => void): (() => ServerConfig) =>
  configReader(join(configDir, SERVER_CONFIG_FILE), serverConfig, report);
