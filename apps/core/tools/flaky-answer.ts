import { randomInt } from "node:crypto";
import { openUpload } from "../access/uploads.ts";
import { limitExceeded } from "../config/limits.ts";
import { TiaError } from "../errors.ts";
import { inBatches } from "../history/batches.ts";
import { readBundle } from "../history/bundle.ts";
import { withCaseIds } from "../history/cases.ts";
import { worthOfCleanRuns } from "../history/flakiness.ts";
import { reportMapper, reportsOfRun, resultsOf } from "../history/mapping.ts";
import { Reruns, rerun } from "../history/reruns.ts";
import { addSightings, flakyFromHistory } from "../history/sightings.ts";
import { projectOf } from "../history/survey.ts";
import { workState } from "../history/work-state.ts";
import { isInside, joinPath } from "../paths.ts";
import { runTests } from "../runners/run-tests.ts";
import { countObservedCases } from "../store/history-queries.ts";
import { counted } from "../text.ts";
import { selectOptions } from "./analysis.ts";
import { type FlakyCheck, type FlakyRequest, flakyCheckSchema, MAX_SEED } from "./flaky-fields.ts";
import { askForRemote, pageOfStored, storedIdIn } from "./history-fields.ts";
import { checkoutOf, refreshFlakyMarks, runOptions, testsAt } from "./local-tests.ts";
import { askForReports, noResults, notesOf, projectOnServer, stateOf } from "./remote-tests.ts";
import { findTarget, needsRemote, saveRepository, type Target, uploadTarget } from "./target.ts";
import type { Call } from "./tool.ts";

const TOOL = "detect_flaky_tests";
const LISTS = ["flaky_tests", "failing_tests", "run_failures"];

type Seeds = (number | undefined)[];

interface Check {
  target: Target;
  commit: string;
  seeds: Seeds;
  reruns: Reruns;
  notes: string[];
}

export function seedsFor({ runs, order, seed }: FlakyRequest): Seeds {
  if (order === "fixed" && seed) throw new TiaError("invalid_input", 'A seed needs order "random". Leave one out.');
  const first = seed ?? (order === "random" ? randomInt(1, MAX_SEED) : undefined);
  return Array.from({ length: runs }, (_, index) => first && first + index);
}

async function checkLocally(request: FlakyRequest, target: Target, call: Call): Promise<Check> {
  const checkout = checkoutOf(target, call);
  // A store that cannot be opened would waste every run.
  await call.store();
  const { commit } = await workState(checkout.root);
  const project = await projectOf({ directory: checkout.root, base: commit }, selectOptions(call, target));
  const { allTests, testCommand: custom } = project;
  const tests = testsAt(allTests, request.test_path, checkout);
  const map = reportMapper(project);
  const notes = new Set<string>();
  const seeds = seedsFor(request);
  const reruns = await rerun(seeds, async (seed, progress) => {
    call.progress(progress);
    const run = await runTests(checkout.root, { tests, allTests, custom, seed }, runOptions(call), (run) => run);
    if (run.reports.length === 0) throw new TiaError("runner_failed", run.notes.join(" "));
    for (const note of run.notes) notes.add(note);
    return resultsOf(await map(reportsOfRun(run)));
  });
  return { target, commit, seeds, reruns, notes: [...notes] };
}

/** Instructions cannot react to a result, so each random order is replayed at once. */
export const withReplays = (seeds: Seeds): Seeds => seeds.flatMap((seed) => (seed ? [seed, seed] : [seed]));

async function checkUpload(id: string, request: FlakyRequest, call: Call): Promise<Check> {
  const upload = await openUpload(call, id, ["report"]);
  const target = await uploadTarget(upload, request, call);
  const bundle = await readBundle(upload.stream(), call.settings.limits, "reruns");
  const { commit } = stateOf(bundle, request);
  const map = reportMapper(await projectOnServer(target, commit, call));
  const planned = (upload.details.seeds ?? "").split(",").map((seed) => Number(seed) || undefined);
  const reruns = new Reruns();
  const seeds: Seeds = [];
  for (const [index, seed] of planned.entries()) {
    const results = resultsOf(await map(bundle.runs[index] ?? []));
    if (seed && seed === planned[index - 1]) {
      reruns.add(seed, results, "replay");
      continue;
    }
    seeds.push(seed);
    if (results.length > 0) reruns.add(seed, results);
    else reruns.fail(seed, noResults().message);
  }
  if (reruns.completed === 0) throw noResults();
  return { target, commit, seeds, reruns, notes: notesOf(upload) };
}

/** Stores the report, and marks its flaky tests. */
async function keepCheck({ target, commit, seeds, reruns, notes }: Check, upload: string | undefined, call: Call) {
  const findings = reruns.findings(seeds[0] !== undefined);
  const result: FlakyCheck = {
    repo_id: target.id,
    runs_requested: seeds.length,
    runs_completed: reruns.completed,
    total_tests_observed: reruns.testCount,
    flaky_test_count: findings.length,
    run_failures: reruns.failures,
    flaky_tests: findings,
    failing_tests: reruns.broken.map(({ id }) => id),
    seed: seeds[0],
    caveat: worthOfCleanRuns(reruns.completed),
    ...(notes.length > 0 && { notes }),
  };
  const store = await call.store();
  await saveRepository(store, target);
  const outcomes = new Map(findings.map(({ node_id, outcomes }) => [node_id, outcomes]));
  const cases: { caseId: number; result: { id: string } }[] = [];
  for await (const batch of inBatches(reruns.flaky)) cases.push(...(await withCaseIds(store, target.id, batch)));
  const id = await store.transaction(`history ${target.id}`, async (store) => {
    const earlier = upload && (await store.db.flakyReport.findUnique({ where: { upload } }));
    if (earlier) return earlier.id;
    const { id: reportId } = await store.db.flakyReport.create({
      data: {
        repositoryId: target.id,
        commitSha: commit,
        createdAt: new Date(),
        runsRequested: seeds.length,
        runsCompleted: reruns.completed,
        flakyCount: findings.length,
        upload,
        report: JSON.stringify(result),
      },
    });
    const sightings = cases.map(({ caseId, result }) => ({ caseId, reportId, outcomes: outcomes.get(result.id) }));
    await addSightings(store, target.id, "rerun", sightings);
    return reportId;
  });
  await refreshFlakyMarks(call, target);
  return { id, result };
}

async function judgeHistory({ test_path }: FlakyRequest, target: Target, call: Call): Promise<FlakyCheck> {
  const store = await call.store();
  const path = joinPath("", test_path?.replaceAll("\\", "/") ?? "");
  const flaky = (await flakyFromHistory(store, target.id))
    .filter(({ file_path = "", test }) => isInside(file_path, path) || test === path)
    .map(({ test: _, ...finding }) => finding);
  await refreshFlakyMarks(call, target);
  const runs = await store.db.testRun.count({ where: { repositoryId: target.id } });
  return {
    repo_id: target.id,
    runs_requested: 0,
    runs_completed: 0,
    total_tests_observed: await countObservedCases(store, target.id),
    flaky_test_count: flaky.length,
    run_failures: [],
    flaky_tests: flaky,
    caveat: `Judged from ${counted(runs, "recorded run")}. History shows a flaky test only if it passed on a retry, passed and failed on one clean commit, or varied in reruns.`,
  };
}

async function storedCheck(id: number, target: Target, call: Call): Promise<FlakyCheck> {
  const row = await (await call.store()).db.flakyReport.findFirst({ where: { id, repositoryId: target.id } });
  if (!row) throw new TiaError("invalid_input", `${target.name} has no stored report for that cursor. Leave it out.`);
  return flakyCheckSchema.parse(JSON.parse(row.report));
}

export async function flakyAnswer(request: FlakyRequest, call: Call) {
  const { upload, runs } = request;
  const page = (id: number, result: FlakyCheck) =>
    pageOfStored(id, { ...result, report_id: id || undefined }, LISTS, request, call);
  const most = call.settings.limits.flakyRuns;
  if (runs > most) throw limitExceeded("There are too many runs", "flakyRuns", most);
  if (upload) {
    const { id, result } = await keepCheck(await checkUpload(upload, request, call), upload, call);
    return page(id, result);
  }
  if (needsRemote(request, call)) return askForRemote(TOOL, request);
  const target = await findTarget(request, call);
  if (runs === 0) return page(0, await judgeHistory(request, target, call));
  const storedId = storedIdIn(request);
  if (storedId !== undefined) return page(storedId, await storedCheck(storedId, target, call));
  if (call.caller.kind === "remote")
    return askForReports(TOOL, request, call, { seeds: withReplays(seedsFor(request)) });
  const { id, result } = await keepCheck(await checkLocally(request, target, call), undefined, call);
  return page(id, result);
}
