import { folderOf, isInside, joinPath } from "../../../paths.ts";
import type { LinkedFile } from "../../language.ts";
import { pathsNamed } from "../../named-files.ts";
import { anythingIn, declarationNode, fileNode, folderNode, type Node } from "../../nodes.ts";
import type { Code } from "../facts.ts";
import { loadNode, READS_FILES, RUNS_NAMED_CODE } from "./graph-nodes.ts";
import type { Scope } from "./scope.ts";
import { isToolConfig } from "./settings.ts";
import { isRelative, wildcardIn } from "./specifiers.ts";

type Edge = [to: Node, when?: Node];

/** A glob of source files, as libraries take to find entities or migrations. */
const CODE_GLOB = /\/\*.*\.([cm]?[jt]sx?|\{.*\}|\w+\{.*\})$/;

/** What configs share. Like a config, it lists modules and patterns, and loads none of them. */
const CONFIG_PART =
  /(^|\/)((vite|vitest|jest)[.-](shared|base|common|alias(es)?)|(scripts|config|build)\/alias(es)?)\.[cm]?[jt]s$/;

const always = (node: Node): Edge => [node];
const whenRun = (node: Node): Edge => [node, RUNS_NAMED_CODE];

/** The files and folders that a string may name, a module with no extension or one that is not built too. */
function placesNamed({ project, files, packages }: Scope, from: string, text: string): readonly string[] {
  const folder = folderOf(from);
  const star = text.indexOf("*");
  if (isRelative(text)) {
    const path = joinPath(folder, star < 0 ? text : folderOf(text.slice(0, star)));
    if (project.has(path) || project.hasFolder(path)) return [path];
    const modules = files.at(path);
    if (modules.length > 0) return modules;
  }
  const named = pathsNamed(project, from, text);
  if (named.length > 0 || !/\/.*\.[cm]?js$/.test(text)) return named;
  return files.at(joinPath(packages.rootOf(folder), text.replace(/^(\*\/|\.\.?\/)+/, "")));
}

const runnable = ({ isCode, suites }: Scope, paths: readonly string[]): string[] =>
  paths.filter((path) => isCode(path) && !suites.testAt(path));

function edgesToFolder(scope: Scope, from: string, folder: string, text: string, isSure: boolean): Edge[] {
  const isAround = isInside(from, folder);
  // A folder around the file is only a base for other paths, unless it is listed.
  if (isAround && !text.includes("*", 1)) return [];
  const { scripts, hasTests } = scope.codeUnder(folder);
  // Libraries load all the routes, migrations or models of a folder that they are given, so it holds no tests.
  const isLoadable = !isAround && !hasTests;
  const isExact = isRelative(text) || /\w\/\w/.test(text);
  const loaded = isLoadable || isExact ? scripts.flatMap(scope.wholeNodes) : [];
  const read = isLoadable || scope.suites.testAt(from) ? scripts : [];
  return [
    [folderNode(folder)],
    ...loaded.map(isLoadable && isSure ? always : whenRun),
    ...read.map((script): Edge => [fileNode(script), READS_FILES]),
  ];
}

function edgesToNamed(scope: Scope, from: string, written: string): Edge[] {
  const { project } = scope;
  const text = written.replace(/^\*\*/, "*");
  if (CODE_GLOB.test(text)) {
    const pattern = text
      .replace(/^\*\//, "")
      .replace(/\*.*\*/, "*")
      .replace(/\.?\{.*\}$/, "");
    const matched = globbed(scope, from, pattern) ?? [];
    if (matched.length > 0) return matched.map(always);
  }
  const places = placesNamed(scope, from, text);
  // A loader elsewhere may be given a module's name, relative to a folder of its own.
  if (places.length === 0 && /\/[\w-]+$/.test(text))
    return [".js", ".ts"]
      .flatMap((extension) => pathsNamed(project, from, text + extension))
      .flatMap(scope.wholeNodes)
      .map(whenRun);
  return places.flatMap((path): Edge[] => {
    if (path === from) return [];
    if (!project.has(path)) return edgesToFolder(scope, from, path, text, text !== written || isRelative(text));
    if (!scope.isCode(path)) return [[fileNode(path)]];
    return [
      ...scope.wholeNodes(path).map(text.includes("/") ? always : whenRun),
      [fileNode(path), READS_FILES],
      // A script may start those beside it by names that it builds.
      ...runnable(scope, project.filesIn(folderOf(path))).map((sibling) => whenRun(loadNode(sibling))),
    ];
  });
}

/** What a computed import can load, or undefined if its pattern does not tell. */
function globbed(scope: Scope, from: string, pattern: string): Node[] | undefined {
  const { project } = scope;
  const star = pattern.indexOf("*");
  if (star < 0) return scope.useNodes(scope.load(from, pattern));
  if (star === 0) return undefined;
  const start = pattern.slice(0, star);
  const folders = isRelative(start)
    ? [joinPath(folderOf(from), folderOf(start))]
    : pathsNamed(project, from, `${start.replace(/^[@~#$]\w*\//, "")}*`);
  if (folders.length === 0) {
    const { outside, nodes } = scope.load(from, `${start}_`);
    return outside && !start.startsWith("file:") ? nodes : undefined;
  }
  const name =
    start.slice(start.lastIndexOf("/") + 1) + pattern.slice(pattern.lastIndexOf("*")).replace(/\.[cm]?[jt]sx?$/, "");
  return folders.flatMap((folder) => {
    const wanted = joinPath(folder, name);
    const fits = (path: string) => wildcardIn(wanted, path) !== undefined;
    return project
      .filesUnder(folder)
      .filter((path) => fits(path) || fits(path.replace(/(\/index)?\.\w+$/, "")) || fits(path.replace(/\.\w+$/, "")))
      .filter((path) => !scope.suites.testAt(path))
      .flatMap(scope.wholeNodes);
  });
}

/** Links the files that strings name, and those that computed imports may load. */
export function linkNamedFiles(scope: Scope, file: LinkedFile, { units }: Code): void {
  if (isToolConfig(file.path) || CONFIG_PART.test(file.path)) return;
  let namesCode = false;
  const blind: Node[] = [];
  for (const { name, paths, globs } of units) {
    if (!paths && !globs) continue;
    const node = declarationNode(file.path, name);
    let edges = (paths ?? []).flatMap((text) => edgesToNamed(scope, file.path, text));
    namesCode ||= edges.some(([, when]) => when !== undefined);
    for (const pattern of globs ?? []) {
      const loaded = globbed(scope, file.path, pattern);
      if (!loaded) blind.push(node);
      edges = edges.concat((loaded ?? [RUNS_NAMED_CODE]).map(always));
    }
    for (const [to, when] of new Map(edges.map((edge) => [edge.join(), edge])).values()) file.edge(node, to, when);
  }
  if (!namesCode) for (const node of blind) file.edge(node, anythingIn(scope.packages.rootOf(folderOf(file.path))));
}
