import { folderOf, foldersAbove, isInside, joinPath, nameOf } from "../../paths.ts";
import { type PythonProject, provided } from "./facts.ts";
import { STANDARD_MODULES } from "./library.ts";
import type { Settings } from "./settings.ts";

/** The path of a `.py` file, or of a folder for a namespace package. */
export type Module = string;

export const isFile = (module: Module): boolean => module.endsWith(".py");

/** The folder of a module's submodules, if it is a package. */
export const packageFolder = (module: Module): string | undefined =>
  isFile(module) ? (nameOf(module) === "__init__.py" ? folderOf(module) : undefined) : module;

/** The last part of a module's dotted name. */
export const moduleName = (module: Module): string => nameOf(packageFolder(module) ?? module.slice(0, -".py".length));

/** Finds modules as Python's import system does. `sys.path` is not known, so each likely root counts. */
export function moduleFinder(project: PythonProject, settings: Settings) {
  const isPackage = (folder: string) => project.has(joinPath(folder, "__init__.py"));

  /** The module at a path with no extension. */
  function at(path: string): Module | undefined {
    if (isPackage(path)) return joinPath(path, "__init__.py");
    if (project.has(`${path}.py`)) return `${path}.py`;
    return path === "" || project.hasFolder(path) ? path : undefined;
  }

  const nearRoots = project.memo("roots", (folder) => {
    const around = [folder, ...foldersAbove(folder)];
    const configured = settings.pytest(folder)?.settings.pythonPath ?? [];
    const roots = around.flatMap((root) => [
      ...(root === "" || !isPackage(root) || project.has(joinPath(root, "manage.py")) ? [root] : []),
      joinPath(root, "src"),
    ]);
    return new Set([...roots, ...configured.map((path) => joinPath(settings.rootOf(folder), path))]);
  });

  const editsSysPath = project.memo("sys.path", (folder) =>
    project
      .providers(provided.editsSysPath)
      .some((path) => isInside(folder, folderOf(path)) || path.includes("settings")),
  );

  const absolute = project.memo("import", (key): Module[] => {
    const [folder = "", dotted = ""] = key.split("\0");
    const [top = ""] = dotted.split(".");
    const roots = [...new Set([...project.named(top), ...project.named(`${top}.py`)].map(folderOf))];
    const under = (candidates: string[]) =>
      candidates.flatMap((root) => {
        const module = at(joinPath(root, dotted.replaceAll(".", "/")));
        const holdsCode = (path: string) => project.filesUnder(path).some(isFile);
        // A namespace package loses to any real one, the standard library's too.
        const counts = module !== undefined && (isFile(module) || (!STANDARD_MODULES.has(top) && holdsCode(module)));
        return counts ? [module] : [];
      });
    const near = under(roots.filter((root) => nearRoots(folder).has(root)));
    if (near.some(isFile) || STANDARD_MODULES.has(top)) return near;
    return [...new Set([...near, ...under(roots.filter((root) => !isPackage(root) || editsSysPath(folder)))])];
  });

  /** The modules that an import in the file `from` may mean. None means that it is outside the repository. */
  function find(from: string, written: string): readonly Module[] {
    const dotted = written.replace(/^\.+/, "");
    const levels = written.length - dotted.length;
    if (levels === 0) {
      const [top = ""] = dotted.split(".", 1);
      const mayExist = project.named(top).length > 0 || project.named(`${top}.py`).length > 0;
      return mayExist ? absolute(`${folderOf(from)}\0${dotted}`) : [];
    }
    const module = at(joinPath(folderOf(from), "../".repeat(levels - 1) + dotted.replaceAll(".", "/")));
    return module === undefined ? [] : [module];
  }

  function submodule(module: Module, name: string): Module | undefined {
    const folder = packageFolder(module);
    return folder === undefined ? undefined : at(joinPath(folder, name));
  }

  /** The package that is loaded before this file. */
  const parentOf = (file: string): Module | undefined =>
    foldersAbove(packageFolder(file) ?? file)
      .map((folder) => joinPath(folder, "__init__.py"))
      .find((path) => project.has(path));

  /** The files that a computed import, with `*` for the unknown part, may load. */
  function matching(from: string, pattern: string): readonly string[] {
    const star = pattern.indexOf("*");
    if (star < 0) return find(from, pattern).filter(isFile);
    const last = pattern.match(/^\*\.(\w+)$/)?.[1];
    if (last)
      return project
        .named(`${last}.py`)
        .concat(project.named(last).flatMap((path) => at(path) ?? []))
        .filter(isFile);
    const [, parent, start = ""] = pattern.slice(0, star).match(/^(\.+|[\w.]+\.)(\w*)$/) ?? [];
    if (!parent) return [];
    return find(from, parent.replace(/(\w)\.$/, "$1")).flatMap((module) => {
      const folder = packageFolder(module);
      const prefix = folder ? `${folder}/${start}` : start;
      const files = folder === undefined ? [] : project.filesUnder(folder);
      return files.filter((path) => isFile(path) && path.startsWith(prefix) && !settings.isTestFile(path));
    });
  }

  return { find, submodule, parentOf, matching };
}

export type Modules = ReturnType<typeof moduleFinder>;
