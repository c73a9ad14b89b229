import { messageOf } from "../core/errors.ts";
import { findCheckout, resolveCommit } from "../core/git/checkout.ts";
import { type LocalRun, prepareLocalRun } from "../core/history/local-run.ts";
import { reportsOfRun, resultsOf } from "../core/history/mapping.ts";
import { parseShard } from "../core/history/shards.ts";
import type { Test } from "../core/languages/test.ts";
import { unrunnableNotes } from "../core/runners/commands.ts";
import { type RunOptions, runTests, type TestRun } from "../core/runners/run-tests.ts";
import type { SelectOptions } from "../core/selection/select.ts";
import { startRecording } from "../core/selection/traces/record.ts";
import { addTraces } from "../core/selection/traces/trace-file.ts";
import type { TraceSet } from "../core/selection/traces/trace-set.ts";
import { counted } from "../core/text.ts";
import type { Briefing } from "../core/tools/briefing-fields.ts";
import { keeperFor, syncCheckout } from "./keepers.ts";
import { localOptions } from "./local-selection.ts";
import type { RunFlags } from "./run.ts";
import { outcomeLines, recordedLines, savingLine } from "./run-output.ts";
import { planRun, type RunPlan } from "./run-plan.ts";
import { chosenServer } from "./server-choice.ts";
import type { Terminal } from "./terminal.ts";

/** The names of more tests might not fit in one request. The rest run last, by score. */
const MOST_TESTS_ORDERED = 10_000;

/** By tier, then as the history advises, then by score. */
function inOrder({ entries }: RunPlan, order: Briefing["order"]): Test[] {
  const advised = new Set([...(order?.positions ?? []), ...entries.keys()]);
  return [...advised]
    .flatMap((position) => entries[position] ?? [])
    .sort((a, b) => a.tier - b.tier)
    .map(({ test }) => test);
}

async function execute(
  root: string,
  tests: Test[],
  { allTests, testCommand: custom }: LocalRun,
  { trace, coverage }: RunFlags,
  options: SelectOptions,
  terminal: Terminal,
): Promise<{ run: TestRun; traces?: TraceSet }> {
  const request = { tests, allTests, custom, coverage };
  const runOptions: RunOptions = {
    env: terminal.env,
    timeoutMs: options.limits.testRunSeconds * 1000,
    maxReportBytes: options.limits.uploadBytes,
    onOutput: (text, stream) => (stream === "stdout" ? terminal.out(text) : terminal.err(text)),
  };
  // Coverage and tracing need the same hooks.
  if (!(trace ?? (!coverage && Boolean(options.traces?.traces.length)))) {
    return runTests(root, request, runOptions, (run) => ({ run }));
  }
  const { traceTests } = await import("../core/runners/tracing/trace-tests.ts");
  const finish = await startRecording({ directory: root, base: await resolveCommit(root, "HEAD") }, options);
  const run = await traceTests(root, request, runOptions, (run) => run);
  const traces = await finish(run.traces);
  if (!traces) terminal.err("warning: No traces are kept, because code changed while the tests ran.\n");
  return { run, traces: traces?.traces.length ? traces : undefined };
}

export async function runSelection(flags: RunFlags, terminal: Terminal): Promise<void> {
  const say = (...lines: string[]) => terminal.out(lines.map((line) => `${line}\n`).join(""));
  /** Whatever happens to the history, the tests run and decide the exit code. */
  const warn = (what: string) => (error: unknown) => void terminal.err(`warning: ${what}: ${messageOf(error)}\n`);
  const shard = flags.shard === undefined ? undefined : parseShard(flags.shard);
  const server = chosenServer(flags, terminal.env);
  const root = await findCheckout(terminal.cwd);
  const keeper = keeperFor(root, flags, terminal);

  let options = await localOptions(root, terminal);
  const synced = server && (await syncCheckout(keeper, root, options.home).catch(warn("The history cannot be read")));
  if (synced) options = { ...(await localOptions(root, terminal)), repository: async () => synced.repository };
  const plan = await planRun(root, flags, shard, options, terminal);
  say(plan.headline);
  if (!plan.runs) return;

  const names = plan.entries.slice(0, MOST_TESTS_ORDERED).map(({ test }) => test.name);
  const order = { tests: names, changed_files: plan.changedFiles.slice(0, MOST_TESTS_ORDERED) };
  const briefing = await keeper.brief({ order }).catch(warn("The history cannot be read"));
  const prepared = await prepareLocalRun({
    root,
    env: terminal.env,
    labels: flags,
    baseRef: flags.base,
    scope: plan.everything ? "all" : "some",
    recorded: briefing?.commits ?? [],
    options,
  });
  const tests = inOrder(plan, briefing?.order);
  const { run, traces } = await execute(root, tests, prepared, flags, options, terminal);
  // Tests that no runner could start have not passed.
  terminal.exitCode = run.exitCode !== 0 ? 1 : unrunnableNotes(tests, prepared.testCommand).length > 0 ? 2 : 0;
  for (const note of run.notes) terminal.err(`warning: ${note}\n`);
  if (run.reports.length === 0) return;

  const seconds = run.durationMs / 1000;
  const recording = await prepared.recordingOf(reportsOfRun(run), seconds);
  if (traces) addTraces(options.home, root, traces);
  const shared = recording.dirty || flags.commit ? undefined : traces;
  const recorded = await keeper.record(recording, shared).catch(warn("The run was not recorded"));
  // This very run may have shown a test to be flaky.
  const latest = (recorded && (await syncCheckout(keeper, root, options.home).catch(() => undefined))) ?? briefing;

  const results = resultsOf(recording.reports);
  say("", ...outcomeLines(results, seconds, new Set(latest?.flaky.map(({ id }) => id))));
  if (!plan.everything) {
    // The history's sums are of all shards, and of the tests that it ordered.
    const usual = shard || names.length < tests.length ? undefined : briefing?.order;
    say(savingLine(plan.own, tests, results, usual ? usual.seconds_of_all - usual.seconds : 0));
  }
  if (traces) say(`Traced ${counted(traces.traces.length, "test file")}.`);
  if (recorded) say(...recordedLines(recorded, keeper.place));
}
