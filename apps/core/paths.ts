// Paths in a repository are relative to its root and use `/`. The root itself is "".

export const folderOf = (path: string): string => path.slice(0, Math.max(path.lastIndexOf("/"), 0));

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);

/** With its dot and in lower case, or "" if there is none. */
export function extensionOf(path: string): string {
  const dot = path.lastIndexOf(".");
  return dot > path.lastIndexOf("/") ? path.slice(dot).toLowerCase() : "";
}

/** The folders around a path, from the nearest to the root. */
export function foldersAbove(path: string): string[] {
  const folders = [];
  for (let folder = path; folder !== ""; ) {
    folder = folderOf(folder);
    folders.push(folder);
  }
  return folders;
}

export const isInside = (path: string, folder: string): boolean =>
  folder === "" || (path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/"));

/** `path`, which lies inside `folder`, as seen from there. */
export const relativeTo = (folder: string, path: string): string =>
  folder === "" ? path : path.slice(folder.length + 1);

/** Joins and normalises. A path that leaves the repository starts with `..`. */
export function joinPath(folder: string, relative: string): string {
  const parts = folder === "" ? [] : folder.split("/");
  for (const part of relative.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}
