import { isBuiltin } from "node:module";
import { folderOf, isInside, joinPath, nameOf, relativeTo } from "../../../paths.ts";
import type { Project } from "../../language.ts";
import { anythingIn, fileNode, type Node } from "../../nodes.ts";
import type { Outline } from "../facts.ts";
import { at } from "../value.ts";
import type { Files } from "./files.ts";
import type { Packages } from "./packages.ts";
import { bestMatch, isRelative, mappedTargets, splitSpecifier } from "./specifiers.ts";
import type { Tsconfigs } from "./tsconfig.ts";

/** What a specifier loads. */
export interface Loaded {
  /** Files of the repository, code or not. */
  files: string[];
  /** What else it depends on: an installed package, a file's text, or a whole package if nothing is found. */
  nodes: Node[];
  /** The package outside the repository, if it may be one. */
  outside?: string;
}

/** Turns a specifier into others. Those that start with `/` are paths in the repository. */
export type Alias = (specifier: string) => string[];

const PACKAGE_NAME = /^(@[\w.-]+\/)?\w[\w.-]*$/;
/** Modules that a runtime or a framework provides. */
const VIRTUAL = /^[\w-]+:|^\$(app|env|service-worker)\b|(^|\/)(\$|\+)types(\/|\.js$|$)|^~icons\//;
const ASSET = /\.(json5?|s?[ac]ss|less|svg|png|jpe?g|gif|webp|ico|woff2?|ttf|node|wasm|html|txt|md|ya?ml)$/;

export type Modules = ReturnType<typeof createModules>;

export function createModules(project: Project<Outline>, packages: Packages, tsconfigs: Tsconfigs, files: Files) {
  function relative(folder: string, specifier: string): string[] {
    const path = joinPath(folder, specifier);
    const isFolder = /(^|\/)\.{0,2}$/.test(specifier) && !packages.inFolder(path);
    const found = isFolder ? files.file(joinPath(path, "index")) : files.at(path);
    if (found.length > 0) return found;
    return tsconfigs.forFolder(folder).flatMap(({ rootDirs }) => {
      const own = rootDirs.find((root) => isInside(path, root));
      return own === undefined ? [] : rootDirs.flatMap((root) => files.at(joinPath(root, relativeTo(own, path))));
    });
  }

  const byTsconfig = (folder: string, specifier: string): string[] =>
    tsconfigs.forFolder(folder).flatMap(({ paths, baseUrl }) => {
      const [targets = [], wildcard = ""] = bestMatch(paths, specifier) ?? [];
      const places = targets.map((target) => joinPath("", target.split("*").join(wildcard)));
      if (baseUrl !== undefined) places.push(joinPath(baseUrl, specifier));
      return places.map(files.at).find((found) => found.length > 0) ?? [];
    });

  /** For an alias that no config shows: the files that it names if it stands for one of the usual folders. */
  function guessed(folder: string, specifier: string): string[] {
    const root = packages.rootOf(folder);
    const ending = specifier.replace(/^[@~#$]?\/|^[@~#$]/, "");
    const tails = ending === specifier || !ending.includes("/") ? [ending] : [ending, ending.replace(/^[^/]+\//, "")];
    const bases = ["src", "", "app", "lib", "src/lib"].map((base) => joinPath(root, base));
    for (const tail of tails) {
      const found = bases.flatMap((base) => (tail === "" ? [] : files.asWritten(joinPath(base, tail))));
      if (found.length > 0) return found;
    }
    return [];
  }

  /** Jest takes these in place of an installed package, unasked. */
  const manualMocks = (folder: string, specifier: string): string[] =>
    project
      .named("__mocks__")
      .filter((mocks) => isInside(folder, packages.rootOf(mocks)))
      .flatMap((mocks) => files.at(joinPath(mocks, specifier.replace(/^node:/, ""))));

  function bare(folder: string, specifier: string, aliased: string[]): Loaded {
    const { name, subpath } = splitSpecifier(specifier);
    const mocks = manualMocks(folder, specifier);
    const found = [...aliased, ...byTsconfig(folder, specifier)];
    if (isBuiltin(specifier)) return { files: [...found, ...mocks], nodes: [], outside: name.replace(/^node:/, "") };
    const nodes = packages.installedNodes(folder, name);
    const own = packages.named(name);
    for (const owner of own) {
      found.push(...files.entry(owner, subpath));
      if (found.length === 0 && !ASSET.test(specifier)) nodes.push(anythingIn(owner.folder));
    }
    const installed = packages.dependsOn(folder, name) && own.length === 0;
    if (found.length === 0 && own.length === 0 && !installed) {
      found.push(...guessed(folder, specifier));
      const isAlias = !PACKAGE_NAME.test(name) && !VIRTUAL.test(specifier) && !ASSET.test(specifier);
      if (found.length === 0 && isAlias) nodes.push(anythingIn(packages.rootOf(folder)));
    }
    return { files: [...found, ...mocks], nodes, outside: installed || found.length === 0 ? name : undefined };
  }

  /** What an import of `written` loads in `folder`. Where runners may differ, all that any of them may load. */
  function resolve(folder: string, written: string, aliases: readonly Alias[] = []): Loaded {
    const [specifier = "", query = ""] = written.replaceAll("\\", "/").replace(/^.*!/, "").split("?");
    const owner = packages.around(folder)[0];
    const replaced = aliases.flatMap((alias) => alias(specifier));
    if (owner && specifier.startsWith("#"))
      for (const target of mappedTargets(at(owner.manifest, "imports")[0], specifier))
        replaced.push(isRelative(target) ? `/${joinPath(owner.folder, target)}` : target);
    const others = replaced.map((other): Loaded => {
      if (other.startsWith("/")) return { files: files.at(joinPath("", other)), nodes: [] };
      return isRelative(other) ? { files: relative(folder, other), nodes: [] } : bare(folder, other, []);
    });
    const aliased = others.flatMap((other) => other.files);
    let loaded: Loaded = { files: aliased, nodes: [], outside: others.find((other) => other.outside)?.outside };
    if (isRelative(specifier)) {
      loaded.files = [...relative(folder, specifier), ...aliased];
      const path = joinPath(folder, specifier);
      const installed = /(?:^|\/)node_modules\/(.+)/.exec(path)?.[1];
      if (installed) loaded = bare(folder, installed, []);
      // The file is generated or gone, and may use anything.
      else if (loaded.files.length === 0 && !ASSET.test(specifier) && !VIRTUAL.test(specifier))
        loaded.nodes.push(anythingIn(packages.rootOf(path.startsWith("..") ? folder : path)));
    } else if (!loaded.outside || !specifier.startsWith("#")) loaded = bare(folder, specifier, aliased);
    const found = [...new Set(loaded.files)];
    const nodes = [...loaded.nodes, ...others.flatMap((other) => other.nodes)];
    if (/\b(raw|url|inline)\b/.test(query)) nodes.push(...found.map(fileNode));
    return { files: found, nodes, outside: loaded.outside };
  }

  /** The hand-written mocks of a file. */
  const mocksOf = (path: string): string[] =>
    files.at(joinPath(folderOf(path), `__mocks__/${nameOf(path).replace(/\.\w+$/, "")}`));

  return { resolve, mocksOf };
}
