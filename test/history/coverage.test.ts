import { expect, test } from "vitest";
import { createRunnerProject } from "../support/runner-projects.ts";
import { localTools } from "../support/server.ts";
import { both, projectWithHistory, reportFile } from "./reports.ts";

const lcov = (files: Record<string, number[]>) =>
  Object.entries(files)
    .map(([path, hits]) => `SF:${path}\n${hits.map((hit, line) => `DA:${line + 1},${hit}\n`).join("")}end_of_record\n`)
    .join("");

test("merges reports, maps their paths, and lists the least covered first", async () => {
  const { call } = await projectWithHistory();
  const reports = [
    lcov({ "/ci/app/calc.py": [1, 0, 0], "/ci/app/text.py": [1, 1], "/usr/lib/other.py": [0] }),
    lcov({ "D:\\a\\app\\calc.py": [0, 4, 0] }),
  ];
  expect(await call("analyze_coverage", { report_paths: reports.map(reportFile) })).toEqual({
    status: "ok",
    run_id: 1,
    tests_passed: null,
    overall_coverage_percent: 66.67,
    total_statements: 6,
    total_covered_lines: 4,
    total_uncovered_lines: 2,
    files: [
      { ...counts("/usr/lib/other.py", 0, 0, [1]), not_in_repository: true },
      counts("calc.py", 66.67, 2, [3]),
      counts("text.py", 100, 2, []),
    ],
  });
});

function counts(file, coverage_percent, covered_lines, uncovered_lines) {
  const { length } = uncovered_lines;
  return {
    file,
    coverage_percent,
    num_statements: covered_lines + length,
    covered_lines,
    uncovered_line_count: length,
    uncovered_lines,
  };
}

test("covers the changed lines: committed, unstaged and untracked", async () => {
  const { repository, call } = await projectWithHistory();
  repository.git("checkout", "--quiet", "-b", "work");
  repository.commit({ "calc.py": "def add(a, b):\n    c = a\n++ b\n    return c\n" });
  repository.edit("text.py", "upper", "lower");
  repository.write({ 'new "one".py': "a = 1\nb = 2\n", "unloaded.py": "c = 3\n" });
  const reports = [both("failed"), lcov({ "calc.py": [1, 1, 0, 0], "text.py": [0, 1], 'new "one".py': [1, 0] })];
  const result = await call("analyze_coverage", { report_paths: reports.map(reportFile), base_ref: "main" });
  expect(result).toMatchObject({
    tests_passed: false,
    changed_lines: { coverage_percent: 50, total_statements: 6, covered_lines: 3, uncovered_line_count: 3 },
    changed_files: [
      counts("calc.py", 33.33, 1, [3, 4]),
      counts('new "one".py', 50, 1, [2]),
      counts("text.py", 100, 1, []),
    ],
    unmeasured_changed_files: ["unloaded.py"],
  });
  expect(await call("analyze_coverage", { base_ref: "nowhere" })).toMatchObject({ code: "unknown_ref" });
  expect(await call("analyze_coverage", { report_paths: [reportFile(both())] })).toMatchObject({
    code: "invalid_report",
  });
});

test("coverage that comes alone joins the commit's results", async () => {
  const { record, call } = await projectWithHistory();
  const { run_id, commit_sha: commit } = await record(both());
  const result = await call("analyze_coverage", { report_paths: [reportFile(lcov({ "calc.py": [1] }))] });
  expect(result).toMatchObject({ run_id, tests_passed: true });
  expect(await call("analyze_coverage", { run_id })).toEqual(result);
  expect(await call("analyze_coverage", { run_id: 99 })).toMatchObject({ code: "unknown_run" });
  const briefed = async (dirty) =>
    (await call("get_test_history", { briefing: { coverage: { commit, dirty, paths: ["calc.py"] } } })).briefing
      .coverage;
  expect(await briefed(false)).toEqual([{ path: "calc.py", found: true, covered: [1], uncovered: [] }]);
  expect(await briefed(true)).toBeUndefined();
});

test("runs the project's runner once, however many pages are read", async () => {
  const repository = createRunnerProject("vitest");
  const { call, service } = await localTools({ cwd: repository.path });
  const args = { test_path: "test/calc.test.js", limit: 1 };
  const first = await call("analyze_coverage", { ...args, test_path: undefined });
  expect(first).toMatchObject({ tests_passed: true, totals: { files: 2 }, files: [counts("src/calc.js", 100, 2, [])] });
  const second = await call("analyze_coverage", { ...args, cursor: first.next_cursor });
  expect(second).toMatchObject({ run_id: first.run_id, files: [counts("src/text.js", 100, 1, [])] });
  expect(await (await service.store()).db.testRun.count()).toBe(1);
  expect(repository.git("status", "--porcelain")).toBe("");
});
