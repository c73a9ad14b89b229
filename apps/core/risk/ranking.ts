import { compareText } from "../collections.ts";
import type { Pick, RiskLevel } from "../selection/selection.ts";
import { orderByHistory, type Pasts } from "./order.ts";

const WEIGHTS: Record<RiskLevel, number> = { high: 100, medium: 50, low: 20 };

export const TIERS = ["strongly_recommended", "recommended", "optional"] as const;

export const scoreOf = ({ riskLevel, confidence }: Pick): number => WEIGHTS[riskLevel] * confidence;

export function tierOf(pick: Pick): (typeof TIERS)[number] {
  const score = scoreOf(pick);
  return score >= 7000 ? "strongly_recommended" : score >= 2000 ? "recommended" : "optional";
}

export const byScore = (picks: readonly Pick[]): Pick[] =>
  picks.toSorted((a, b) => scoreOf(b) - scoreOf(a) || compareText(a.test.name, b.test.name));

/** By tier, then likely failures and quick tests first, then by score. */
export function runningOrder(picks: readonly Pick[], pasts: Pasts, changedFiles: readonly string[]): Pick[] {
  const ordered = orderByHistory(byScore(picks), ({ test }) => test.name, pasts, changedFiles);
  return TIERS.flatMap((tier) => ordered.filter((pick) => tierOf(pick) === tier));
}
