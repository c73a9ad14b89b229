import { lazy } from "../collections.ts";
import { readCi } from "../config/ci.ts";
import { findCommit, resolveCommit } from "../git/checkout.ts";
import { ciBase, isMissingBase, localRange } from "../git/local-range.ts";
import type { SelectOptions } from "../selection/select.ts";
import { reportMapper } from "./mapping.ts";
import { commitSchema, type Recording, type RunFacts } from "./recording.ts";
import type { ParsedReport } from "./report-files.ts";
import { type RecordedCommits, surveyRun } from "./survey.ts";
import { workState } from "./work-state.ts";

/** What a caller may say of a run, in place of what git and the CI service say. */
interface RunLabels {
  commit?: string;
  branch?: string;
  runKey?: string;
}

interface LocalRunRequest {
  root: string;
  labels: RunLabels;
  env: NodeJS.ProcessEnv;
  scope: RunFacts["scope"];
  recorded: RecordedCommits;
  options: SelectOptions;
  /** `--base`. */
  baseRef?: string;
  /** The paths of reports that lie in the checkout already. */
  reportPaths?: ReadonlySet<string>;
}

/** Describes a run in a checkout. Call it before the tests start, since they may leave files behind. */
export async function prepareLocalRun(request: LocalRunRequest) {
  const { root, labels, env } = request;
  const ci = readCi(env);
  const state = await workState(root, request.reportPaths);
  // The checkout's own commit is what ran, also where a workflow checks out another than its event's.
  const commit = labels.commit
    ? (commitSchema.safeParse(labels.commit).data ?? (await resolveCommit(root, labels.commit)))
    : state.commit;
  // Reports may be from another commit than the checkout, but tests that run now are not.
  const here = commit === state.commit || request.scope !== "unknown";
  const head = here ? undefined : await findCommit(root, commit);
  const branch = labels.branch || ci?.branch || (here ? state.branch : undefined);
  const usualBase = lazy(async () => {
    try {
      return (await localRange(root, request.baseRef, env)).base;
    } catch (error) {
      if (!isMissingBase(error)) throw error;
      // A scheduled job has no base, and its shallow clone no ancestors.
      const lastFull = request.recorded.find((run) => run.full && run.branch === branch && run.sha !== commit);
      return ci && lastFull && ciBase(root, lastFull.sha);
    }
  });
  const dirty = here && state.dirty;
  const survey = await surveyRun({
    ...request,
    tested: { directory: root, base: head ?? state.commit, head },
    dirty,
    untracked: here ? state.untracked : [],
    // Of a commit that is not in this clone, the checkout can only name the tests.
    recorded: here || head ? request.recorded : [],
    usualBase: here ? usualBase : undefined,
  });
  const facts: RunFacts = {
    ...survey.facts,
    commit,
    dirty,
    branch,
    runKey: labels.runKey || ci?.runKey || undefined,
    job: ci?.job,
  };
  const map = reportMapper(survey);
  return {
    ...survey,
    facts,
    recordingOf: async (reports: readonly ParsedReport[], seconds?: number): Promise<Recording> => ({
      ...facts,
      seconds,
      reports: await map(reports),
    }),
  };
}

export type LocalRun = Awaited<ReturnType<typeof prepareLocalRun>>;
