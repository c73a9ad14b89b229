import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { allowedPath } from "../access/allowed-paths.ts";
import { TiaError } from "../errors.ts";
import { keepFlakyTests } from "../history/flaky-marks.ts";
import { prepareLocalRun } from "../history/local-run.ts";
import { reportsOfRun } from "../history/mapping.ts";
import { pathIn, readReportFiles } from "../history/report-files.ts";
import { knownFlakyTests } from "../history/sightings.ts";
import { recordedCommits } from "../history/survey.ts";
import type { Test } from "../languages/test.ts";
import { type RunOptions, runTests, testsUnder } from "../runners/run-tests.ts";
import { readTraces } from "../selection/traces/trace-file.ts";
import { selectOptions } from "./analysis.ts";
import type { RecordingRequest } from "./history-fields.ts";
import type { Target } from "./target.ts";
import type { Call } from "./tool.ts";

export type Checkout = NonNullable<Target["checkout"]>;

export const runOptions = ({ settings: { limits, env }, signal }: Call): RunOptions => ({
  signal,
  env,
  timeoutMs: limits.testRunSeconds * 1000,
  maxReportBytes: limits.uploadBytes,
});

/** The checkout of a local call. A monitored repository on this machine is its own. */
export function checkoutOf({ checkout, monitor, name }: Target, call: Call): Checkout {
  if (checkout) return checkout;
  if (monitor?.platform !== "local") {
    throw new TiaError("invalid_input", `Tests run in a checkout. Give the repo_path of a clone of ${name}.`);
  }
  const root = allowedPath(call.caller, monitor.url);
  return { root, folder: root };
}

/** `testPath` may start at the folder that the call named, or at the repository's root. */
export function testsAt(allTests: Test[], testPath: string | undefined, { root, folder }: Checkout): Test[] {
  if (testPath === undefined) return allTests;
  const inFolder = resolve(folder, testPath);
  return testsUnder(allTests, existsSync(inFolder) ? pathIn(root, inFolder) : testPath);
}

export async function refreshFlakyMarks(call: Call, target: Target): Promise<void> {
  if (!target.checkout) return;
  keepFlakyTests(call.settings.home, target.checkout.root, await knownFlakyTests(await call.store(), target.id));
}

/** Runs a checkout's tests, or reads the reports that the call names. */
export async function recordLocally(request: RecordingRequest, target: Target, call: Call, coverage: boolean) {
  const checkout = checkoutOf(target, call);
  const { root, folder: cwd } = checkout;
  const { limits, env, home } = call.settings;
  const allowed = (path: string) => allowedPath(call.caller, path);
  const given = request.report_paths && (await readReportFiles(request.report_paths, { root, cwd, limits, allowed }));
  const prepared = await prepareLocalRun({
    root,
    env,
    labels: { commit: request.commit_sha, branch: request.branch, runKey: request.run_key },
    scope: given ? "unknown" : request.test_path ? "some" : "all",
    recorded: await recordedCommits(await call.store(), target.id),
    options: { ...selectOptions(call, target), traces: readTraces(home, root) },
    reportPaths: given?.paths,
  });
  if (given) return { recording: await prepared.recordingOf(given.reports), run: undefined };

  const { allTests, testCommand: custom } = prepared;
  const tests = testsAt(allTests, request.test_path, checkout);
  call.progress("Running the tests");
  const run = await runTests(root, { tests, allTests, custom, coverage }, runOptions(call), (run) => run);
  if (run.reports.length === 0) throw new TiaError("runner_failed", run.notes.join(" "));
  return { recording: await prepared.recordingOf(reportsOfRun(run), run.durationMs / 1000), run };
}
