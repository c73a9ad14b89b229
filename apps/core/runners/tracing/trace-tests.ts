import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { append, groupBy } from "../../collections.ts";
import { gitRecords } from "../../git/git.ts";
import type { RunnerName, Test } from "../../languages/test.ts";
import { isTestReport } from "../../reports/report.ts";
import { sharingTimeLimit } from "../../steps/run.ts";
import { withScratchFolder } from "../../steps/scratch.ts";
import { type CustomCommand, type Invocation, invocationsFor, siteOf } from "../commands.ts";
import { caseIdentifier } from "../identify.ts";
import { assetPath, invocationsToRecord, type PlannedRun, planRun, type TestRequest } from "../plan.ts";
import { casesOf, combineRuns, type RunOptions, runPlanned, type TestRun } from "../run-tests.ts";
import { unique } from "../scopes.ts";
import { goTracer, handedInTracer } from "./from-coverage.ts";
import { jvmTracer } from "./jvm.ts";
import { nodeTracer } from "./node.ts";
import { pythonTracer } from "./python.ts";
import type { Trace, TracedRun } from "./trace.ts";
import type { CreateTracer, Session, Tracer } from "./tracer.ts";

const TRACERS: Partial<Record<RunnerName, CreateTracer>> = {
  vitest: nodeTracer(["--isolate"]),
  // A worker that is over the limit is replaced, so each test file gets a new one.
  jest: nodeTracer(["--workerIdleMemoryLimit=2"]),
  "node:test": nodeTracer([]),
  mocha: nodeTracer(undefined),
  pytest: pythonTracer,
  django: pythonTracer,
  go: goTracer,
  gradle: jvmTracer,
  maven: jvmTracer,
};

function tracerFor({ harness }: Invocation, custom?: CustomCommand): CreateTracer | undefined {
  if (!custom) return TRACERS[harness.runner];
  return custom.coverage?.length && custom.argv.some((word) => /^\{(files|tests)\}$/.test(word))
    ? handedInTracer
    : undefined;
}

const NO_TRACER =
  "Some tests left no trace, because their runner has no tracer. A testCommand with {files} and a coverage report can be traced.";

/**
 * A session belongs to the test files that ran in it or in a process above it. One with no such file, like a runner's
 * global set-up, may have served them all. A file that no session ran has none.
 */
function sessionsByFile(sessions: Session[], files: Set<string>): Map<string, Session[]> {
  const owners = (session?: Session): string[] =>
    session
      ? [...[...session.lines.keys(), ...session.unseen].filter((path) => files.has(path)), ...owners(session.parent)]
      : [];
  const byFile = new Map<string, Session[]>();
  for (const session of sessions) for (const file of unique(owners(session))) append(byFile, file, session);
  const shared = sessions.filter((session) => owners(session).length === 0);
  for (const own of byFile.values()) own.push(...shared);
  return byFile;
}

function executionOf(sessions: Session[], { sees = [] }: Tracer): Pick<Trace, "executed" | "sees"> {
  const unseen = new Set(sessions.flatMap((session) => session.unseen));
  const entries = sessions.flatMap((session) => [...session.lines]).filter(([path]) => !unseen.has(path));
  const executed = new Map<string, number[]>();
  for (const [path, found] of groupBy(entries, ([path]) => path)) {
    const lines = unique(found.flatMap(([, numbers]) => numbers));
    executed.set(
      path,
      lines.sort((a, b) => a - b),
    );
  }
  return { executed, sees: unseen.size > 0 ? [] : sees };
}

async function tracesOf(planned: PlannedRun, run: TestRun, tracer: Tracer): Promise<Trace[]> {
  const identify = caseIdentifier(planned.tests);
  // Where only one test ran, a report need not name it.
  const only = planned.tests.length === 1 ? planned.tests[0] : undefined;
  const cases = casesOf(run).map((reported) => ({
    test: identify(reported, planned.harness.root).test ?? only,
    outcome: reported.outcome,
  }));
  const casesByTest = groupBy(cases, ({ test }) => test?.name);
  const failed = new Set(cases.filter(({ outcome }) => outcome === "failed").map(({ test }) => test?.file));
  // A failure that belongs to no test may have cut any of them short.
  const isSound = run.exitCode === 0 || (failed.size > 0 && !failed.has(undefined));
  const hasResults = run.reports.some(({ report }) => isTestReport(report));
  const wasSkipped = ({ name }: Test) =>
    casesByTest.get(name)?.some(({ outcome }) => outcome === "skipped") ?? hasResults;

  const testsByFile = groupBy(planned.tests, (test) => test.file);
  const sessions = await tracer.sessions(planned, run);
  const byFile = tracer.isolates ? sessionsByFile(sessions, new Set(testsByFile.keys())) : undefined;
  return [...testsByFile].map(([file, tests]) => {
    const own = byFile ? (byFile.get(file) ?? []) : sessions;
    return {
      file,
      tests,
      complete: isSound && !failed.has(file) && own.length > 0 && own.every((session) => session.whole),
      skipped: tests.filter(wasSkipped).map((test) => test.name),
      ...executionOf(own, tracer),
    };
  });
}

function attached(planned: PlannedRun, tracer?: Tracer): PlannedRun {
  const { options = [], env } = tracer?.attach(planned) ?? {};
  const { recording } = planned;
  return {
    ...planned,
    recording: { ...recording, start: [...recording.start, ...options], env: { ...recording.env, ...env } },
  };
}

/** Like `runTests`, with a trace of each test file. A file's tests all run, also if only some were asked for. */
export function traceTests<T>(
  checkout: string,
  request: TestRequest,
  options: RunOptions,
  read: (run: TracedRun) => T | Promise<T>,
): Promise<T> {
  return withScratchFolder(async (scratch) => {
    const { allTests, custom } = request;
    const testsByFile = groupBy(allTests, (test) => test.file);
    const tests = unique(request.tests.map((test) => test.file)).flatMap((file) => testsByFile.get(file) ?? []);
    const files = new Set(await gitRecords(checkout, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]));
    const timed = sharingTimeLimit(options);
    const runs: TestRun[] = [];
    const traces: Trace[] = [];

    async function runTraced(invocation: Invocation, tracer?: Tracer) {
      // Coverage would take the hooks that the tracers use.
      const settings = { site: siteOf({ checkout }), asset: assetPath, coverage: Boolean(custom) };
      const planned = attached(planRun(invocation, join(scratch, `run-${runs.length}`), settings), tracer);
      const run = await runPlanned(planned, checkout, timed);
      if (!tracer) return runs.push({ ...run, notes: [...run.notes, NO_TRACER] });
      traces.push(...(await tracesOf(planned, run, tracer)));
      return runs.push({ ...run, reports: run.reports.filter(({ report }) => isTestReport(report)) });
    }

    const invocations = invocationsToRecord({ ...request, tests }, { checkout });
    for (const [create, group] of groupBy(invocations, (invocation) => tracerFor(invocation, custom))) {
      const folder = join(scratch, `tracer-${runs.length}`);
      await mkdir(folder);
      const tracer = await create?.({ checkout, files, folder, options: timed });
      const eachFile = () =>
        [...groupBy(unique(group.flatMap((invocation) => invocation.tests)), (test) => test.file).values()].flatMap(
          (ofFile) => invocationsFor(ofFile, allTests, { checkout, custom }),
        );
      for (const invocation of tracer && !tracer.isolates ? eachFile() : group) await runTraced(invocation, tracer);
    }
    return read({ ...combineRuns(runs, request), traces });
  });
}
