// Records a report of 100,000 tests, and reads one test's history from 5 million results.
// Usage: npm run build && npx tsx bench/history.ts [TESTS] [RESULTS]. With TIA_DATABASE_URL, an empty PostgreSQL database.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { withLocal } from "../apps/cli/local.ts";
import { git } from "../apps/core/git/git.ts";
import { withScratchFolder } from "../apps/core/steps/scratch.ts";
import type { Store } from "../apps/core/store/store.ts";
import { median, printTable, runProgram, shownMs, TIA, timed } from "./measure.ts";

const [TESTS = 100_000, RESULTS = 5_000_000] = process.argv.slice(2).map(Number);
const FUNCTIONS_IN_A_FILE = 10;
const CASES_OF_A_FUNCTION = 10;
const TESTS_IN_AN_OLD_RUN = 5000;
const FAILS_ONE_IN = 200;

const PRINT_USAGE = `data:text/javascript,process.on("exit", () => {
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  console.error(maxRSS / 1024, (userCPUTime + systemCPUTime) / 1000);
})`;

const times = <Item>(count: number, make: (index: number) => Item) => Array.from({ length: count }, (_, n) => make(n));

async function writeProject(root: string): Promise<void> {
  mkdirSync(join(root, "tests"), { recursive: true });
  const code = times(FUNCTIONS_IN_A_FILE, (n) => `def test_behaviour_${n}(case):\n    assert case\n`).join("\n");
  for (let file = 0; file * FUNCTIONS_IN_A_FILE * CASES_OF_A_FUNCTION < TESTS; file++) {
    writeFileSync(join(root, `tests/test_module_${file}.py`), `# Module ${file}\n${code}`);
  }
  const author = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
  for (const args of [["init"], ["add", "."], [...author, "commit", "--message=Start"]]) await git(root, args);
}

function writeReport(path: string, tests: number): string {
  const cases = times(tests, (n) => {
    const test = Math.floor(n / CASES_OF_A_FUNCTION);
    const classname = `tests.test_module_${Math.floor(test / FUNCTIONS_IN_A_FILE)}`;
    const name = `test_behaviour_${test % FUNCTIONS_IN_A_FILE}[case-${n % CASES_OF_A_FUNCTION}]`;
    const failure = n % FAILS_ONE_IN ? "" : `<failure message="assert 0">${"  at frame\n".repeat(80)}</failure>`;
    return `<testcase classname="${classname}" name="${name}" time="0.0${n % 97}">${failure}</testcase>\n`;
  });
  writeFileSync(path, `<testsuites><testsuite name="pytest" id="${path}">\n${cases.join("")}</testsuite></testsuites>`);
  return path;
}

/** Copies the newest run until the history is large, which is quicker than recording each. */
async function growHistory({ db }: Store): Promise<void> {
  const { id, runId } = await db.recording.findFirstOrThrow({ orderBy: { id: "desc" } });
  const { id: _, ...run } = await db.testRun.findFirstOrThrow({ where: { id: runId ?? 0 } });
  for (let count = await db.testResult.count(); count < RESULTS; ) {
    const commitSha = String(count).padStart(40, "0");
    const copy = await db.recording.create({ data: { createdAt: new Date(), run: { create: { ...run, commitSha } } } });
    count += await db.$executeRawUnsafe(`INSERT INTO test_results
      SELECT ${copy.id}, outcome, position, case_id, duration_seconds, retries, error_message
      FROM test_results WHERE recording_id = ${id}`);
  }
}

await withScratchFolder(async (folder) => {
  const cwd = join(folder, "project");
  const env = { TIA_HOME: join(folder, "home"), TIA_URL: "" };
  const terminal = { cwd, env: { ...process.env, ...env }, out() {}, err() {}, interactive: false, exitCode: 0 };
  const recordings: string[][] = [];
  function record(state: string) {
    const report = writeReport(join(folder, `${recordings.length}.xml`), TESTS);
    const { ms, stderr } = runProgram([process.execPath, "--import", PRINT_USAGE, TIA, "record", report], cwd, env);
    const [megabytes = 0, cpuMs = 0] = stderr.split(" ").map(Number);
    recordings.push([state, shownMs(ms), shownMs(cpuMs), `${Math.round(megabytes)} MB`]);
  }
  await writeProject(cwd);
  record("a new store, and no index of the project");
  record("its tests are known");

  await withLocal(terminal, async ({ call, context }) => {
    async function ask(tool: string, args: Record<string, unknown>) {
      const result = await call(tool, args);
      if (result.status !== "ok" || result.count === 0) throw new Error(JSON.stringify(result));
    }
    await ask("record_test_run", { report_paths: [writeReport(join(folder, "small.xml"), TESTS_IN_AN_OLD_RUN)] });
    await growHistory(await context.store());

    const queries = {
      "one test": (n: number) => ({ node_id: `tests/test_module_${n}.py::test_behaviour_3[case-1]` }),
      "one test with its ten cases": (n: number) => ({ node_id: `tests/test_module_${n}.py::test_behaviour_4` }),
      "one test's failures": (n: number) => ({
        node_id: `tests/test_module_${2 * n}.py::test_behaviour_0[case-0]`,
        outcome: "failed",
      }),
      "all failures": () => ({ outcome: "failed" }),
    };
    const reads = [];
    for (const [name, query] of Object.entries(queries)) {
      const ms = [];
      for (let n = 0; n < 21; n++)
        ms.push(await timed(() => ask("get_test_history", { repo_path: ".", limit: 50, ...query(n) })));
      reads.push([name, shownMs(median(ms)), shownMs(Math.max(...ms))]);
    }
    printTable([`get_test_history from ${RESULTS} results`, "median", "slowest"], reads);

    const report = writeReport(join(folder, "in-process.xml"), TESTS);
    const delay = monitorEventLoopDelay();
    delay.enable();
    await ask("record_test_run", { report_paths: [report] });
    console.log(
      `Recording ${TESTS} tests held up the process's other calls for at most ${shownMs(delay.max / 1e6)}.\n`,
    );
  });
  record(`${RESULTS} results are stored`);
  printTable([`tia record of ${TESTS} tests`, "time", "CPU", "peak memory"], recordings);
});
