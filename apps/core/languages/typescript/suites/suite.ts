import picomatch from "picomatch";
import { lazy } from "../../../collections.ts";
import { isInside, joinPath, relativeTo } from "../../../paths.ts";
import type { Harness } from "../../test.ts";
import type { Alias } from "../link/modules.ts";
import { at, isFields, itemsOf, type Value } from "../value.ts";

export type Matcher = (path: string) => boolean;

/** The test files that one config, or one project in it, runs. */
export interface Suite {
  harness: Harness;
  /** The folder that its settings are relative to. */
  root: string;
  matches: Matcher;
  /** The source files whose `import.meta.vitest` blocks it runs. */
  matchesInline?: Matcher;
  /** Whether it runs another config as one of its projects. */
  adopts?: Matcher;
  /** The files that set it up. */
  configs: string[];
  /** The modules that it loads for each test. Those that start with `/` are paths in the repository. */
  setUp: string[];
  aliases: Alias[];
  jsxSources: string[];
  jsxFactories: string[];
  checksTypes?: boolean;
  browser?: boolean;
}

/** How a runner is started: in a folder, perhaps with a config, and with the words after its name in a script. */
export interface Start {
  harness: Harness;
  /** The config's value, with its imports filled in. */
  value: Value;
  configs: string[];
  words: string[];
}

export const suiteOf = ({ harness, configs }: Start, settings: Partial<Suite> & Pick<Suite, "matches">): Suite => ({
  ...{ harness, configs, root: harness.root, setUp: [], aliases: [], jsxSources: [], jsxFactories: [] },
  ...settings,
});

export const SOURCE = "{js,jsx,mjs,cjs,ts,tsx,mts,cts}";

export const anyOf =
  (matchers: readonly Matcher[]): Matcher =>
  (path) =>
    matchers.some((matches) => matches(path));

/** Matches the paths that fit a glob relative to `root`, and no glob that starts with `!`. */
export function globsIn(root: string, globs: readonly string[]): Matcher {
  const compile = (list: readonly string[]) =>
    anyOf(
      list.map((glob) => {
        const [, up = "", rest = ""] = /^((?:\.\.?\/)*)(.*)$/s.exec(glob) ?? [];
        const folder = joinPath(root, up);
        // A warm run matches one file, so most globs need never be compiled.
        const fits = lazy(() => picomatch(rest.replace(/\/$/, "") || "**", { dot: true }));
        const start = joinPath(folder, /^([\w-]+\/)*/.exec(rest)?.[0] ?? "");
        return (path) => isInside(path, start) && fits()(relativeTo(folder, path));
      }),
    );
  const isNegated = (glob: string) => /^!(?!\()/.test(glob);
  const included = compile(globs.filter((glob) => !isNegated(glob)));
  const excluded = compile(globs.filter(isNegated).map((glob) => glob.slice(1)));
  return (path) => included(path) && !excluded(path);
}

/** A config's regular expression. One that is not valid matches nothing. */
export function regexOf(value: Value): RegExp {
  try {
    const source = isFields(value) ? value.$regex : value;
    return typeof source === "string" ? new RegExp(source) : /$^/;
  } catch {
    return /$^/;
  }
}

/** The patterns that choose test files. The defaults stand in for a setting that is missing or only known by running it. */
export function included(settings: readonly Value[], defaults: readonly string[]): Value[] {
  const items = settings.length === 0 ? [null] : itemsOf([...settings]);
  return items.flatMap((item): readonly Value[] => (item === null ? defaults : [item]));
}

/** The patterns that surely leave files out: those of the last setting, less any that depend on a condition. */
export function excluded(config: Value, ...keys: string[]): Value[] {
  const sure = (value: Value | undefined): Value[] => {
    if (Array.isArray(value)) return value.flatMap(sure);
    if (isFields(value) && value.$all) return value.$choice ? [] : sure(value.$all);
    return value ? [value] : [];
  };
  return sure(at(config, ...keys).at(-1));
}

/** The objects in a list. One that spreads or merges others stays one object. */
export function objectsIn(value: Value): Value[] {
  if (Array.isArray(value)) return value.flatMap(objectsIn);
  if (!isFields(value)) return [];
  if (!Array.isArray(value.$all)) return [value];
  const hasList = (part: Value): boolean =>
    Array.isArray(part) || (isFields(part) && Array.isArray(part.$all) && part.$all.some(hasList));
  if (value.$choice || hasList(value)) return objectsIn(value.$all);
  return itemsOf(value).some(isFields) ? [value] : [];
}

export const texts = (values: readonly Value[]): string[] => values.filter((value) => typeof value === "string");

/** Splits a command's words. `valued` matches the options that take the next word. */
export function readWords(words: readonly string[], valued: RegExp) {
  const options: [name: string, value?: string][] = [];
  const operands: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    const [name = "", value] = word.split(/=(.*)/s);
    if (!word.startsWith("-")) operands.push(word);
    else if (word !== "--") options.push([name, value ?? (valued.test(name) ? words[++index] : undefined)]);
  }
  const named = (name: RegExp) => options.filter(([option]) => name.test(option));
  return {
    operands,
    has: (name: RegExp) => named(name).length > 0,
    values: (name: RegExp) => named(name).flatMap(([, value]) => value ?? []),
    /** The options, as words again. */
    flags: (name: RegExp) =>
      named(name).flatMap(([option, value]) => {
        if (value === undefined) return [option];
        return valued.test(option) ? [option, value] : [`${option}=${value}`];
      }),
  };
}

export const withFlags = (start: Start, flags: string[]): Start =>
  flags.length === 0 ? start : { ...start, harness: { ...start.harness, flags } };
