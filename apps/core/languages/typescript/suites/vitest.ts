import { folderOf, foldersAbove, joinPath } from "../../../paths.ts";
import type { Alias } from "../link/modules.ts";
import { isRelative } from "../link/specifiers.ts";
import { at, entriesAt, isFields, itemsOf, textsAt, type Value } from "../value.ts";
import {
  excluded,
  globsIn,
  included,
  objectsIn,
  readWords,
  regexOf,
  SOURCE,
  type Start,
  type Suite,
  suiteOf,
  texts,
  withFlags,
} from "./suite.ts";

const DEFAULT_INCLUDE = [`**/*.{test,spec}.${SOURCE}`];
const TYPE_TESTS = ["**/*.{test,spec}-d.{ts,tsx,mts,cts}"];
const SET_UP = ["setupFiles", "globalSetup", "environment", "snapshotSerializers", "runner", "snapshotEnvironment"];

export interface VitestFiles {
  hasConfig(folder: string): boolean;
  /** The value of the config that a project extends, and the files behind it. */
  read(path: string): Pick<Start, "value" | "configs">;
}

function aliasesIn(config: Value, root: string): Alias[] {
  const settings = itemsOf([...at(config, "resolve", "alias"), ...at(config, "test", "alias")]);
  const pairs = settings.flatMap((setting): [Value, Value][] =>
    isFields(setting) && setting.find ? [[setting.find, setting.replacement ?? null]] : entriesAt(setting),
  );
  return pairs.flatMap(([find, replacement]) =>
    textsAt(replacement).map((text): Alias => {
      const regex = typeof find === "string" ? undefined : regexOf(find);
      return (specifier) => {
        const fits = regex ? regex.test(specifier) : `${specifier}/`.startsWith(`${find}`.replace(/\/?$/, "/"));
        if (!fits) return [];
        const replaced = regex ? specifier.replace(regex, text) : text + specifier.slice(`${find}`.length);
        return isRelative(replaced) || replaced.startsWith("/")
          ? [`/${joinPath(root, replaced)}`]
          : [replaced, `/${joinPath(root, replaced)}`];
      };
    }),
  );
}

function projectSuite(start: Start, folder: string): Suite {
  const config = start.value;
  const root = joinPath(folder, [...textsAt(config, "root"), ...textsAt(config, "test", "root")].at(-1) ?? "");
  const scanned = joinPath(root, textsAt(config, "test", "dir").at(-1) ?? "");
  const include = texts(included(at(config, "test", "include"), DEFAULT_INCLUDE));
  const checksTypes =
    at(config, "test", "typecheck", "enabled").includes(true) ||
    start.harness.flags?.some((flag) => flag.startsWith("--typecheck"));
  if (checksTypes) include.push(...texts(included(at(config, "test", "typecheck", "include"), TYPE_TESTS)));
  const exclude = texts(excluded(config, "test", "exclude")).flatMap((glob) => [`!${glob}`, `!${glob}/**`]);
  const compilers = [...at(config, "esbuild"), ...at(config, "oxc", "jsx")];
  const option = (...names: string[]) => names.flatMap((name) => textsAt(compilers, name));
  return suiteOf(start, {
    root,
    matches: globsIn(scanned, [...include, ...exclude]),
    matchesInline: globsIn(scanned, [...textsAt(config, "test", "includeSource"), ...exclude]),
    setUp: SET_UP.flatMap((name) => textsAt(config, "test", name)).map((text) => text.replace(/^\//, "./")),
    aliases: aliasesIn(config, root),
    jsxSources: option("jsxImportSource", "importSource"),
    jsxFactories: option("jsxFactory", "jsxFragment", "pragma", "pragmaFrag"),
  });
}

export function vitestSuites(given: Start, files: VitestFiles): Suite[] {
  const words = readWords(given.words, /^(-c|-r|--(config|root|dir|environment|project|reporter|pool))$/);
  const start = withFlags(given, words.flags(/^(-r|--(root|dir|environment|globals|dom|pool|typecheck.*))$/));
  const { value, harness } = start;
  const folder = joinPath(harness.root, words.values(/^(-r|--root)$/).at(-1) ?? "");
  const isWorkspace = /vitest\.(workspace|projects)\./.test(harness.config ?? "");
  const listed = isWorkspace ? [value] : [...at(value, "test", "projects"), ...at(value, "test", "workspace")];
  if (listed.length === 0) return [projectSuite(start, folder)];

  const projects = itemsOf(listed);
  const isProject = globsIn(folder, texts(projects));
  const isDefaultTest = globsIn(folder, DEFAULT_INCLUDE);
  // A list that only running the config would tell may hold any folder.
  const isUnknown = !isWorkspace && projects.includes(null);
  const folders = suiteOf(start, {
    matches: (path) =>
      isDefaultTest(path) &&
      (isUnknown || foldersAbove(path).some((above) => isProject(above) && !files.hasConfig(above))),
    adopts: (config) => isProject(config) || isProject(folderOf(config)),
    setUp: textsAt(value, "test", "globalSetup"),
  });
  const inline = objectsIn(listed).map((project) => {
    const [base] = textsAt(project, "extends").map((path) => files.read(joinPath(folder, path)));
    const inherited =
      base?.value ?? (at(project, "extends").includes(true) ? value : { test: { globalSetup: folders.setUp } });
    const configs = [...start.configs, ...(base?.configs ?? [])];
    return projectSuite({ ...start, configs, value: { $all: [inherited, project] } }, folder);
  });
  return [...inline, folders];
}
