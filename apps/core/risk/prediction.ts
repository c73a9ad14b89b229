import type { Call } from "../access/context.ts";
import { compareText } from "../collections.ts";
import { codeOf, messageOf } from "../errors.ts";
import { askGit } from "../git/git.ts";
import type { Range } from "../git/snapshot.ts";
import { lineCounts } from "../history/changes.ts";
import { workState } from "../history/work-state.ts";
import { type Change, FEATURES, failureTimes, Past, RECENT_COMMITS } from "./features.ts";
import { effectsOf, type Model, probabilityOf } from "./learning/model.ts";
import { rounded } from "./learning/statistics.ts";
import { authorId, firstParentLine, type Mine, minedCommits, openMine, readHeaders } from "./mining/commits.ts";
import { countEdits } from "./mining/edits.ts";
import { newestModel } from "./models.ts";

const MOST_FACTORS = 3;
/** In log-odds. A smaller effect moves the risk by under a twentieth of itself. */
const LEAST_EFFECT = 0.05;
const FILES_IN_A_SUMMARY = 3;

/** `commitSha` is the commit that the change is, or that it goes beyond if it is `dirty`. */
async function readChange(mine: Mine, range: Range): Promise<Change & { commitSha: string; dirty: boolean }> {
  const { directory, base, head } = range;
  const work = head ? undefined : await workState(directory);
  const counted = await countEdits(mine, head ? ["diff-tree", base, head] : ["diff-index", base]);
  const untracked = work?.untracked.length ? await lineCounts({ ...range, head: base }, work.untracked) : [];
  const edits = [...(counted.get("") ?? []), ...untracked.map((edit) => ({ ...edit, size: 0 }))];

  // An upload's head is a tree, which has no header.
  const [commit] = work?.dirty ? [] : await readHeaders(mine, [head ?? work?.commit ?? base]);
  if (commit) return { edits, time: commit.time, author: commit.author, commitSha: commit.sha, dirty: false };
  const address = work && (await askGit(directory, ["config", "user.email"]));
  const author = address ? authorId(address) : undefined;
  return { edits, time: Date.now(), author, commitSha: work?.commit ?? base, dirty: true };
}

function factorsOf(model: Model, values: readonly (number | undefined)[]): string[] {
  const effects = effectsOf(model, values);
  return FEATURES.map(({ words }, index) => ({ effect: effects[index] ?? 0, words: words(values[index] ?? 0) }))
    .filter(({ effect }) => Math.abs(effect) >= LEAST_EFFECT)
    .sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect))
    .slice(0, MOST_FACTORS)
    .map(({ effect, words }) => `${effect > 0 ? "raised" : "lowered"} by ${words}`);
}

/** Each changed file's risk, riskiest first. */
export async function predict(call: Call, repositoryId: string, range: Range, model: Model) {
  const mine = openMine(call, repositoryId, range);
  const { commitSha, dirty, ...change } = await readChange(mine, range);
  const past = new Past(await failureTimes(await call.store(), repositoryId, change.time));
  for (const commit of await minedCommits(mine, await firstParentLine(mine, range.base, RECENT_COMMITS)))
    past.add(commit);

  const features = past.featuresOf(change);
  const predictions = change.edits.map((edit) => {
    const values = features.get(edit);
    return {
      file: edit.path,
      predicted_risk_probability: values ? rounded(probabilityOf(model, values)) : 0,
      lines_added: edit.added,
      lines_deleted: edit.deleted,
      factors: values ? factorsOf(model, values) : ["documentation is not scored"],
    };
  });
  predictions.sort(
    (a, b) => b.predicted_risk_probability - a.predicted_risk_probability || compareText(a.file, b.file),
  );
  return { commitSha, dirty, predictions };
}

/** What `risk_assessment` shows beside its fixed score, if the repository has a model. It stores no prediction. */
export async function learnedRisk(call: Call, repositoryId: string, range: Range) {
  const stored = await newestModel(await call.store(), repositoryId);
  if (!stored) return undefined;
  const { model, version, caveat } = stored;
  try {
    const { predictions } = await predict(call, repositoryId, range, model);
    return { model_version: version, caveat, predictions: predictions.slice(0, FILES_IN_A_SUMMARY) };
  } catch (error) {
    // The fixed score needs no old commit, so it stands.
    if (codeOf(error) !== "git_failed") throw error;
    return { model_version: version, caveat: messageOf(error), predictions: [] };
  }
}
