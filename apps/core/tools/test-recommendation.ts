import { z } from "zod";
import { withinBudget } from "../risk/budget.ts";
import { minimalSet } from "../risk/minimal-set.ts";
import type { Pasts } from "../risk/order.ts";
import { loadPasts } from "../risk/pasts.ts";
import { byScore, runningOrder, scoreOf, TIERS, tierOf } from "../risk/ranking.ts";
import { commandsOf, remarksOn } from "../selection/affected.ts";
import type { Pick } from "../selection/selection.ts";
import { counted } from "../text.ts";
import {
  type Analysed,
  analysisAnnotations,
  analysisInput,
  analysisOutput,
  commandsField,
  forSelection,
} from "./analysis.ts";
import { describePick, pickFields } from "./impact-analysis.ts";
import { paged } from "./paging.ts";
import { defineTool } from "./tool.ts";

/** For a budget, where no test has a recorded duration. */
const ASSUMED_SECONDS = 1;

const recommended = z.array(
  z.object({ ...pickFields, score: z.number(), tier: z.enum(TIERS), duration_seconds: z.number().optional() }),
);

const rounded = (seconds: number) => Math.round(seconds * 1000) / 1000;

/** A test that has never been recorded is taken to last as long as the middle one that has. */
function fitBudget(picks: Pick[], pasts: Pasts, budget: number) {
  const known = picks.flatMap(({ test }) => pasts.get(test.name)?.seconds ?? []).sort((a, b) => a - b);
  const assumed = known[known.length >> 1] ?? ASSUMED_SECONDS;
  const items = picks.map((pick) => ({
    pick,
    score: scoreOf(pick),
    seconds: pasts.get(pick.test.name)?.seconds ?? assumed,
  }));
  const chosen = [...withinBudget(items, budget)];
  const unknown = picks.length - known.length;
  return {
    fitting: new Set(chosen.map(({ pick }) => pick)),
    seconds: rounded(chosen.reduce((sum, { seconds }) => sum + seconds, 0)),
    warnings:
      unknown > 0
        ? [
            `The budget assumes ${rounded(assumed)} s for ${counted(unknown, "test")} with no recorded duration. "tia run" records them.`,
          ]
        : [],
  };
}

function recommend({ selection, flaky, commandOptions }: Analysed, pasts: Pasts, budgetSeconds: number | undefined) {
  const changed = selection.changedFiles.map(({ path }) => path);
  const ordered = runningOrder(selection.picks, pasts, changed);
  const budget = budgetSeconds === undefined ? undefined : fitBudget(ordered, pasts, budgetSeconds);
  const toRun = ordered.filter((pick) => budget?.fitting.has(pick) ?? true);
  const minimal = minimalSet(byScore(ordered), selection.modules);
  const describe = (pick: Pick) => {
    const seconds = pasts.get(pick.test.name)?.seconds;
    const duration = seconds === undefined ? {} : { duration_seconds: rounded(seconds) };
    return { ...describePick(pick, flaky), score: scoreOf(pick), tier: tierOf(pick), ...duration };
  };
  return {
    tests: toRun.map(describe),
    minimal_set: minimal.picks.map(({ test }) => test.name),
    uncovered_modules: minimal.uncovered.map(({ name }) => name),
    commands: commandsOf(
      toRun.map(({ test }) => test),
      selection,
      commandOptions,
    ),
    ...(budget && {
      estimated_seconds: budget.seconds,
      left_out: ordered.filter((pick) => !budget.fitting.has(pick)).map(describe),
      ...remarksOn({ ...selection, warnings: [...selection.warnings, ...budget.warnings] }),
    }),
  };
}

export const testRecommendation = defineTool({
  name: "test_recommendation",
  title: "Recommend tests",
  description:
    "Gives the affected tests in running order: by tier, then likely failures and quick tests first, then by score " +
    "(risk weight × confidence). minimal_set is the fewest tests that cover every high-risk module. With " +
    "budget_seconds it gives the best set that fits, and what that leaves out. With name or module the change runs " +
    "from the watermark's base (or from) to the branch's head (or to). With repo_path it is the work in that checkout.",
  scope: "read",
  annotations: analysisAnnotations,
  input: z.object({
    ...analysisInput,
    budget_seconds: z
      .number()
      .positive()
      .optional()
      .describe("The time for tests, above 0. It uses recorded durations."),
  }),
  output: analysisOutput({
    tests: recommended,
    minimal_set: z.array(z.string()),
    uncovered_modules: z.array(z.string()).describe("Those that minimal_set should cover, but that no test reaches."),
    commands: commandsField,
    estimated_seconds: z.number(),
    left_out: recommended.describe("What does not fit in the budget."),
  }),
  async run(input, call) {
    const result = await forSelection("test_recommendation", input, call, async (analysed) => {
      const { picks, changedFiles } = analysed.selection;
      const [names, paths] = [picks.map(({ test }) => test.name), changedFiles.map(({ path }) => path)];
      const pasts = await loadPasts(await call.store(), analysed.target.id, names, paths);
      return recommend(analysed, pasts, input.budget_seconds);
    });
    return paged(result, ["tests", "minimal_set", "uncovered_modules", "left_out", "warnings"], input, call);
  },
});
