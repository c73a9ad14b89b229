import { append } from "../../collections.ts";
import { folderOf, foldersAbove, joinPath, relativeTo } from "../../paths.ts";
import { declarationNode, type Node } from "../nodes.ts";
import { type Definition, type GoProject, moduleKey } from "./facts.ts";

export interface Member {
  node: Node;
  kind: Definition["kind"];
  package: string;
  inTest: boolean;
}

export const isTestFile = (path: string): boolean => path.endsWith("_test.go");

/** Finds modules, packages and their names. Build tags are ignored, so a name may have several declarations. */
export function packageFinder(project: GoProject) {
  /** The module around a folder. With no `go.mod`, the repository is a module with no name. */
  const moduleOf = project.memo("module", (folder) => {
    const root = [folder, ...foldersAbove(folder)].find((above) => project.has(joinPath(above, "go.mod"))) ?? "";
    const { module = "", requires = [], replaced = [] } = project.outline(joinPath(root, "go.mod")) ?? {};
    return { root, path: module, requires, replaced };
  });

  const indexOf = (inTest: boolean) =>
    project.memo(inTest ? "test package" : "package", (folder) => {
      const members = new Map<string, Member[]>();
      const packages = new Set<string>();
      for (const path of project.filesIn(folder)) {
        const outline = path.endsWith(".go") && isTestFile(path) === inTest ? project.outline(path) : undefined;
        if (!outline) continue;
        const { package: name = "", names = [] } = outline;
        packages.add(name);
        for (const [member, kind] of names)
          append(members, member, { node: declarationNode(path, member), kind, package: name, inTest });
      }
      return { members, packages: [...packages] };
    });
  const [sources, tests] = [indexOf(false), indexOf(true)];

  /** The folder of an imported package, if the repository has it. */
  const cachedFolder = project.memo("import", (key) => {
    const [root = "", path = ""] = key.split("\0");
    const own = moduleOf(root);
    for (const prefix of [path, ...foldersAbove(path)]) {
      const roots = [
        ...(prefix === own.path ? [root] : []),
        ...own.replaced.flatMap(([replaced, folder]) => (replaced === prefix ? joinPath(root, folder) : [])),
        ...project.providers(moduleKey(prefix)).map(folderOf),
      ];
      const folders = roots.map((candidate) => joinPath(candidate, relativeTo(prefix, path)));
      const found = folders.find((folder) => sources(folder).packages.length > 0);
      if (found !== undefined) return found;
    }
    // Before modules, a package was imported by the repository's address and its folder.
    const parts = own.path === "" && path.includes(".") ? path.split("/") : [];
    return parts.length < 3
      ? undefined
      : [parts.slice(3).join("/")].find((folder) => sources(folder).packages.includes(parts.at(-1) ?? ""));
  });

  return {
    moduleOf,
    folderOfImport: (from: string, path: string) => cachedFolder(`${moduleOf(from).root}\0${path}`),
    /** The name that importing a folder binds. A `main` beside a library is a script that build tags leave out. */
    nameOf: (folder: string) => sources(folder).packages.find((name) => name !== "main" && name !== ""),
    members: (folder: string, name: string, withTests: boolean): Member[] => [
      ...(sources(folder).members.get(name) ?? []),
      ...((withTests && tests(folder).members.get(name)) || []),
    ],
    importPath: (folder: string) => joinPath(moduleOf(folder).path, relativeTo(moduleOf(folder).root, folder)),
  };
}

export type Packages = ReturnType<typeof packageFinder>;
