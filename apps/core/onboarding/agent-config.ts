import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import { readOptional } from "../config/locations.ts";
import { TiaError } from "../errors.ts";
import { askGit } from "../git/git.ts";
import type { Agent } from "./agents/agent.ts";
import { ENTRY_NAME, type Fields, fieldsAt, sameData } from "./formats/format.ts";
import { writePrivateFile } from "./private-file.ts";

const KEY_HEADER = /^(authorization|x-api-key)$/i;
/** Fields of an old entry that would bring another key, or keep the server switched off. */
const REPLACED_FIELDS = /^(bearer_token|bearer_token_env_var|enabled)$/;

/** TIA's entry in one of the agent's config files. */
export const readEntry = (agent: Agent, path: string, table = [agent.table]): Fields | undefined =>
  fieldsAt(agent.format.parse(readOptional(path) ?? "", path), ...table, ENTRY_NAME);

/** A config file that holds only `entry`. */
export const configSnippet = (agent: Agent, entry: Fields): string =>
  agent.format.replaceEntry("", agent.table, undefined, entry);

/** The key that an entry sends: its own, or that of the variable which it names. */
export function keyOfEntry(agent: Agent, entry: Fields, env: NodeJS.ProcessEnv): string | undefined {
  const keyIn = (headers: unknown) =>
    Object.entries(fieldsAt(headers) ?? {}).find(([name]) => KEY_HEADER.test(name))?.[1];
  const text = String(keyIn(entry[agent.headersField]) ?? "").replace(/^Bearer\s*/i, "");
  const variable = /\{(?:env:)?(\w+)/.exec(text)?.[1] ?? keyIn(entry.env_http_headers) ?? entry.bearer_token_env_var;
  return (typeof variable === "string" ? env[variable] : text) || undefined;
}

/** Whether git tracks the file, as it does in a repository of dotfiles. */
export async function isTracked(path: string): Promise<boolean> {
  if (!existsSync(path)) return false;
  const real = realpathSync(path);
  return Boolean(await askGit(dirname(real), ["ls-files", "--", basename(real)]));
}

export function writeEntry(agent: Agent, path: string, entry: Fields): void {
  // Read as it is, so that its line ends stay.
  const text = readOptional(path) === undefined ? "" : readFileSync(path, "utf8").replace(/^\uFEFF/, "");
  writePrivateFile(path, withEntry(agent, text, path, entry));
}

/** The config's text with TIA's entry set. It checks its own result, so no other setting can be lost. */
export function withEntry(agent: Agent, text: string, path: string, wanted: Fields): string {
  const { format, table } = agent;
  const config = format.parse(text, path);
  const old = fieldsAt(config, table, ENTRY_NAME);
  // What the user added for one server, such as a proxy's secret, must not go to another.
  const entry = old && old.url === wanted.url ? merge(old, wanted) : wanted;
  if (sameData(old, entry)) return text;
  const expected = { ...config, [table]: { ...fieldsAt(config, table), [ENTRY_NAME]: entry } };
  try {
    const edited = format.replaceEntry(text, table, old, entry);
    if (sameData(format.parse(edited, path), expected)) return edited;
  } catch {
    // The same advice holds.
  }
  throw new TiaError(
    "invalid_config",
    `${path}: cannot add an entry to "${table}" as it is written, so the file is unchanged. Write "${table}" once, as a plain table, or remove it.`,
  );
}

const without = (fields: Fields, names: RegExp): Fields =>
  Object.fromEntries(Object.entries(fields).filter(([name]) => !names.test(name)));

/** The old entry's other settings and headers stay. */
function merge(old: Fields, wanted: Fields): Fields {
  const entry = { ...without(old, REPLACED_FIELDS), ...wanted };
  for (const name of Object.keys(old).filter((name) => name.endsWith("headers"))) {
    const headers = { ...without(fieldsAt(old, name) ?? {}, KEY_HEADER), ...fieldsAt(wanted, name) };
    if (Object.keys(headers).length > 0) entry[name] = headers;
    else delete entry[name];
  }
  return entry;
}
