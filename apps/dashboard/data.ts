import { TiaError } from "../core/errors.ts";
import { endsWithin } from "../core/jobs/jobs.ts";
import { assessRisk } from "../core/risk/score.ts";
import { commandsOf } from "../core/selection/affected.ts";
import { forSelection } from "../core/tools/analysis.ts";
import { type ErrorResult, errorResult } from "../core/tools/result.ts";
import type { Call } from "../core/tools/tool.ts";

export interface ChangeQuery {
  name: string;
  from?: string;
  to?: string;
}

/** A page waits this long for a first mirror or a cold index, and then says that it is on its way. */
const PATIENCE_MS = 2500;

async function analyse(query: ChangeQuery, call: Call) {
  const result = await forSelection("impact_analysis", query, call, ({ selection, flaky, commandOptions }) => ({
    selection,
    flaky,
    risk: assessRisk(selection, flaky),
    commands: () =>
      commandsOf(
        selection.picks.map(({ test }) => test),
        selection,
        commandOptions,
      ),
  }));
  if ("selection" in result) return { ...result, status: "ok" as const };
  throw new TiaError("unknown_repository", "Name one monitored repository.");
}

export type Analysis = Awaited<ReturnType<typeof analyse>>;
type Outcome = Analysis | ErrorResult;

/** Work that outlasted a page. The next load waits for it rather than starting it again. */
const running = new Map<string, Promise<Outcome>>();
/** An outcome that no page came back for is dropped. */
const KEPT_MS = 15_000;

/** What the analysis tools make of a monitored repository's change, as far as it is ready. */
export async function analysisOf(query: ChangeQuery, call: Call): Promise<Outcome | { status: "pending" }> {
  const key = JSON.stringify([call.settings.home, query.name, query.from, query.to]);
  const earlier = running.get(key);
  const outcome = earlier ?? analyse(query, call).catch((error) => errorResult(error, call.log));
  const forget = () => running.get(key) === outcome && running.delete(key);
  running.set(key, outcome);
  if (!earlier) outcome.then(() => setTimeout(forget, KEPT_MS).unref());
  if (!(await endsWithin(outcome, PATIENCE_MS))) return { status: "pending" };
  forget();
  return outcome;
}

/** The repositories that have recorded runs, monitored or not. */
export async function recordedRepositories(call: Call) {
  const { db } = await call.store();
  const ids = (await db.testRun.groupBy({ by: ["repositoryId"] })).map(({ repositoryId }) => repositoryId);
  return db.repository.findMany({ where: { id: { in: ids } }, orderBy: { name: "asc" } });
}
