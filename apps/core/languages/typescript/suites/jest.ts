import { folderOf, foldersAbove, isInside, joinPath } from "../../../paths.ts";
import type { Alias } from "../link/modules.ts";
import { at, entriesAt, itemsOf, textsAt, textsIn, type Value } from "../value.ts";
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

const DEFAULT_MATCH = [`**/__tests__/**/*.${SOURCE}`, `**/?(*.)+(spec|test).${SOURCE}`];
const SET_UP = [
  ...["setupFiles", "setupFilesAfterEnv", "globalSetup", "globalTeardown", "testEnvironment", "preset", "resolver"],
  ...["snapshotSerializers", "snapshotResolver", "runner", "testRunner"],
];

function projectSuite(start: Start, folder: string): Suite {
  const config = start.value;
  const root = joinPath(folder, textsAt(config, "rootDir").at(-1)?.replace("<rootDir>", ".") ?? "");
  const placed = (text: string) =>
    /^(<rootDir>|\.)/.test(text) ? `/${joinPath(root, text.replace("<rootDir>", "./"))}` : text;
  // Jest matches regular expressions against absolute paths.
  const pattern = (value: Value) =>
    regexOf(
      typeof value === "string" ? value.replace(/<rootDir>(\/\.(?=\/))?/, root === "" ? "^" : `^/${root}`) : value,
    );
  const regexes = itemsOf(at(config, "testRegex"))
    .filter((value) => value !== null)
    .map(pattern);
  const globs = texts(included(at(config, "testMatch"), regexes.length > 0 ? [] : DEFAULT_MATCH));
  const fitsGlob = globsIn(
    "",
    globs.map((glob) => glob.replace(/<rootDir>\/?((\.\.?\/)*)/, (_, up) => `${joinPath(root, up) || "."}/`)),
  );
  const ignored = [...excluded(config, "testPathIgnorePatterns"), ...excluded(config, "modulePathIgnorePatterns")].map(
    pattern,
  );
  const inRoot = (text: string) => joinPath(root, text.replace("<rootDir>", "./"));
  const roots = texts(included(at(config, "roots"), ["."])).map(inRoot);
  const searched = [...textsAt(config, "modulePaths"), ...textsAt(config, "moduleDirectories")].filter(
    (text) => text !== "node_modules",
  );
  const mappers = entriesAt(config, "moduleNameMapper").map(([key, targets]): Alias => {
    const regex = regexOf(key);
    return (specifier) => {
      const match = regex.exec(specifier);
      const fill = (target: string) => target.replace(/\$(\d)/g, (_, group) => match?.[Number(group)] ?? "");
      return match
        ? textsAt(targets).map((target) => (target.startsWith("$") ? fill(target) : placed(fill(target))))
        : [];
    };
  });
  const transformers = entriesAt(config, "transform").flatMap(([, transformer]) => textsAt(transformer));
  const isTsJest = [...textsAt(config, "preset"), ...transformers].some((name) => name.startsWith("ts-jest"));
  return suiteOf(start, {
    root,
    matches: (path) =>
      roots.some((around) => isInside(path, around)) &&
      (fitsGlob(path) || regexes.some((regex) => regex.test(`/${path}`))) &&
      !ignored.some((regex) => regex.test(`/${path}`)),
    setUp: [...SET_UP.flatMap((name) => textsAt(config, name)), ...transformers].map(placed),
    aliases: [
      ...mappers,
      (specifier) => (specifier.startsWith(".") ? [] : searched.map((text) => `/${inRoot(text)}/${specifier}`)),
    ],
    jsxSources: textsIn(at(config, "transform")).filter((text) => text.startsWith("preact")),
    checksTypes: isTsJest && !/"isolatedModules":true|"diagnostics":false/.test(JSON.stringify(config)),
  });
}

export function jestSuites(given: Start, hasConfig: (folder: string) => boolean): Suite[] {
  const words = readWords(given.words, /^(-c|--(config|env|rootDir|testEnvironment))$/);
  const usesModules = given.words.some((word) => word.includes("--experimental-vm-modules"));
  const flags = words.flags(/^(-i|--(runInBand|env|rootDir|testEnvironment|forceExit))$/);
  const start = withFlags(given, [...(usesModules ? ["--experimental-vm-modules"] : []), ...flags]);
  const { value, harness } = start;
  const [rootDir] = words.values(/^--rootDir$/);
  // Where a part of the config is not known, it may set `rootDir`, and the package is the wider guess.
  const isKnown =
    ![...itemsOf(value), ...itemsOf(at(value, "projects")), ...at(value, "rootDir")].includes(null) ||
    textsAt(value, "rootDir").length > 0;
  const folder =
    rootDir === undefined && harness.config && isKnown
      ? folderOf(harness.config)
      : joinPath(harness.root, rootDir ?? "");
  const projects = itemsOf(at(value, "projects"));
  if (projects.length === 0) return [projectSuite(start, folder)];
  const isProject = globsIn(
    folder,
    texts(projects).map((glob) => glob.replace("<rootDir>", ".")),
  );
  const defaults = projectSuite({ ...start, value: { globalSetup: at(value, "globalSetup") } }, folder);
  const folders: Suite = {
    ...defaults,
    matches: (path) =>
      defaults.matches(path) &&
      (projects.includes(null) || foldersAbove(path).some((above) => isProject(above) && !hasConfig(above))),
    adopts: (config) => isProject(config) || isProject(folderOf(config)),
  };
  const inline = objectsIn(at(value, "projects")).map((project) => {
    // Jest leaves an inline project's relative `rootDir` to the folder that it starts in.
    const isFromStart = textsAt(project, "rootDir").some((text) => text.startsWith("."));
    return projectSuite({ ...start, value: project }, isFromStart ? harness.root : folder);
  });
  return [...inline, folders];
}
