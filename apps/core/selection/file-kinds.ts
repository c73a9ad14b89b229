import type { Files } from "../git/snapshot.ts";
import { languages } from "../languages/languages.ts";
import { extensionOf, foldersAbove, joinPath, nameOf } from "../paths.ts";

// What can be told of a file from its path alone.

/** Code in a language that has no analyser. */
const FOREIGN_CODE = new Set(
  ".rb .rs .php .cs .fs .vb .swift .m .mm .c .cc .cpp .cxx .h .hpp .scala .groovy .clj .ex .exs .erl .hs .ml .dart .lua .pl .pm .t .r .jl .zig .nim .cr .sh .bats .ps1".split(
    " ",
  ),
);
const TEST_NAME = /^tests?[_-]|[._-](tests?|spec)\.\w+$|[a-z0-9](Tests?|Spec|Suite)\.\w+$|\.(t|bats)$/;
/** Cargo runs each file directly in `tests`, whatever its name. */
const RUST_TEST = /(^|\/)tests\/[^/]+\.rs$/;

const FIXTURE_FOLDER = /(^|\/)_*(fixtures?|test[_-]?(data|files|resources)|snapshots|golden|samples|cases)_*\//i;
const PROSE = new Set([".md", ".markdown", ".rst", ".adoc"]);
const PROSE_NAME =
  /^(readme|licen[cs]e|copying|notice|authors|contributors|contributing|changelog|changes|history|codeowners|citation)([.-]\w+)?(\.(txt|cff))?$/i;
const DOCUMENT = new Set([".txt", ".mdx", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico", ".pdf", ".mp4"]);
const DOCUMENT_FOLDER = /(^|\/)(docs?|documentation|\.github)\//i;
/** Settings of an editor or a forge, which no test run reads. */
const WORKPLACE = /(^|\/)(\.(vscode|idea)\/|\.github\/ISSUE_TEMPLATE\/|\.(gitignore|editorconfig|mailmap|DS_Store)$)/;
/** What a test run leaves behind, as in a CI job that then asks for a report. */
const RUN_OUTPUT =
  /(^|\/)((junit[\w.-]*|TEST-[^/]+|clover|cobertura[\w-]*)\.xml|coverage(-final)?\.(xml|json|out)|lcov\.info|\.coverage)$|(^|\/)(lcov-report|htmlcov)\//;

export const isForeignCode = (path: string): boolean => FOREIGN_CODE.has(extensionOf(path));

export const isFixture = (path: string): boolean => FIXTURE_FOLDER.test(path);

export const isForeignTest = (path: string): boolean =>
  isForeignCode(path) && (TEST_NAME.test(nameOf(path)) || RUST_TEST.test(path)) && !isFixture(path);

/** Or as harmless: it matters to a test only if code names it. */
export function isDocumentation(path: string): boolean {
  if (isFixture(path) || isForeignCode(path)) return false;
  const extension = extensionOf(path);
  if (PROSE.has(extension) || WORKPLACE.test(path) || RUN_OUTPUT.test(path)) return true;
  if (DOCUMENT.has(extension) && DOCUMENT_FOLDER.test(path)) return true;
  return PROSE_NAME.test(nameOf(path)) && ["", ".txt", ".cff"].includes(extension);
}

const MANIFESTS = languages.flatMap((language) => language.manifests);

/** The folder of the package or build module that holds the path. */
export const packageOf = (files: Files, path: string): string =>
  foldersAbove(path).find(
    (folder) => !isFixture(`${folder}/`) && MANIFESTS.some((name) => files.has(joinPath(folder, name))),
  ) ?? "";
