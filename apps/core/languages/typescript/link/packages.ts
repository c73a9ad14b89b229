import { folderOf, foldersAbove, joinPath } from "../../../paths.ts";
import type { Project } from "../../language.ts";
import { declarationNode, type Node } from "../../nodes.ts";
import { LOCKFILES } from "../dialects.ts";
import type { Outline } from "../facts.ts";
import { DEPENDENCY_FIELDS, entriesAt, textsAt, type Value } from "../value.ts";

export interface Package {
  folder: string;
  /** The path of its package.json. */
  path: string;
  manifest: Value;
  /** Each name with its ranges. */
  dependencies: Map<string, string>;
}

export type Packages = ReturnType<typeof createPackages>;

/** The folder itself, then those around it. */
export const foldersFrom = (folder: string): string[] => [folder, ...foldersAbove(folder)];

export function createPackages(project: Project<Outline>) {
  const inFolder = project.memo("package", (folder): Package | undefined => {
    const path = joinPath(folder, "package.json");
    const manifest = project.outline(path)?.value;
    if (manifest === undefined) return undefined;
    const dependencies = new Map<string, string>();
    for (const [name, range] of DEPENDENCY_FIELDS.flatMap((field) => entriesAt(manifest, field)))
      dependencies.set(name, `${dependencies.get(name) ?? ""}${JSON.stringify(range)}`);
    return { folder, path, manifest, dependencies };
  });

  /** The packages that hold a folder, nearest first. */
  const around = project.memo("packages around", (folder) => foldersFrom(folder).flatMap((at) => inFolder(at) ?? []));

  const lockfileFor = project.memo("lockfile", (folder) =>
    foldersFrom(folder)
      .map((at) => LOCKFILES.map((name) => joinPath(at, name)).filter((path) => project.has(path)))
      .find((paths) => paths.length > 0),
  );

  const lockedNodes = (folder: string, name: string): Node[] =>
    (lockfileFor(folder) ?? []).map((lockfile) => declarationNode(lockfile, name));

  return {
    inFolder,
    around,
    lockfileFor,
    lockedNodes,
    rootOf: (folder: string): string => around(folder)[0]?.folder ?? "",
    named: (name: string): Package[] => project.providers(name).flatMap((path) => inFolder(folderOf(path)) ?? []),
    dependsOn: (folder: string, name: string): boolean => around(folder).some((at) => at.dependencies.has(name)),
    /** What changes when another version of a package is installed for the folder. */
    installedNodes(folder: string, name: string): Node[] {
      const owner = around(folder).find((at) => at.dependencies.has(name));
      return owner ? [declarationNode(owner.path, name)] : lockedNodes(folder, name);
    },
    launcherFor(folder: string): string | undefined {
      const declared = around(folder).flatMap(({ manifest }) => textsAt(manifest, "packageManager"));
      const [hint] = [...declared, ...(lockfileFor(folder) ?? [])];
      return hint && (/(?:^|\/)(pnpm|yarn|bun)[^/]*$/.exec(hint)?.[1] ?? "npm");
    },
  };
}
