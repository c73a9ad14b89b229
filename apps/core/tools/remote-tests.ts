import { signUpload, type Upload, uploadStep } from "../access/uploads.ts";
import { TiaError } from "../errors.ts";
import type { Bundle } from "../history/bundle.ts";
import { type Project, reportMapper } from "../history/mapping.ts";
import type { Recording } from "../history/recording.ts";
import { projectOf, recordedCommits, surveyRun, type Tested } from "../history/survey.ts";
import { parseStatus, type WorkState } from "../history/work-state.ts";
import { withSource } from "../monitoring/source.ts";
import { bundleReports, testInstructions } from "../runners/instructions.ts";
import { testsUnder } from "../runners/run-tests.ts";
import { selectOptions } from "./analysis.ts";
import { askForRemote, type RecordingRequest, type TestRunRequest } from "./history-fields.ts";
import { actionRequired, isWindows } from "./instructions.ts";
import { findTarget, needsRemote, type Target, uploadFor } from "./target.ts";
import type { Call } from "./tool.ts";

/** Uses the server's copy at a client's commit, or at the branch's head if that commit is not pushed. */
async function withCopy<Result>(
  target: Target,
  commit: string | undefined,
  call: Call,
  use: (tested: Tested) => Promise<Result>,
): Promise<Result | undefined> {
  if (!target.monitor) return undefined;
  return withSource(call, target.monitor, async ({ directory, env, find, head }) => {
    const sha = (commit && (await find(commit))) || (await head());
    return use({ directory, env, base: sha, head: sha });
  });
}

/** All that the server knows of a repository that it does not monitor. */
const UNKNOWN_PROJECT: Project = { allTests: [], files: [] };

export const projectOnServer = async (target: Target, commit: string, call: Call): Promise<Project> =>
  (await withCopy(target, commit, call, (tested) => projectOf(tested, selectOptions(call, target)))) ?? UNKNOWN_PROJECT;

interface Work {
  coverage?: boolean;
  /** One run for each. */
  seeds?: (number | undefined)[];
}

/** Instructions to run the tests, or to gather the reports that the call names, and to upload the result. */
export async function askForReports(tool: string, input: RecordingRequest, call: Call, { coverage, seeds }: Work) {
  if (needsRemote(input, call)) return askForRemote(tool, input);
  const target = await findTarget(input, call);
  const client = { checkout: input.repo_path ?? ".", clientOs: input.client_os, diffFrom: input.base_ref };
  const plan = input.report_paths
    ? bundleReports(input.report_paths, client)
    : await withCopy(target, input.commit_sha, call, async (tested) => {
        const { allTests, testCommand: custom } = await projectOf(tested, selectOptions(call, target));
        const tests = input.test_path ? testsUnder(allTests, input.test_path) : allTests;
        return testInstructions({ tests, allTests, custom, coverage }, { ...client, seeds });
      });
  if (!plan) {
    throw new TiaError(
      "unknown_repository",
      `The server does not monitor ${target.name}, so it does not know how its tests run. Give report_paths, or use "tia run --server".`,
    );
  }
  const runs = input.report_paths ? 0 : (seeds?.length ?? 1);
  const details = {
    scope: input.report_paths ? "unknown" : input.test_path ? "some" : "all",
    seeds: seeds?.join() ?? "",
    notes: plan.notes.join("\n"),
  };
  const workSeconds = runs * call.settings.limits.testRunSeconds;
  const { id, url } = await signUpload(call, { kind: "report", ...uploadFor(target, details), workSeconds });
  const steps = [...plan.steps, uploadStep(url, plan.bundle, isWindows(input)), plan.cleanUp];
  const note = runs > 0 ? "A step that runs tests succeeds also when they fail." : undefined;
  return { ...actionRequired(steps, { tool, arguments: { ...input, upload: id } }, note), upload_url: url };
}

export const notesOf = ({ details }: Upload): string[] => (details.notes ? details.notes.split("\n") : []);

export function stateOf({ status }: Bundle, request: TestRunRequest & { report_paths?: string[] }): WorkState {
  const state = status === undefined ? undefined : parseStatus(status, new Set(request.report_paths));
  const commit = request.commit_sha;
  if (commit && commit !== state?.commit) return { commit, dirty: false, untracked: [] };
  if (state) return state;
  throw new TiaError("invalid_input", "The upload does not say which commit was tested. Give commit_sha.");
}

export const noResults = () =>
  new TiaError(
    "runner_failed",
    "The runner wrote no results: it is missing, crashed or collected no tests. Its output in the steps says why.",
  );

/** Names an upload's tests and files by the server's copy of the repository. */
export async function recordingOfBundle(
  bundle: Bundle,
  upload: Upload,
  request: RecordingRequest,
  target: Target,
  call: Call,
): Promise<Recording> {
  const { commit, branch, dirty } = stateOf(bundle, request);
  const scope = upload.details.scope === "all" || upload.details.scope === "some" ? upload.details.scope : "unknown";
  const recorded = await recordedCommits(await call.store(), target.id);
  const options = selectOptions(call, target);
  const survey = await withCopy(target, commit, call, (tested) =>
    // The server has not seen uncommitted or unpushed code, so it compares nothing with it.
    surveyRun({
      tested,
      dirty,
      untracked: [],
      scope,
      recorded: tested.head === commit && !dirty ? recorded : [],
      options,
    }),
  );
  const parsed = bundle.runs.flat();
  // Two real runs can write the same bytes, but one upload is one run.
  const distinct = parsed.map((report, index) =>
    scope === "unknown" ? report : { ...report, digest: `${upload.id} ${index}` },
  );
  const reports = await reportMapper(survey ?? UNKNOWN_PROJECT)(distinct);
  if (scope !== "unknown" && reports.every(({ results }) => results.length === 0)) throw noResults();
  if (reports.length === 0) throw new TiaError("invalid_report", "The upload holds no report. Check report_paths.");
  return {
    ...(survey?.facts ?? { scope, testFileCount: 0, fileChanges: [] }),
    commit,
    branch: request.branch ?? branch,
    dirty,
    runKey: request.run_key,
    reports,
  };
}
