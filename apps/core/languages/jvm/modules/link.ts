import { folderOf, joinPath, nameOf, relativeTo } from "../../../paths.ts";
import { fileNode, folderNode, type Node } from "../../nodes.ts";
import { keys } from "../facts.ts";
import { CONTAINER, classpath, testing } from "../link/nodes.ts";
import type { File, Workspace } from "../link/source.ts";

/** Libraries read these from the class path, though no code names them. */
const IMPLICIT_RESOURCE =
  /^(logback|log4j|simplelogger|junit-platform|robolectric|kotest|mockito-extensions|META-INF\/(?!services)|(application|reference)\.conf|hibernate|ValidationMessages)/;

const IS_BUILD_LOGIC = "it is build logic, which may affect every module";

function declare(file: File, governs: string, widens: string): Node {
  return file.declare({ name: "<build>", kind: "config", hash: file.body.hash, widens, governs });
}

/** Source code in `buildSrc` or in an included build of plugins. */
export function linkBuildLogic({ builds }: Workspace, file: File): void {
  const root = builds.buildConfiguredBy(builds.moduleOf(file.path));
  if (root !== undefined && !file.path.includes("src/test/")) declare(file, root, IS_BUILD_LOGIC);
}

export function linkBuildFile(workspace: Workspace, file: File): void {
  const { builds, project } = workspace;
  const folder = folderOf(file.path);
  const { maven } = file.outline;
  if (maven) {
    const modulesOf = (ids: string[]) => ids.flatMap((id) => project.providers(keys.artifact(id))).map(folderOf);
    linkModule(workspace, file, modulesOf(maven.dependencies), modulesOf(maven.testDependencies));
    return;
  }
  const configured = builds.buildConfiguredBy(builds.moduleOf(file.path));
  if (configured !== undefined) declare(file, configured, IS_BUILD_LOGIC);
  else if (builds.scriptOf(folder) === file.path) {
    const { dependencies, testDependencies } = builds.gradleProject(folder);
    const modulesOf = (names: string[]) => names.flatMap((name) => builds.folderOfProject(folder, name) ?? []);
    linkModule(workspace, file, modulesOf(dependencies), modulesOf(testDependencies));
  } else if (/^(package-info\.java|gradle\.(properties|lockfile))$/.test(nameOf(file.path)))
    declare(file, folder, "it applies to all code in its folder");
  else {
    const above = file.path.replace(/(^|\/)(\.mvn|gradle)\/.*|\/?[^/]*$/, "");
    declare(file, builds.gradleRoot(folder) ?? above, "it configures the whole build");
  }
}

/** Build files hide nothing: they only add the modules that are on the class path with no import. */
function linkModule({ builds, project }: Workspace, file: File, dependencies: string[], forTests: string[]): void {
  const module = folderOf(file.path);
  file.edge(classpath(module), declare(file, module, "it configures how its module is built"));
  for (const other of new Set(dependencies)) file.edge(classpath(module), classpath(other));
  for (const other of new Set(forTests)) file.edge(testing(module), classpath(other));
  for (const folder of builds.resourcesOf(file.path).filter((one) => project.hasFolder(one))) {
    const users = folder === joinPath(module, "src/main/resources") ? classpath(module) : testing(module);
    // A container finds templates, migrations and settings by convention.
    file.edge(CONTAINER, folderNode(folder), users);
    for (const path of project.filesUnder(folder))
      if (IMPLICIT_RESOURCE.test(relativeTo(folder, path))) file.edge(users, fileNode(path));
  }
}
