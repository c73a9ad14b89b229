import { append } from "../../../collections.ts";
import { folderOf, isInside, joinPath, nameOf, relativeTo } from "../../../paths.ts";
import type { Project } from "../../language.ts";
import { isDeclarationFile } from "../dialects.ts";
import type { Outline } from "../facts.ts";
import { at, textsAt } from "../value.ts";
import type { Package, Packages } from "./packages.ts";
import { mappedTargets } from "./specifiers.ts";
import type { Tsconfigs } from "./tsconfig.ts";

const CODE_EXTENSIONS = [".ts", ".tsx", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"];
const OTHER_EXTENSIONS = [".json", ".vue", ".svelte", ".d.ts"];
/** React Native and its kind choose among these by platform. */
const PLATFORMS = ["", ".native", ".ios", ".android", ".web"];
const BUILT_EXTENSION = /(\.d)?\.[cm]?[jt]sx?$/;
/** A build's folder, and those in it that only tell its formats apart. */
const BUILD_FOLDER = /^(dist|lib|build|out|esm?|cjs)(\/(esm?|cjs|mjs|commonjs|types|node|browser|lib|src))*(\/|$)/;

const stemOf = (path: string) => nameOf(path).split(".", 1)[0] ?? "";

export type Files = ReturnType<typeof createFiles>;

/** Finds the source files behind a path that may lack its extension, be a folder, or be one that a build would make. */
export function createFiles(project: Project<Outline>, packages: Packages, tsconfigs: Tsconfigs) {
  const byStem = project.memo("stems", (folder) => {
    const stems = new Map<string, string[]>();
    for (const path of project.filesIn(folder)) append(stems, stemOf(path), path);
    return stems;
  });

  /** Runners try extensions in different orders, so each file that one may take counts. */
  function withExtension(path: string): string[] {
    const near = path === "" ? undefined : byStem(folderOf(path)).get(stemOf(path));
    if (!near) return [];
    const existing = (stem: string, extensions: readonly string[]) =>
      near.filter((file) => file.startsWith(stem) && extensions.includes(file.slice(stem.length)));
    const stem = path.replace(BUILT_EXTENSION, "");
    // TypeScript's sources are imported by the names of their output.
    if (near.includes(path)) return [path, ...(path.endsWith(".js") ? existing(stem, [".ts", ".tsx"]) : [])];
    const code = PLATFORMS.flatMap((platform) => existing(path + platform, CODE_EXTENSIONS));
    if (code.length > 0) return code;
    const sources = stem === path ? [] : existing(stem, CODE_EXTENSIONS);
    return sources.length > 0 ? sources : existing(stem, OTHER_EXTENSIONS);
  }

  function asWritten(path: string): string[] {
    const files = withExtension(path);
    return files.length > 0 ? files : withExtension(joinPath(path, "index"));
  }

  /** The sources that a package's build turns into the path. */
  function sourcesOf(path: string): string[] {
    const root = packages.rootOf(path);
    const places = tsconfigs.inFolder(root).flatMap(({ outDir, rootDir }) => {
      if (outDir === undefined || !isInside(path, outDir)) return [];
      const roots = rootDir === undefined ? [joinPath(root, "src"), root] : [rootDir];
      return roots.map((folder) => joinPath(folder, relativeTo(outDir, path)));
    });
    const inPackage = relativeTo(root, path);
    if (BUILD_FOLDER.test(inPackage)) {
      const tails = [inPackage.replace(/^[^/]+\/?/, ""), inPackage.replace(BUILD_FOLDER, "")];
      // A bundle is named for its entry or its package, and then for its format: `index.esm.js`, `vue.cjs.prod.js`.
      const stem = stemOf(path);
      tails.push(joinPath(folderOf(tails[1] ?? ""), stem));
      if (textsAt(packages.inFolder(root)?.manifest, "name").some((name) => nameOf(name) === stem)) tails.push("index");
      for (const tail of tails)
        for (const folder of ["src", "source", "lib", ""]) places.push(joinPath(joinPath(root, folder), tail));
    }
    return places.map(asWritten).find((files) => files.length > 0) ?? [];
  }

  function file(path: string): string[] {
    const files = asWritten(path);
    return files.length > 0 ? files : sourcesOf(path);
  }

  /** The files behind `.` or `./sub` of a package in the repository. */
  function entry({ folder, manifest }: Package, subpath: string): string[] {
    const mapped = mappedTargets(at(manifest, "exports")[0], subpath);
    const main =
      subpath === "."
        ? ["source", "main", "module", "browser", "svelte"].flatMap((field) => textsAt(manifest, field))
        : [];
    const found = [...mapped, ...main].flatMap((target) => file(joinPath(folder, target)));
    if (found.some((path) => !isDeclarationFile(path))) return found;
    return [...found, ...[subpath, `src/${subpath}`].flatMap((guess) => file(joinPath(folder, guess)))];
  }

  return {
    asWritten,
    entry,
    file,
    /** What an import of the path loads. */
    at: project.memo("files at", (path): string[] => {
      const named = withExtension(path);
      if (named.length > 0) return named;
      const owner = packages.inFolder(path);
      return [...new Set(owner ? entry(owner, ".") : file(path))];
    }),
  };
}
