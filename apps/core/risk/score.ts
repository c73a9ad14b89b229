import { groupBy } from "../collections.ts";
import { testFilesOf } from "../selection/affected.ts";
import type { Pick, Selection } from "../selection/selection.ts";
import { counted, listed } from "../text.ts";
import { byScore } from "./ranking.ts";

export const LEVELS = ["low", "medium", "high", "critical"] as const;

/** With more files than this, the files' part of the score is at its most. */
const LARGE_CHANGE = 10;
/** Of each kind, so that the list stays one that a person acts on. */
const MOST_MITIGATIONS = 5;

const filesOf = (picks: Pick[]) => testFilesOf(byScore(picks).map(({ test }) => test));

function mitigationsFor({ changedFiles, modules, picks, untested, widened }: Selection, flaky: ReadonlySet<string>) {
  const ofModules = modules
    .filter((module) => module.riskLevel === "high")
    .map(({ name, files }) => {
      const changed = new Set(files);
      const tests = filesOf(picks.filter(({ changes }) => changes.some((file) => changed.has(file))));
      const advice = tests.length > 0 ? `run ${listed(tests)}` : "it has no test, so add one";
      return `"${name}" is high risk: have ${listed(files)} reviewed, and ${advice}.`;
    });
  const ofUntested = [...groupBy(untested, ({ file }) => file)].map(([file, parts]) => {
    const names = parts.flatMap(({ name }) => name ?? []);
    return `Add a test for ${names.length > 0 ? `${listed(names)} in ` : ""}${file}: none reaches it.`;
  });
  const ofWidened = [...groupBy(widened, ({ cause }) => cause)].map(
    ([cause, entries]) => `Run the whole selection for ${listed(entries.map(({ file }) => file))}: ${cause}.`,
  );
  const flakyPicks = picks.filter(({ test }) => flaky.has(test.name)).map(({ test }) => test.name);
  return [
    ...[ofModules, ofUntested, ofWidened].flatMap((kind) => kind.slice(0, MOST_MITIGATIONS)),
    ...(picks.length > 0 ? [`Run ${listed(filesOf(picks))} before merging.`] : []),
    ...(flakyPicks.length > 0 ? [`Rerun ${listed(flakyPicks)} before you trust a failure: known to be flaky.`] : []),
    ...(changedFiles.length > LARGE_CHANGE
      ? [
          `Split the change: it has ${counted(changedFiles.length, "file")}, in ${listed(modules.map(({ name }) => name))}.`,
        ]
      : []),
  ];
}

/** The fixed score of a change, from 0 to 100. */
export function assessRisk(selection: Selection, flaky: ReadonlySet<string> = new Set()) {
  const { changedFiles, modules } = selection;
  const count = (level: string) => modules.filter((module) => module.riskLevel === level).length;
  const sources = changedFiles.filter(({ role }) => role === "source");
  const mean =
    sources.length > 0 ? sources.reduce((sum, file) => sum + file.confidence, 0) / sources.length : undefined;
  const breakdown = {
    files: changedFiles.length === 0 ? 0 : Math.min(10 + 5 * (changedFiles.length - 1), 60),
    modules: Math.min(20 * count("high") + 8 * count("medium"), 40),
    confidence_penalty: mean === undefined || mean >= 50 ? 0 : mean < 30 ? 20 : 10,
  };
  const score = Math.min(breakdown.files + breakdown.modules + breakdown.confidence_penalty, 100);
  const level: (typeof LEVELS)[number] =
    score <= 30 ? "low" : score <= 60 ? "medium" : score <= 85 ? "high" : "critical";
  return {
    score,
    level,
    breakdown,
    changed_file_count: changedFiles.length,
    mean_confidence: mean === undefined ? undefined : Math.round(mean * 10) / 10,
    mitigations: mitigationsFor(selection, flaky),
  };
}
