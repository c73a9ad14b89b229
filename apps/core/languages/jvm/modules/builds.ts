import { folderOf, foldersAbove, isInside, joinPath, nameOf, relativeTo } from "../../../paths.ts";
import type { Project } from "../../language.ts";
import type { Harness } from "../../test.ts";
import { type GradleOutline, keys, type Outline } from "../facts.ts";
import { type GradleProject, taskOf } from "./gradle-task.ts";
import { isGradleScript, SETTINGS_SCRIPTS, sourceSetOf } from "./layout.ts";

/** A type-safe accessor spells a project's path in camel case, with dots. */
const spelling = (project: string) => project.toLowerCase().replace(/[-_]/g, "").replace(/[:/]/g, ".");

const BUILD_FILES = ["build.gradle.kts", "build.gradle", "pom.xml"];

const BUILD_LOGIC_PLUGIN = /^(kotlin-dsl|java-gradle-plugin|groovy-gradle-plugin)$/;

/** The Gradle and Maven builds of a repository. */
export class Builds {
  readonly gradleProject: (module: string) => GradleProject;
  /** For a module of build logic, the root of the build that it configures. */
  readonly buildConfiguredBy: (module: string) => string | undefined;
  private readonly moduleOfFolder: (folder: string) => string;
  private readonly harnessOfSet: (key: string) => Harness | undefined;
  private readonly projectsOf: (root: string) => { path: string; folder: string }[];
  private readonly project: Project<Outline>;

  constructor(project: Project<Outline>) {
    this.project = project;
    this.moduleOfFolder = project.memo("jvm module", (folder) => this.findModule(folder));
    this.harnessOfSet = project.memo("jvm harness", (key) => this.findHarness(folderOf(key), nameOf(key)));
    this.gradleProject = project.memo("gradle project", (module) => this.readProject(module));
    this.buildConfiguredBy = project.memo("gradle logic", (module) => this.findConfiguredBuild(module));
    this.projectsOf = project.memo("gradle projects", (root) =>
      SETTINGS_SCRIPTS.flatMap((name) => project.outline(joinPath(root, name))?.gradle?.includes ?? []).map(
        ([path, folder]) => ({ path, folder: joinPath(root, folder ?? path.replaceAll(":", "/")) }),
      ),
    );
  }

  moduleOf(path: string): string {
    const sourceSet = sourceSetOf(path);
    return this.moduleOfFolder(sourceSet ? joinPath(sourceSet.module, "src") : folderOf(path));
  }

  /** Undefined where no task runs the tests in the file. */
  harnessOf(path: string): Harness | undefined {
    const module = this.moduleOf(path);
    // Some multiplatform projects have `jvm/test` for `src/jvmTest`.
    const platform = /^(?!src\/)(\w+)\/test\//.exec(relativeTo(module, path))?.[1];
    return this.harnessOfSet(joinPath(module, sourceSetOf(path)?.name ?? (platform ? `${platform}Test` : "test")));
  }

  /** The folders of resources that a file's code can read from its own module. */
  resourcesOf(path: string): string[] {
    const sets = new Set(["main", "test", sourceSetOf(path)?.name ?? "test"]);
    return [...sets].map((name) => joinPath(this.moduleOf(path), `src/${name}/resources`));
  }

  /** The folder of the settings script that a folder belongs to. */
  gradleRoot(folder: string): string | undefined {
    const hasSettings = (above: string) => SETTINGS_SCRIPTS.some((name) => this.project.has(joinPath(above, name)));
    return [folder, ...foldersAbove(folder)].find(hasSettings);
  }

  /** The folder of a Gradle project that `module` names by its path or accessor. */
  folderOfProject(module: string, name: string): string | undefined {
    const root = this.gradleRoot(module) ?? "";
    const included = this.projectsOf(root).find(({ path }) => spelling(path) === spelling(name))?.folder;
    const plain = joinPath(root, name.replaceAll(":", "/"));
    return [included, plain].find((folder) => folder !== undefined && this.project.hasFolder(folder));
  }

  /** The script of a project: `build.gradle`, or one that is named after its folder. */
  scriptOf(module: string): string | undefined {
    const names = ["build", nameOf(module)].flatMap((name) => [`${name}.gradle.kts`, `${name}.gradle`]);
    return names.map((name) => joinPath(module, name)).find((path) => this.project.has(path));
  }

  private findConfiguredBuild(module: string): string | undefined {
    const buildSrc = [module, ...foldersAbove(module)].find((folder) => nameOf(folder) === "buildSrc");
    if (buildSrc !== undefined) return folderOf(buildSrc);
    const root = this.gradleRoot(module);
    const isLogic = root && this.gradleProject(module).plugins.some((plugin) => BUILD_LOGIC_PLUGIN.test(plugin));
    return isLogic ? this.gradleRoot(folderOf(root)) : undefined;
  }

  private findModule(folder: string): string {
    const hasBuildFile = (above: string) => BUILD_FILES.some((name) => this.project.has(joinPath(above, name)));
    const nearest = [folder, ...foldersAbove(folder)].find(hasBuildFile);
    if (nameOf(folder) !== "src") return nearest ?? "";
    // A Gradle project needs no script of its own.
    const parent = folderOf(folder);
    const root = this.gradleRoot(parent);
    const isIncluded = root !== undefined && this.projectsOf(root).some((one) => one.folder === parent);
    return isIncluded || this.scriptOf(parent) !== undefined ? parent : (nearest ?? parent);
  }

  private findHarness(module: string, sourceSet: string): Harness | undefined {
    const { project } = this;
    const launcher = (root: string, name: string) => (project.has(joinPath(root, name)) ? { launcher: "wrapper" } : {});
    const hasScript = this.scriptOf(module) !== undefined;
    if (!hasScript && project.has(joinPath(module, "pom.xml"))) {
      const root = this.reactorOf(module);
      return sourceSet === "main" ? undefined : { runner: "maven", root, module, ...launcher(root, "mvnw") };
    }
    const root = this.gradleRoot(module) ?? (hasScript ? module : undefined);
    if (root === undefined) return { runner: "unknown", root: module };
    const hasManifest = project.has(joinPath(module, "src/main/AndroidManifest.xml"));
    const name = taskOf(sourceSet, this.gradleProject(module), hasManifest);
    if (name === undefined) return undefined;
    const path = this.projectPath(root, module);
    // Gradle finds a project by its folder too, whatever name the settings compute for it.
    const where =
      path === undefined
        ? { task: name, flags: [`--project-dir=${relativeTo(root, module)}`] }
        : { task: `${path}:${name}` };
    return { runner: "gradle", root, module, ...where, ...launcher(root, "gradlew") };
  }

  private projectPath(root: string, module: string): string | undefined {
    if (module === root) return "";
    const projects = this.projectsOf(root);
    // Where the settings compute the folders, a project is still named like its folder.
    const included =
      projects.find(({ folder }) => folder === module) ??
      projects.find(({ folder }) => nameOf(folder) === nameOf(module) && !this.project.hasFolder(folder));
    return included && `:${included.path}`;
  }

  /** The outermost Maven project that builds a module. */
  private reactorOf(module: string): string {
    return foldersAbove(module).reduce((inner, folder) => {
      const modules = this.project.outline(joinPath(folder, "pom.xml"))?.maven?.modules ?? [];
      return modules.some((name) => joinPath(folder, name.replace(/\/pom\.xml$/, "")) === inner) ? folder : inner;
    }, module);
  }

  private readProject(module: string): GradleProject {
    const { project } = this;
    const root = this.gradleRoot(module) ?? module;
    const gradleOf = (path: string | undefined) => (path === undefined ? undefined : project.outline(path)?.gradle);
    const ids = new Map(project.outline(joinPath(root, "gradle/libs.versions.toml"))?.plugins);
    const idOf = (plugin: string) => ids.get(plugin) ?? plugin;
    const registered = project.providers(keys.registersPlugins).flatMap((path) => gradleOf(path)?.registers ?? []);
    const outlines: GradleOutline[] = [];
    const paths = new Set([this.scriptOf(module)]);
    for (const path of paths) {
      const outline = gradleOf(path);
      if (!outline) continue;
      outlines.push(outline);
      const plugins = outline.plugins.map(idOf);
      const classes = registered.filter(([plugin]) => plugins.includes(idOf(plugin))).map(([, name]) => name);
      const precompiled = plugins.flatMap((id) => [`${id}.gradle.kts`, `${id}.gradle`]);
      const used = [
        ...[...classes, ...outline.calls].flatMap((name) => project.providers(keys.buildLogic(name))),
        ...[...precompiled, ...outline.calls.filter(isGradleScript)].flatMap((name) => project.named(name)),
      ];
      for (const next of used) if (isInside(next, root)) paths.add(next);
    }
    return {
      plugins: outlines.flatMap(({ plugins }) => plugins.map(idOf)),
      flavors: outlines.find(({ flavors }) => flavors)?.flavors,
      targets: outlines.flatMap(({ targets }) => targets),
      testTasks: [...outlines, gradleOf(this.scriptOf(root))].flatMap((outline) => outline?.testTasks ?? []),
      dependencies: outlines.flatMap(({ dependencies }) => dependencies),
      testDependencies: outlines.flatMap(({ testDependencies }) => testDependencies),
    };
  }
}
