import { folderOf, joinPath, nameOf } from "../../../paths.ts";
import { Hasher, hashText } from "../../hash.ts";
import type { LinkedFile } from "../../language.ts";
import { declarationNode, fileNode } from "../../nodes.ts";
import { LOCKFILES } from "../dialects.ts";
import type { Body, Outline } from "../facts.ts";
import { at, entriesAt, textsAt, textsIn } from "../value.ts";
import { mention, RUNS_NAMED_CODE, SETTINGS } from "./graph-nodes.ts";
import type { Scope } from "./scope.ts";

type File = LinkedFile<Outline, Body>;

/** Packages that run or compile tests, though no code imports them. */
const TOOLCHAIN =
  /^(typescript|tslib|tsx|ts-node|tsconfig-paths|esbuild.*|vite|vitest|@vitest\/(?!eslint).*|jest.*|@jest\/.*|ts-jest|mocha|ava|tap|jasmine.*|karma.*|cypress|playwright.*|@playwright\/.*|babel.*|@babel\/.*|@swc.*|core-js|regenerator-runtime|jsdom|happy-dom|sass|less|postcss|react-scripts|vue|svelte|@tsconfig\/.*)$/;

/** Configs that a runner's compiler finds by itself. */
const COMPILER_CONFIG = /^(\.babelrc|\.swcrc|(babel|postcss|svelte|next|nuxt|ava|cypress|craco)\.config\.)/;
const RUNNER_CONFIG = /^((vite|vitest|jest|playwright)\b.*\b(config|workspace|projects)\b|jest.*\.json$|\.mocharc)/;

/** Whether a file is a tool's config, whose strings are patterns and not files that it reads. */
export const isToolConfig = (path: string): boolean =>
  RUNNER_CONFIG.test(nameOf(path)) || COMPILER_CONFIG.test(nameOf(path));

function declareSettings(file: File, what: string, governs: boolean, more = "") {
  const { error, hash = 0 } = file.body;
  return file.declare({
    name: SETTINGS,
    kind: "config",
    hash: new Hasher().hash(hash).text(more).value,
    widens: error ? `it cannot be read (${error})` : `it is ${what}`,
    governs: governs ? folderOf(file.path) : undefined,
  });
}

function linkManifest({ packages, files, wholeNodes }: Scope, file: File): void {
  const folder = folderOf(file.path);
  const dependencies = [...(packages.inFolder(folder)?.dependencies ?? [])].sort();
  // With no lockfile, nothing tells which packages come along with the one that changed.
  const settings = declareSettings(
    file,
    "a package's manifest",
    true,
    packages.lockfileFor(folder) ? "" : String(dependencies),
  );
  for (const [name, range] of dependencies) {
    const node = file.declare({ name, kind: "config", hash: hashText(range) });
    for (const locked of packages.lockedNodes(folder, name)) file.edge(node, locked);
    if (TOOLCHAIN.test(name)) file.edge(settings, node);
    // A library may load a package that it is told the name of.
    else file.edge(mention(name), node, settings);
  }
  // A test may start the package's command by its name, or by the path that it reads from the manifest.
  const { value } = file.outline;
  const commands = [...entriesAt(value, "bin").map(([name]) => name), ...textsAt(value, "name").map(nameOf), "bin"];
  const scripts = textsIn(at(value, "bin")).flatMap((path) => files.at(joinPath(folder, path)));
  for (const command of new Set(commands))
    for (const node of new Set(scripts.flatMap(wholeNodes))) file.edge(mention(command), node, RUNS_NAMED_CODE);
}

function linkTsconfig({ project, tsconfigs }: Scope, file: File): void {
  const bases = tsconfigs.read(file.path).chain.slice(1);
  const inherited = JSON.stringify(bases.map((base) => project.outline(base)?.value ?? base));
  const settings = declareSettings(file, "the compiler's config", true, inherited);
  for (const base of bases) if (!project.outline(base)) file.edge(settings, fileNode(base));
}

function linkLockfile(file: File): void {
  const { packages } = file.body;
  if (!packages || file.unread) declareSettings(file, "a lockfile that is too large to read", true);
  // A lockfile that lists no package is still read.
  else file.declare({ name: "", kind: "config", hash: 0 });
  for (const [name, hash, dependencies] of packages ?? []) {
    const node = file.declare({ name, kind: "config", hash });
    for (const dependency of dependencies) file.edge(node, declarationNode(file.path, dependency));
  }
}

/** Declares what a manifest, a lockfile or a config sets. */
export function linkSettings(scope: Scope, file: File): void {
  const { path, dialect } = file;
  if (dialect === "package.json") linkManifest(scope, file);
  else if (dialect === "tsconfig") linkTsconfig(scope, file);
  else if (LOCKFILES.includes(dialect)) linkLockfile(file);
  else if (dialect.endsWith(" config") && isToolConfig(path)) {
    const compiles = COMPILER_CONFIG.test(nameOf(path));
    declareSettings(file, compiles ? "a compiler's config" : "a test runner's config", compiles);
  }
}
