import { closeSync, openSync, writeSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { delimiter, dirname, isAbsolute, join } from "node:path";
import { codeOf, messageOf, TiaError } from "../errors.ts";
import { readReportFile } from "../reports/read.ts";
import { isTestReport, type Report, type ReportedCase } from "../reports/report.ts";
import { type StepOptions, type StepResult, sharingTimeLimit, tailOf, tryStep, withOutput } from "../steps/run.ts";
import { withScratchFolder } from "../steps/scratch.ts";
import type { Step } from "../steps/step.ts";
import { siteOf, unrunnableNotes } from "./commands.ts";
import { filesBelow, watchFiles } from "./fresh-files.ts";
import { assetPath, invocationsToRecord, type PlannedRun, planRun, type TestRequest } from "./plan.ts";
import type { Recording } from "./runner.ts";
import { unique } from "./scopes.ts";

export { type TestRequest, testsUnder } from "./plan.ts";

interface ReportFile {
  /** Absolute. */
  path: string;
  /** The repository's folder that the runner started in, and that relative paths in the report start from. */
  root: string;
  report: Report;
}

export interface TestRun extends StepResult {
  durationMs: number;
  /** Results and coverage, all written by this run. */
  reports: ReportFile[];
  /** What the user should know of the run, such as that the runner has no random order. */
  notes: string[];
}

export interface RunOptions extends StepOptions {
  maxReportBytes?: number;
}

export const casesOf = ({ reports }: Pick<TestRun, "reports">): ReportedCase[] =>
  reports.flatMap(({ report }) => (isTestReport(report) ? report.cases : []));

const runnerFailed = (message: string, output: string) => new TiaError("runner_failed", withOutput(message, output));

async function tryStepSavingStdout(
  step: Step,
  { file, display }: NonNullable<Recording["stdout"]>,
  options: StepOptions,
): Promise<StepResult> {
  const descriptor = openSync(file, "w");
  let unfinished = "";
  let output = "";
  const onOutput = (text: string, stream: "stdout" | "stderr") => {
    let shown = text;
    if (stream === "stdout") {
      writeSync(descriptor, text);
      const lines = (unfinished + text).split("\n");
      unfinished = lines.pop() ?? "";
      shown = lines.map(display).join("");
    }
    output = `${tailOf(output)}\n${shown}`;
    options.onOutput?.(shown, stream);
  };
  const { exitCode } = await tryStep(step, { ...options, onOutput }).finally(() => closeSync(descriptor));
  return { exitCode, output: tailOf(output) };
}

function stepOf({ description, harness, recording, filter }: PlannedRun, checkout: string, env = process.env): Step {
  const path = Object.entries(env).find(([name]) => name.toUpperCase() === "PATH")?.[1] ?? "";
  const [program = ""] = recording.start;
  // As a package manager or an activated environment would, so that tests find the project's other programs.
  const programs = isAbsolute(program) ? { PATH: dirname(program) + delimiter + path } : undefined;
  const argv = [...recording.start, ...filter];
  return { description, argv, cwd: join(checkout, harness.root), env: { ...programs, ...recording.env } };
}

/** Starts one runner and reads its reports. It fails unless the runner wrote results. */
export async function runPlanned(planned: PlannedRun, checkout: string, options: RunOptions): Promise<TestRun> {
  const { harness, job, recording, description } = planned;
  const step = stepOf(planned, checkout, options.env);
  await Promise.all([job.folder, job.reports].map((folder) => mkdir(folder, { recursive: true })));
  const writtenInPlace = await watchFiles(join(checkout, harness.root), recording.inPlace ?? []);
  const started = performance.now();
  const running = recording.stdout ? tryStepSavingStdout(step, recording.stdout, options) : tryStep(step, options);
  const ended = await running.catch((error: unknown) => {
    throw codeOf(error) === "program_missing" ? runnerFailed(messageOf(error), "") : error;
  });
  const { output } = ended;
  const exitCode = recording.failedIf?.test(output) ? 1 : ended.exitCode;
  const durationMs = performance.now() - started;

  const ending = `"${description}" exited with code ${exitCode}`;
  const reports: ReportFile[] = [];
  for (const path of [...(await filesBelow(job.reports)), ...(await writtenInPlace())]) {
    const report = await readReportFile(path, options.maxReportBytes).catch((error: unknown) => {
      if (codeOf(error) !== "invalid_report") throw error;
      throw runnerFailed(`${ending}, and its report cannot be read. ${messageOf(error)}`, output);
    });
    reports.push({ path, root: harness.root, report });
  }
  const run = { exitCode, output, durationMs, reports, notes: [...(recording.notes ?? [])] };
  const cases = casesOf(run);
  if (!reports.some(({ report }) => isTestReport(report))) {
    if (!recording.reportIsOptional) throw runnerFailed(`${ending}, and wrote no new report.`, output);
    run.notes.push("The test command wrote no report. Name its reports in testCommand to have its results recorded.");
  } else if (cases.some((reported) => reported.outcome === "failed")) {
    // Mocha exits with the number of failures. Elsewhere 0 may be right, after a retry.
    if (exitCode !== 0 || recording.failedIf) run.exitCode = 1;
  } else if (exitCode === recording.noTestsCode) {
    run.exitCode = 0;
  } else if (exitCode !== 0) {
    if (cases.length === 0) throw runnerFailed(`${ending}, and ran no tests.`, output);
    if (exitCode !== 1) throw runnerFailed(`${ending} before it had finished.`, output);
    run.notes.push(`${ending}, although no test failed.`);
  }
  return run;
}

/** Several starts of runners as one run. It fails if they collected no tests. */
export function combineRuns(runs: TestRun[], { tests, custom }: TestRequest): TestRun {
  const failed = runs.filter((run) => run.exitCode !== 0);
  const combined = {
    exitCode: failed[0]?.exitCode ?? 0,
    output: tailOf((failed.length > 0 ? failed : runs).map((run) => run.output).join("\n")),
    durationMs: runs.reduce((sum, run) => sum + run.durationMs, 0),
    reports: runs.flatMap((run) => run.reports),
    notes: [...unique(runs.flatMap((run) => run.notes)), ...unrunnableNotes(tests, custom)],
  };
  if (combined.reports.some(({ report }) => isTestReport(report)) && casesOf(combined).length === 0) {
    throw runnerFailed("The runner collected no tests.", combined.output);
  }
  return combined;
}

/** Runs tests in place. The report files exist until `read` is done. */
export function runTests<T>(
  checkout: string,
  request: TestRequest,
  options: RunOptions,
  read: (run: TestRun) => T | Promise<T>,
): Promise<T> {
  return withScratchFolder(async (folder) => {
    const { coverage = false, seed } = request;
    const settings = { site: siteOf({ checkout }), asset: assetPath, coverage, seed: seed?.toString() };
    const timed = sharingTimeLimit(options);
    const runs: TestRun[] = [];
    for (const [index, invocation] of invocationsToRecord(request, { checkout }).entries()) {
      runs.push(await runPlanned(planRun(invocation, join(folder, `${index}`), settings), checkout, timed));
    }
    return read(combineRuns(runs, request));
  });
}
