import { mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseEnv } from "node:util";
import envPaths from "env-paths";
import { codeOf, messageOf, TiaError } from "../errors.ts";
import { decodeText } from "../text.ts";

export const SERVER_CONFIG_FILE = "config/server.conf.json";

export interface Locations {
  /** All stored data and caches. */
  home: string;
  /** Holds `.env`, `config/server.conf.json`, `monitors.conf.json` and `impact-rules.conf.json`. */
  configDir: string;
  /** The process's variables, over the `TIA_` variables of `.env`. */
  env: NodeJS.ProcessEnv;
}

/** Only `serve` and `keys` pass `defaultConfigDir`: a cloned project's files must not choose where tokens go. */
export function locate(processEnv: NodeJS.ProcessEnv, defaultConfigDir?: string): Locations {
  const defaultHome = processEnv.TIA_HOME || envPaths("tia", { suffix: "" }).data;
  const configDir = resolve(processEnv.TIA_CONFIG_DIR || defaultConfigDir || defaultHome);
  const env = { ...processEnv };
  for (const [name, value] of readDotEnv(join(configDir, ".env"))) {
    if (name.startsWith("TIA_")) env[name] = processEnv[name] || value;
  }
  const home = processEnv.TIA_HOME ? resolve(defaultHome) : resolve(configDir, env.TIA_HOME || defaultHome);
  return { home, configDir, env };
}

/** Line by line, since Node 20 drops the variable that follows an indented comment or a line of spaces. */
function readDotEnv(path: string): [string, string | undefined][] {
  const text = readOptional(path) ?? "";
  refuseOtherEncodings(text, path);
  return text.split(/[\r\n]/).flatMap((line) => Object.entries(parseEnv(`${line.trim()}\n`)));
}

/** Windows PowerShell writes UTF-16, which reads as text full of NULs. */
export function refuseOtherEncodings(text: string, fileName: string): void {
  if (text.includes("\0")) throw new TiaError("invalid_config", `${fileName} is not UTF-8 text. Save it as UTF-8.`);
}

/** Creates a folder in `home`, and `home` itself, for this user only. */
export function homeFolder(home: string, ...parts: string[]): string {
  const path = join(home, ...parts);
  mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/** The text of a config file, if there is one. */
export function readOptional(path: string): string | undefined {
  try {
    return decodeText(readFileSync(path));
  } catch (error) {
    // A folder named `.env` is a Python environment.
    if (codeOf(error) === "ENOENT" || (codeOf(error) === "EISDIR" && path.endsWith(".env"))) return undefined;
    throw new TiaError("invalid_config", `Cannot read ${path}: ${messageOf(error)}. Make it a readable file.`);
  }
}
