import { groupBy, lazy } from "../collections.ts";
import { SUBMODULE } from "../git/snapshot.ts";
import type { Test } from "../languages/test.ts";
import { extensionOf } from "../paths.ts";
import type { Graphs } from "./changes.ts";
import type { Evidence } from "./evidence.ts";
import { isNamedByCode } from "./file-changes.ts";
import { isForeignCode, packageOf } from "./file-kinds.ts";
import { inferTests, subjectOf } from "./rules/apply.ts";
import type { Rules } from "./rules/rules.ts";
import type { Widening } from "./widening.ts";

interface Known {
  graphs: Graphs;
  tests: readonly Test[];
  rules: Rules;
  /** The files for which a rule picked tests. */
  answered: Set<string>;
}

/**
 * Judges changed files that no analyser reads: by the code that names them, then by rules, then by their names, and
 * else by widening. A name is a guess, so it spares the widening only where the rules file turns `autoInfer` on.
 */
export function judgeUnanalysed(paths: string[], { graphs, tests, rules, answered }: Known, evidence: Evidence) {
  const bySubject = lazy(() => groupBy(tests, (test) => subjectOf(test.file)));
  const widenings: Widening[] = [];
  const warnings = new Set<string>();
  for (const file of paths) {
    const graph = graphs.after.files.has(file) ? graphs.after : graphs.before;
    const isCode = isForeignCode(file);
    // Other code of its own language may use it too, and that is not seen.
    if (isNamedByCode(graph, file) && !(isCode && tests.some((test) => isForeignCode(test.file)))) continue;
    const unknown = `no analyser reads ${isCode ? `${extensionOf(file)} files` : "it"}`;
    if (isCode)
      warnings.add(`No analyser reads ${extensionOf(file)} files: their tests come from rules, names or widening.`);
    const inferred = inferTests(file, bySubject(), rules, evidence);
    if (answered.has(file) || (inferred && rules.autoInfer?.enabled)) continue;
    const cause = graph.files.get(file)?.startsWith(SUBMODULE)
      ? "it is a submodule, whose files are not read"
      : `${unknown}, so it may affect its whole package; a rule can name its tests`;
    widenings.push({ file, cause, folder: packageOf(graph.files, file) });
  }
  return { widenings, warnings: [...warnings] };
}
