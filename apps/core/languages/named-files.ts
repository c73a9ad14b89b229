import { folderOf, isInside, joinPath, nameOf } from "../paths.ts";
import type { Project } from "./language.ts";
import { fileNode, folderNode, type Node } from "./nodes.ts";

/** Longer text is prose or data. */
const LONGEST_PATH = 240;

/** Whether a string literal is worth keeping in the facts for `pathsNamed`. */
export const mayBePath = (text: string): boolean =>
  text.length <= LONGEST_PATH && /^[^\n\t<>|"?;=]*[\p{L}\p{N}*][^\n\t<>|"?;=]*$/u.test(text) && !text.includes("://");

/**
 * The files and folders that a string in the file `from` may name: the one relative to it, else each whose path ends
 * so. A glob, or a built string with `*` for each unknown part, names the folder before its first `*`.
 */
export function pathsNamed(project: Project, from: string, text: string): readonly string[] {
  const slashed = text.replaceAll("\\", "/").replace(/^\*\//, "");
  const star = slashed.indexOf("*");
  const literal = star < 0 ? slashed : folderOf(slashed.slice(0, star));
  const ending = joinPath("", literal).replace(/^(\.\.(\/|$))+/, "");
  if (ending === "") return [];
  const candidates = project.named(nameOf(ending));
  if (candidates.length === 0) return candidates;
  const beside = joinPath(folderOf(from), literal);
  if (literal.startsWith(".") && candidates.includes(beside)) return [beside];
  return candidates.filter((path) => path === ending || path.endsWith(`/${ending}`));
}

/** The nodes of what `pathsNamed` finds. A bare word that matches a folder around `from` is chance, not a reference. */
export function nodesNamed(project: Project, from: string, text: string): Node[] {
  return pathsNamed(project, from, text).flatMap((path) => {
    if (project.has(path)) return [fileNode(path)];
    return isInside(from, path) && !/[/\\]/.test(text) ? [] : [folderNode(path)];
  });
}
