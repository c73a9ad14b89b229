import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { folderOf, isInside, joinPath, relativeTo } from "../../paths.ts";
import { locatePaths } from "../../reports/locate.ts";
import { type CoverageReport, isTestReport } from "../../reports/report.ts";
import type { TestRun } from "../run-tests.ts";
import type { CreateTracer, Session } from "./tracer.ts";

type PathsOf = (report: CoverageReport) => (reported: string) => string | undefined;

function sessionsOf(run: TestRun, whole: boolean, pathsOf: PathsOf): Session[] {
  return run.reports.flatMap(({ report }) => {
    if (isTestReport(report)) return [];
    const pathOf = pathsOf(report);
    const lines = new Map<string, number[]>();
    for (const [reported, hits] of report.files) {
      const path = pathOf(reported);
      const covered = [...hits].filter(([, hit]) => hit).map(([line]) => line);
      if (path !== undefined) lines.set(path, [...(lines.get(path) ?? []), ...covered]);
    }
    return { whole, lines, unseen: [] };
  });
}

/** The coverage report that `testCommand` writes when it runs one file. */
export const handedInTracer: CreateTracer = ({ files }) => ({
  isolates: false,
  attach: () => ({}),
  sessions: async ({ harness }, run) =>
    sessionsOf(run, true, (report) => {
      const located = locatePaths(report.files.keys(), files, { roots: report.roots, near: harness.root });
      return (reported) => located.get(reported);
    }),
});

/** A test that builds a program and runs it leaves no trace of that program. */
const STARTS_PROCESSES = /"os\/exec"|\bos\.StartProcess\b|\/testscript"|\/icmd"/;

/** Go's own profile, whose counters are at the start of each block. */
export const goTracer: CreateTracer = ({ checkout, files }) => {
  const read = (path: string) => readFile(join(checkout, path), "utf8").catch(() => "");
  return {
    isolates: false,
    attach: ({ job }) => ({ options: ["-coverpkg=./...", `-coverprofile=${join(job.reports, "trace.out")}`] }),
    async sessions({ harness: { root }, tests }, run) {
      const module = /^\W*module\s+"?([^\s"]+)/m.exec(await read(joinPath(root, "go.mod")))?.[1];
      if (!module) return [];
      const folder = folderOf(tests[0]?.file ?? "");
      const testCode = [...files].filter((path) => path.endsWith("_test.go") && folderOf(path) === folder);
      const pathOf = (reported: string) =>
        isInside(reported, module) ? joinPath(root, relativeTo(module, reported)) : undefined;
      const sessions = sessionsOf(run, true, () => pathOf);
      const ran = sessions.flatMap(({ lines }) =>
        [...lines].filter(([, covered]) => covered.length > 0).map(([path]) => path),
      );
      const texts = await Promise.all([...testCode, ...ran].map(read));
      const whole = !texts.some((text) => STARTS_PROCESSES.test(text));
      return sessions.map((session) => ({ ...session, whole }));
    },
  };
};
