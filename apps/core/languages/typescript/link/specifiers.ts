import { isFields, textsIn, type Value } from "../value.ts";

export const isRelative = (specifier: string): boolean => /^\.\.?(\/|$)/.test(specifier);

/** `@scope/name/a` as `@scope/name` and `./a`. */
export function splitSpecifier(specifier: string): { name: string; subpath: string } {
  const name = /^(@[^/]*\/)?[^/]*/.exec(specifier)?.[0] ?? specifier;
  return { name, subpath: `.${specifier.slice(name.length)}` };
}

/** What the `*` of a pattern stands for in the text; "" if a pattern with none equals it. */
export function wildcardIn(pattern: string, text: string): string | undefined {
  const star = pattern.indexOf("*");
  if (star < 0) return pattern === text ? "" : undefined;
  const suffix = pattern.slice(star + 1);
  const fits = text.length >= pattern.length - 1 && text.startsWith(pattern.slice(0, star)) && text.endsWith(suffix);
  return fits ? text.slice(star, text.length - suffix.length) : undefined;
}

/** The value of the pattern that fits best, as Node and TypeScript choose it, and what its `*` stands for. */
export function bestMatch<Target>(patterns: [string, Target][], text: string): [Target, string] | undefined {
  const rank = (pattern: string) => (pattern.includes("*") ? pattern.indexOf("*") + pattern.length / 1000 : Infinity);
  let best: [string, Target] | undefined;
  for (const entry of patterns)
    if (wildcardIn(entry[0], text) !== undefined && (!best || rank(entry[0]) > rank(best[0]))) best = entry;
  return best && [best[1], wildcardIn(best[0], text) ?? ""];
}

/** The targets that a package's `exports` or `imports` give a subpath, under any conditions, since each runner sets its own. */
export function mappedTargets(map: Value | undefined, subpath: string): string[] {
  if (map === undefined) return [];
  const bySubpath = isFields(map) && Object.keys(map).some((key) => /^[.#]/.test(key));
  const [target = null, wildcard = ""] = bestMatch(bySubpath ? Object.entries(map) : [[".", map]], subpath) ?? [];
  return textsIn(target).map((text) => text.split("*").join(wildcard));
}
