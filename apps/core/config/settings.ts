import { z } from "zod";
import { TiaError } from "../errors.ts";
import { describeIssue } from "./config-file.ts";
import { DEFAULT_LIMITS, type Limits } from "./limits.ts";
import type { Locations } from "./locations.ts";
import { type ServerConfig, serverConfigReader } from "./server-config.ts";

const PORT_FIX = "write a number from 0 to 65535";

const variables = z.object({
  TIA_DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, "write postgresql://USER:PASSWORD@HOST/DATABASE, or leave it unset for SQLite")
    // The driver reads a URL with no host as one for a Unix socket.
    .refine(
      (url) => URL.canParse(url.replace("@/", "@socket/")),
      "not a URL; escape / ? # in the password, as %2F %3F %23",
    )
    .optional(),
  TIA_HOST: z.string().optional(),
  TIA_PORT: z.coerce.number(PORT_FIX).int(PORT_FIX).min(0, PORT_FIX).max(65535, PORT_FIX).optional(),
  TIA_LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(["trace", "debug", "info", "warn", "error", "fatal", "silent"]))
    .optional(),
});

export interface Settings extends Locations {
  /** PostgreSQL. With none, the store is SQLite in `home`. */
  databaseUrl: string | undefined;
  logLevel: string | undefined;
  host: string;
  port: number;
  limits: Limits;
  /** The server's config as last edited. `host`, `port` and `limits` are read once, at the start. */
  server(): ServerConfig;
}

/** `report` hears of a bad edit to the server's config file. */
export function loadSettings(locations: Locations, report?: (message: string) => void): Settings {
  const parsed = variables.safeParse(Object.fromEntries(Object.entries(locations.env).filter(([, value]) => value)));
  if (!parsed.success) throw new TiaError("invalid_config", parsed.error.issues.map(describeIssue).join("\n"));
  const server = serverConfigReader(locations.configDir, report);
  const { host, port, limits } = server();
  return {
    ...locations,
    databaseUrl: parsed.data.TIA_DATABASE_URL,
    logLevel: parsed.data.TIA_LOG_LEVEL,
    host: parsed.data.TIA_HOST ?? host,
    port: parsed.data.TIA_PORT ?? port,
    limits: { ...DEFAULT_LIMITS, ...limits },
    server,
  };
}
