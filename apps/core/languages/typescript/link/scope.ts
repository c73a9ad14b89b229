import { folderOf } from "../../../paths.ts";
import type { Project } from "../../language.ts";
import { anythingIn, fileNode, type Node } from "../../nodes.ts";
import type { Outline } from "../facts.ts";
import { createSuites } from "../suites/suites.ts";
import { createFiles } from "./files.ts";
import { exportsNode, loadNode, membersNode } from "./graph-nodes.ts";
import { createModules, type Loaded } from "./modules.ts";
import { createPackages } from "./packages.ts";
import { createReferences } from "./references.ts";
import { createTsconfigs } from "./tsconfig.ts";

export type Scope = ReturnType<typeof createScope>;

/** All that linking a file may ask about the project. */
export function createScope(project: Project<Outline>) {
  const packages = createPackages(project);
  const tsconfigs = createTsconfigs(project, packages);
  const files = createFiles(project, packages, tsconfigs);
  const modules = createModules(project, packages, tsconfigs, files);
  const suites = createSuites(project, packages, modules);
  const cached = project.memo("load", (key) => {
    const [folder = "", specifier = ""] = key.split("\0");
    return modules.resolve(folder, specifier, suites.aliasesFor(folder));
  });
  const loadIn = (folder: string, specifier: string): Loaded => cached(`${folder}\0${specifier}`);
  const load = (path: string, specifier: string): Loaded => loadIn(folderOf(path), specifier);
  const isCode = (path: string) => project.outline(path)?.module !== undefined;
  /** MDX and Astro files import code, and are not read. */
  const assetNodes = (path: string): Node[] =>
    /\.(mdx|astro)$/.test(path) ? [fileNode(path), anythingIn(packages.rootOf(folderOf(path)))] : [fileNode(path)];
  /** What loading a file and using any of it reaches. */
  const wholeNodes = (path: string): Node[] => {
    const classes = project.outline(path)?.module?.classes.map((name) => membersNode(path, name));
    return classes ? [loadNode(path), exportsNode(path), ...classes] : assetNodes(path);
  };
  return {
    project,
    packages,
    tsconfigs,
    files,
    modules,
    suites,
    load,
    loadIn,
    isCode,
    wholeNodes,
    /** The code in a folder, at any depth, that is no test. */
    codeUnder: project.memo("code under", (folder) => {
      const code = project.filesUnder(folder).filter(isCode);
      const scripts = code.filter((path) => !suites.testAt(path));
      return { scripts, hasTests: scripts.length < code.length };
    }),
    ...createReferences(project, load),
    /** What loading a module reaches. */
    loadNodes: ({ files, nodes }: Loaded): Node[] => [
      ...files.flatMap((path) => (isCode(path) ? loadNode(path) : assetNodes(path))),
      ...nodes,
    ],
    /** What loading a module and using any of it reaches. */
    useNodes: ({ files, nodes }: Loaded): Node[] => [...files.flatMap(wholeNodes), ...nodes],
  };
}
