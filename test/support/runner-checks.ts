import { execFileSync, spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { DEFAULT_LIMITS } from "../../apps/core/config/limits.ts";
import { readReport } from "../../apps/core/reports/read.ts";
import { caseIdentifier } from "../../apps/core/runners/identify.ts";
import { testInstructions } from "../../apps/core/runners/instructions.ts";
import { casesOf, runTests } from "../../apps/core/runners/run-tests.ts";
import { traceTests } from "../../apps/core/runners/tracing/trace-tests.ts";
import { listTests } from "../../apps/core/selection/select.ts";
import { tia } from "./cli.ts";
import { type Files, temporaryFolder } from "./repository.ts";
import { createRunnerProject, type ProjectRunner } from "./runner-projects.ts";

/** A runner's project, the tests that TIA finds in it, and each way to run them. Results are plain data to compare. */
export async function runnerProject(runner: ProjectRunner, files: Files = {}) {
  const repository = createRunnerProject(runner, files);
  const home = temporaryFolder("home");
  const range = { directory: repository.path, base: repository.git("rev-parse", "HEAD") };
  const { allTests } = await listTests(range, { home, configDir: home, limits: DEFAULT_LIMITS });
  const identify = caseIdentifier(allTests);

  /** `only` is a pattern for the names of the tests. */
  const requestOf = ({ only = /(?:)/, ...rest }) => ({
    tests: allTests.filter(({ name }) => only.test(name)),
    allTests,
    ...rest,
  });

  const resultsOf = (run) => {
    const cases = casesOf(run).map((reported) => [identify(reported).id, reported.outcome]);
    const covered = run.reports.flatMap(({ report }) => [...(report.files ?? [])]);
    return {
      exitCode: run.exitCode,
      notes: run.notes,
      count: cases.length,
      order: cases.map(([id]) => id),
      outcomes: Object.fromEntries(cases),
      /** Whether a line ran, in the file whose path ends so. */
      ran: (file: string, line: number) => covered.find(([path]) => path.endsWith(file))?.[1].get(line),
    };
  };

  return {
    repository,
    run: (request = {}, options = {}) => runTests(repository.path, requestOf(request), options, resultsOf),

    /** Traces by test file, with the lines of the files that match `sources`. */
    trace: (request = {}, sources = /^(?!.*test)/i, options = {}) =>
      traceTests(repository.path, requestOf(request), options, (run) => ({
        ...resultsOf(run),
        traces: Object.fromEntries(
          run.traces.map(({ file, complete, skipped, executed, sees }) => {
            const lines = Object.fromEntries([...executed].filter(([path]) => sources.test(path)));
            return [file, { complete, skipped, lines, sees }];
          }),
        ),
      })),

    /** Carries out a remote call's instructions, and reads the bundle: one result for each run. */
    async runRemotely(request = {}, client = {}) {
      const { steps, bundle, cleanUp } = testInstructions(requestOf(request), { checkout: repository.path, ...client });
      const carryOut = ({ argv: [program, ...args], cwd }) => execFileSync(program, args, { cwd, stdio: "pipe" });
      steps.forEach(carryOut);
      const [status, ...runs] = readFileSync(bundle, "utf8").split("\0#run\n");
      carryOut(cleanUp);
      const read = async (section) => ({
        report: await readReport([Buffer.from(section.replace(/.*\n/, ""))], "bundle"),
      });
      const results = runs.map(async (run) =>
        resultsOf({ reports: await Promise.all(run.split("\0").slice(1).map(read)) }),
      );
      return { status, runs: await Promise.all(results), bytes: JSON.stringify(steps).length };
    },

    /** Runs the commands that `tia affected` gives for the working tree. */
    async runAffected() {
      const { stdout } = await tia(["affected", "--base", "HEAD", "--format", "json"], { cwd: repository.path });
      const { tests, commands } = JSON.parse(stdout);
      const results = commands.map(({ argv: [program, ...args], cwd }) =>
        spawnSync(program, args, {
          cwd: resolve(repository.path, cwd),
          encoding: "utf8",
          env: { ...process.env, NO_COLOR: "1" },
        }),
      );
      return {
        tests,
        exitCodes: results.map((result) => result.status),
        output: results.map((result) => result.stdout + result.stderr).join(""),
      };
    },
  };
}
