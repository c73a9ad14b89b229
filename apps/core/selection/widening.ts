import { groupBy } from "../collections.ts";
import type { LanguageEntry } from "../languages/language.ts";
import type { Test } from "../languages/test.ts";
import { isInside } from "../paths.ts";
import type { Change } from "./changes.ts";
import { readingOf } from "./facts/extract.ts";
import { isForeignCode } from "./file-kinds.ts";
import type { Graph } from "./graph/graph.ts";
import { NONE } from "./graph/node-table.ts";

/** A changed file that may affect any code in a folder. */
export interface Widening {
  file: string;
  cause: string;
  folder: string;
  /** Only this language's code. */
  language?: LanguageEntry;
}

/** What a changed manifest or config widens to. */
export function governedBy({ declared, cause, files }: Change): Widening[] {
  if (declared?.governs === undefined || !cause) return [];
  const folder = declared.governs;
  return files.map((file) => ({ file, cause, folder, language: readingOf(file)?.language }));
}

/** Picks the tests in each folder, and those elsewhere that reach its code: the package and its dependants. */
export function packageChanges(graph: Graph, tests: readonly Test[], widenings: Widening[]): Change[] {
  const scopes = groupBy(
    widenings,
    ({ file, folder, language }) => `${isForeignCode(file)} ${language?.name} ${folder}`,
  );
  return [...scopes.values()].flatMap((scope): Change[] => {
    if (!scope[0]) return [];
    const { file, cause, folder, language } = scope[0];
    const isOfLanguage = (path: string) => !language || readingOf(path)?.language === language;
    const holds = (path: string) => isInside(path, folder) && isOfLanguage(path);
    // Nothing tells what a test in a language with no analyser depends on.
    const covers = (test: Test) => holds(test.file) || (isForeignCode(file) && isForeignCode(test.file));
    const hasDependants = tests.some((test) => !covers(test) && isOfLanguage(test.file));
    const nodes = hasDependants ? [...graph.units].flatMap(([path, unit]) => (holds(path) ? [...unit.nodes] : [])) : [];
    const files = [...new Set(scope.map((widening) => widening.file))];
    return [{ kind: "package", side: "after", files, nodes, when: NONE, label: file, cause, covers }];
  });
}
