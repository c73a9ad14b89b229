import { isDeepStrictEqual } from "node:util";
import { z } from "zod";

export type Fields = Record<string, unknown>;

/** The name of TIA's entry among an agent's MCP servers. */
export const ENTRY_NAME = "tia";

/** The syntax of an agent's config file. `table` is the top-level field that lists the MCP servers. */
export interface ConfigFormat {
  /** An error names the line, and quotes none, since the file holds secrets. */
  parse(text: string, path: string): Fields;
  /** Changes as little text as it can, so that comments and layout stay. */
  replaceEntry(text: string, table: string, old: Fields | undefined, entry: Fields): string;
}

export const fields = z.record(z.string(), z.unknown());

export const fieldsAt = (value: unknown, ...path: string[]): Fields | undefined =>
  path.reduce((parent, name) => fields.safeParse(parent?.[name]).data, fields.safeParse(value).data);

/** Whether two parsed values say the same. A TOML table has no prototype, which a clone gives it. */
export const sameData = (a: unknown, b: unknown): boolean => isDeepStrictEqual(structuredClone(a), structuredClone(b));

export const changedFields = (old: Fields, entry: Fields): string[] =>
  Object.keys({ ...entry, ...old }).filter((name) => !sameData(old[name], entry[name]));
