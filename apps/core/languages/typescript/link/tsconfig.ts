import { folderOf, joinPath, nameOf } from "../../../paths.ts";
import type { Project } from "../../language.ts";
import type { Outline } from "../facts.ts";
import { at, entriesAt, textsAt, type Value } from "../value.ts";
import { foldersFrom, type Packages } from "./packages.ts";
import { splitSpecifier } from "./specifiers.ts";

/** One tsconfig with what it extends. Paths are relative to the repository. */
export interface Tsconfig {
  /** Itself, then the files that it extends, the strongest first. */
  chain: string[];
  options: Map<string, Value>;
  baseUrl?: string;
  outDir?: string;
  rootDir?: string;
  rootDirs: string[];
  paths: [pattern: string, targets: string[]][];
}

export type Tsconfigs = ReturnType<typeof createTsconfigs>;

export function createTsconfigs(project: Project<Outline>, packages: Packages) {
  function extended(from: string, specifier: string): string | undefined {
    const { name, subpath } = splitSpecifier(specifier);
    const places = specifier.startsWith(".")
      ? [joinPath(folderOf(from), specifier)]
      : packages
          .named(name)
          .flatMap(({ folder, manifest }) =>
            [...textsAt(manifest, "exports", subpath), subpath].map((target) => joinPath(folder, target)),
          );
    return places.flatMap((path) => [path, `${path}.json`, joinPath(path, "tsconfig.json")]).find(project.has);
  }

  const read = project.memo("tsconfig", (path): Tsconfig => {
    const chain = new Set<string>();
    const visit = (file: string | undefined) => {
      if (file === undefined || chain.has(file)) return;
      chain.add(file);
      for (const base of textsAt(project.outline(file)?.value, "extends").reverse()) visit(extended(file, base));
    };
    visit(path);
    const options = new Map<string, Value>();
    const origins = new Map<string, string>();
    for (const file of chain)
      for (const [name, value] of entriesAt(project.outline(file)?.value, "compilerOptions")) {
        if (options.has(name)) continue;
        options.set(name, value);
        origins.set(name, folderOf(file));
      }
    const placed = (folder: string | undefined, text: string) => {
      const own = text.replace(/^\$\{configDir\}/, ".");
      return joinPath(own === text ? (folder ?? "") : folderOf(path), own.replaceAll("\\", "/"));
    };
    const folders = (name: string) => textsAt(options.get(name)).map((text) => placed(origins.get(name), text));
    const [[baseUrl], [outDir], [rootDir]] = [folders("baseUrl"), folders("outDir"), folders("rootDir")];
    const paths = entriesAt(options.get("paths")).map(([pattern, targets]): [string, string[]] => [
      pattern,
      textsAt(targets).map((target) => placed(baseUrl ?? origins.get("paths"), target)),
    ]);
    return { chain: [...chain], options, baseUrl, outDir, rootDir, rootDirs: folders("rootDirs"), paths };
  });

  const inFolder = project.memo("tsconfigs", (folder) =>
    project
      .filesIn(folder)
      .filter((path) => path.endsWith(".json") && /^[tj]sconfig/.test(nameOf(path)))
      .map(read),
  );

  /** Those that may apply to a folder's files. Runners differ in which they take, so all up to its package's count. */
  const forFolder = project.memo("tsconfigs for", (folder) => {
    const found: Tsconfig[] = [];
    for (const around of foldersFrom(folder)) {
      found.push(...inFolder(around));
      if (found.length > 0 && packages.inFolder(around)) break;
    }
    return found;
  });

  const option = (folder: string, name: string): Value[] =>
    forFolder(folder).flatMap(({ options }) => at(options.get(name)));

  return { read, inFolder, forFolder, option };
}
