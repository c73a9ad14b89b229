import { folderOf, foldersAbove, joinPath, nameOf } from "../../paths.ts";
import type { PytestSettings, PythonProject } from "./facts.ts";
import { MANIFESTS } from "./manifests.ts";

export const DEFAULT_PYTEST: PytestSettings = {
  files: ["test_*.py", "*_test.py"],
  classes: ["Test"],
  functions: ["test"],
  pythonPath: [],
  doctests: false,
};

/** In the order in which pytest tries them. */
const PYTEST_CONFIGS = [
  "pytest.toml",
  ".pytest.toml",
  "pytest.ini",
  ".pytest.ini",
  "pyproject.toml",
  "tox.ini",
  "setup.cfg",
];

/** pytest's patterns are `fnmatch`'s, whose `*` crosses folders. */
const fnmatch = (pattern: string) =>
  pattern
    .replace(/[.+^${}()|\\]/g, "\\$&")
    .replaceAll("*", ".*")
    .replaceAll("?", ".")
    .replace(/\[(?![^\]]+\])/g, "\\[")
    .replaceAll("[!", "[^");

function matcher(sources: string[]): (text: string) => boolean {
  try {
    const pattern = new RegExp(`^(${sources.join("|")})$`);
    return (text) => pattern.test(text);
  } catch {
    return () => false;
  }
}

/** A name matches a prefix, or a whole pattern. */
const nameMatcher = (patterns: string[]) =>
  matcher(patterns.map((pattern) => fnmatch(pattern) + (/[*?[]/.test(pattern) ? "" : ".*")));

/** What the files around a folder say about its tests. */
export function settingsReader(project: PythonProject) {
  const nearest = (
    folder: string,
    names: readonly string[],
    counts: (path: string) => unknown = (path) => project.has(path),
  ) => [folder, ...foldersAbove(folder)].flatMap((above) => names.map((name) => joinPath(above, name))).find(counts);

  const pytest = project.memo("pytest", (folder) => {
    const path = nearest(folder, PYTEST_CONFIGS, (candidate) => project.outline(candidate)?.pytest);
    const outline = path === undefined ? undefined : project.outline(path);
    return path && outline?.pytest ? { path, settings: outline.pytest, django: outline.pytestDjango } : undefined;
  });

  const manifestFolder = project.memo("manifest", (folder) => {
    const path = nearest(folder, MANIFESTS);
    return path && folderOf(path);
  });

  /** The folder of the `manage.py` above. */
  const djangoRoot = project.memo("django", (folder) => {
    const path = nearest(folder, ["manage.py"]);
    return path && folderOf(path);
  });

  const collects = project.memo("collects", (folder) => {
    const { files, classes, functions } = pytest(folder)?.settings ?? DEFAULT_PYTEST;
    return {
      file: matcher(files.map((pattern) => `(.*/)?${fnmatch(pattern)}`)),
      class: nameMatcher(classes),
      function: nameMatcher(functions),
    };
  });

  const launcher = project.memo("launcher", (folder) => {
    const lockfile = nearest(folder, ["uv.lock", "poetry.lock"]);
    return lockfile && nameOf(lockfile).slice(0, -".lock".length);
  });

  return {
    pytest,
    manifestFolder,
    djangoRoot,
    collects,
    launcher,
    /** Where pytest runs. */
    rootOf(folder: string): string {
      const config = pytest(folder);
      return config ? folderOf(config.path) : (manifestFolder(folder) ?? "");
    },
    isTestFile: (path: string): boolean => collects(folderOf(path)).file(path),
  };
}

export type Settings = ReturnType<typeof settingsReader>;
