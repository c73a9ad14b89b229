import { openUpload } from "../access/uploads.ts";
import { TiaError } from "../errors.ts";
import { checkoutRange, mergeBase } from "../git/checkout.ts";
import { readBundle } from "../history/bundle.ts";
import { type ChangedLines, changedLines, parseChangedLines } from "../history/changes.ts";
import { changedLinesOf, coverageOfRun, fileSummaries, lineTotals } from "../history/coverage.ts";
import type { FileLines } from "../history/recording.ts";
import { workState } from "../history/work-state.ts";
import { commitOf, withSource } from "../monitoring/source.ts";
import { isSource, readingOf } from "../selection/facts/extract.ts";
import { withOutput } from "../steps/run.ts";
import { pageOfStored, type RecordingRequest, storedIdIn } from "./history-fields.ts";
import { checkoutOf } from "./local-tests.ts";
import type { PageRequest } from "./paging.ts";
import { keepRun, obtainRun } from "./recorded-run.ts";
import { stateOf } from "./remote-tests.ts";
import { findTarget, type Target, unknownRepository, uploadTarget } from "./target.ts";
import type { Call } from "./tool.ts";

type Request = RecordingRequest & PageRequest & { run_id?: number };

/** From the client's own diff if it sent one, and else from the server's copy. */
async function changesOnServer(baseRef: string, request: Request, target: Target, call: Call, storedCommit = "") {
  const upload = request.upload && (await openUpload(call, request.upload, ["report"]));
  const bundle = upload && (await readBundle(upload.stream(), call.settings.limits, "headers"));
  const { commit, untracked } = bundle ? stateOf(bundle, request) : { commit: storedCommit, untracked: [] };
  if (bundle && bundle.diff !== undefined) return parseChangedLines(bundle.diff, untracked);
  if (!target.monitor) throw unknownRepository(call, target.name);
  return withSource(call, target.monitor, async (source) => {
    const { directory, env } = source;
    const head = await commitOf(source, commit);
    const base = await mergeBase(directory, await commitOf(source, baseRef), head);
    return changedLines({ directory, env, base, head });
  });
}

async function changesSince(baseRef: string, request: Request, target: Target, call: Call, storedCommit?: string) {
  if (call.caller.kind === "remote") return changesOnServer(baseRef, request, target, call, storedCommit);
  const { root } = checkoutOf(target, call);
  return changedLines(await checkoutRange(root, baseRef), (await workState(root)).untracked);
}

function coverageOfChange(files: FileLines[], changed: ChangedLines, baseRef: string, testFiles: Set<string | null>) {
  const changedFiles = changedLinesOf(files, changed);
  const { percent, total, covered, uncovered } = lineTotals(changedFiles);
  const measured = new Set(files.map(({ path }) => path));
  return {
    changed_lines: {
      base_ref: baseRef,
      coverage_percent: percent,
      total_statements: total,
      covered_lines: covered,
      uncovered_line_count: uncovered,
    },
    changed_files: fileSummaries(changedFiles),
    // Some tools report only the files that were loaded, so a new file that no test loads would go unseen.
    unmeasured_changed_files: [...changed].flatMap(([path, spans]) =>
      spans.length > 0 && isSource(readingOf(path)) && !measured.has(path) && !testFiles.has(path) ? path : [],
    ),
  };
}

async function measure(request: Request, call: Call) {
  const finished = await obtainRun(request, call, true);
  const { recording, run, notes = [] } = finished;
  if (recording.reports.every(({ coverage }) => coverage.length === 0)) {
    if (request.report_paths) {
      throw new TiaError(
        "invalid_report",
        "None of the reports holds coverage. Add a coverage report to report_paths.",
      );
    }
    const message = ["The run wrote no coverage. Install the runner's coverage tool, or give report_paths.", ...notes];
    throw new TiaError("runner_failed", withOutput(message.join(" "), run?.output ?? ""));
  }
  return keepRun(finished, call);
}

export async function coverageAnswer(request: Request, call: Call) {
  const target = request.upload
    ? await uploadTarget(await openUpload(call, request.upload, ["report"]), request, call)
    : await findTarget(request, call);
  const store = await call.store();
  const repositoryId = target.id;
  async function findRun(id: number | undefined) {
    const run = await store.db.testRun.findFirst({ where: { id, repositoryId, totalLines: { not: null } } });
    if (run) return run;
    throw new TiaError("unknown_run", `${target.name} has no run ${id} with coverage. Leave out run_id and cursor.`);
  }
  const storedId = storedIdIn(request) ?? request.run_id;
  const stored = storedId === undefined ? undefined : await findRun(storedId);
  // First, so that a wrong ref is refused before the tests run.
  const { base_ref: baseRef } = request;
  const changed = baseRef ? await changesSince(baseRef, request, target, call, stored?.commitSha) : undefined;
  const measured = stored ? undefined : await measure(request, call);
  const run = stored ?? (await findRun(measured?.run_id));

  const files = await coverageOfRun(store, run.id);
  const { percent, total, covered, uncovered } = lineTotals(files);
  const testFiles = changed && (await store.db.testCase.groupBy({ by: ["filePath"], where: { repositoryId } }));
  const result = {
    run_id: run.id,
    tests_passed: run.passedCount + run.failedCount === 0 ? null : run.failedCount === 0 && !measured?.exit_code,
    overall_coverage_percent: percent,
    total_statements: total,
    total_covered_lines: covered,
    total_uncovered_lines: uncovered,
    files: fileSummaries(files),
    ...(changed &&
      coverageOfChange(files, changed, baseRef ?? "", new Set(testFiles?.map(({ filePath }) => filePath)))),
    notes: measured?.notes,
  };
  return pageOfStored(run.id, result, ["files", "changed_files", "unmeasured_changed_files"], request, call);
}
