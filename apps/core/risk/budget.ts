export interface Timed {
  score: number;
  seconds: number;
}

/** The best set is kept for each of this many parts of the budget. */
const PARTS = 1000;

/** Sums of decimal seconds are a little off. */
const ROUNDING = 1e-9;

/** The items with the highest total score that fit in the budget. Among equals, earlier items win. */
export function withinBudget<Item extends Timed>(items: readonly Item[], budget: number): Set<Item> {
  if (items.reduce((sum, { seconds }) => sum + seconds, 0) <= budget + ROUNDING) return new Set(items);
  type Choice = Timed & { item?: Item; rest?: Choice };
  const best: (Choice | undefined)[] = [{ score: 0, seconds: 0 }];
  // Most score per second first, so that what a part drops is what mattered least.
  for (const item of items.toSorted((a, b) => b.score * a.seconds - a.score * b.seconds)) {
    for (let part = best.length - 1; part >= 0; part--) {
      const rest = best[part];
      if (!rest || rest.seconds + item.seconds > budget + ROUNDING) continue;
      const [score, seconds] = [rest.score + item.score, rest.seconds + item.seconds];
      const target = Math.ceil((seconds / budget) * PARTS);
      if (score > (best[target]?.score ?? 0)) best[target] = { score, seconds, item, rest };
    }
  }
  const chosen = new Set<Item>();
  let choice = best.reduce((most, other) => ((other?.score ?? 0) > (most?.score ?? 0) ? other : most));
  for (; choice?.item; choice = choice.rest) chosen.add(choice.item);
  return chosen;
}
