/**
 * A config's value, as far as syntax tells it. `null` is a part that only running the config would tell. A regular
 * expression is `{$regex}`, another file's value is `{$import}`, and a merge or a choice of values is `{$all}`.
 */
export type Value = string | number | boolean | null | Value[] | Fields;
export type Fields = { [key: string]: Value };

export const isFields = (value: Value | undefined): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** The values that a value may stand for, with lists flattened. */
export function itemsOf(value: Value | undefined): Value[] {
  if (value === undefined) return [];
  if (Array.isArray(value)) return value.flatMap(itemsOf);
  return isFields(value) && value.$all ? itemsOf(value.$all) : [value];
}

/** Everything found at a path of keys. */
export function at(value: Value | undefined, ...keys: string[]): Value[] {
  let found = value === undefined ? [] : [value];
  for (const key of keys)
    found = itemsOf(found).flatMap((item) => (isFields(item) && Object.hasOwn(item, key) ? [item[key] ?? null] : []));
  return found;
}

export const textsAt = (value: Value | undefined, ...keys: string[]): string[] =>
  itemsOf(at(value, ...keys)).filter((item) => typeof item === "string");

export const entriesAt = (value: Value | undefined, ...keys: string[]): [string, Value][] =>
  itemsOf(at(value, ...keys)).flatMap((item) => (isFields(item) ? Object.entries(item) : []));

/** Every string in a value, at any depth. */
export const textsIn = (value: Value | undefined): string[] =>
  itemsOf(value).flatMap((item) => {
    if (typeof item === "string") return [item];
    return isFields(item) ? textsIn(Object.values(item)) : [];
  });

export const DEPENDENCY_FIELDS = ["dependencies", "devDependencies", "optionalDependencies", "peerDependencies"];
