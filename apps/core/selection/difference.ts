import { type Change, codeChanges, type Graphs } from "./changes.ts";
import { isUnanalysed } from "./file-changes.ts";
import { isDocumentation } from "./file-kinds.ts";
import { differingPaths } from "./graph/update.ts";
import { RULES_FILE, type Rules } from "./rules/rules.ts";

/** The files that differ between two snapshots, sorted by what their change can do. */
export interface Difference {
  all: string[];
  /** Less those that the rules ignore, as are all below. */
  paths: string[];
  code: Change[];
  /** Neither a test nor read by a language. */
  unanalysed: string[];
  /** Those of them that are not plainly documentation. */
  unknown: string[];
  /** The files whose change can alter what code does. */
  acting: Set<string>;
  isTest(path: string): boolean;
}

export function differenceOf(graphs: Graphs, rules: Rules): Difference {
  const sides = [graphs.before, graphs.after];
  const isTest = (path: string) =>
    Boolean(rules.isTest?.(path)) || sides.some(({ units }) => units.get(path)?.tests.length);
  const all = differingPaths(graphs.before.files, graphs.after.files).sort();
  const paths = all.filter((path) => !rules.ignores(path));
  const code = codeChanges(graphs, all, rules.ignores);
  const unanalysed = paths.filter((path) => sides.every((graph) => isUnanalysed(graph, path)) && !isTest(path));
  const unknown = unanalysed.filter((path) => !isDocumentation(path) && path !== RULES_FILE);
  return {
    all,
    paths,
    code,
    unanalysed,
    unknown,
    acting: new Set([...code.flatMap(({ files }) => files), ...unknown]),
    isTest,
  };
}
