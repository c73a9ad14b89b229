import { append } from "../collections.ts";
import type { AffectedModule, Pick } from "../selection/selection.ts";

/** The search is exact until it has tried this many sets; then the best so far stands. */
const MOST_TRIES = 2000;

interface Candidate {
  pick: Pick;
  modules: Set<AffectedModule>;
}

/** Of picks that cover the same modules, only the first. */
function candidatesFor(modules: AffectedModule[], picks: readonly Pick[]): Candidate[] {
  const byFile = new Map<string, number[]>();
  for (const [index, { files }] of modules.entries()) for (const file of files) append(byFile, file, index);
  const candidates = new Map<string, Candidate>();
  for (const pick of picks) {
    const indexes = [...new Set(pick.changes.flatMap((file) => byFile.get(file) ?? []))].sort();
    if (candidates.has(indexes.join())) continue;
    candidates.set(indexes.join(), { pick, modules: new Set(indexes.flatMap((index) => modules[index] ?? [])) });
  }
  return [...candidates.values()];
}

/** The fewest picks that cover every high-risk module, or with none every module. Earlier picks are preferred. */
export function minimalSet(picks: readonly Pick[], all: AffectedModule[]) {
  const high = all.filter((module) => module.riskLevel === "high");
  const modules = high.length > 0 ? high : all;
  const candidates = candidatesFor(modules, picks);
  const covering = new Map(modules.map((module) => [module, candidates.filter((other) => other.modules.has(module))]));
  const choices = (module: AffectedModule) => covering.get(module) ?? [];

  let best: Candidate[] | undefined;
  let tries = 0;
  const search = (open: AffectedModule[], chosen: Candidate[]) => {
    if (best && (chosen.length + Math.min(open.length, 1) >= best.length || tries++ > MOST_TRIES)) return;
    if (!open[0]) {
      best = chosen;
      return;
    }
    const options = choices(open[0]).map((next) => ({
      next,
      left: open.filter((module) => !next.modules.has(module)),
    }));
    for (const { next, left } of options.sort((a, b) => a.left.length - b.left.length)) search(left, [...chosen, next]);
  };
  const coverable = modules.filter((module) => choices(module).length > 0);
  search(
    coverable.sort((a, b) => choices(a).length - choices(b).length),
    [],
  );
  const chosen = new Set(best?.map(({ pick }) => pick));
  return {
    picks: picks.filter((pick) => chosen.has(pick)),
    uncovered: modules.filter((module) => choices(module).length === 0),
  };
}
