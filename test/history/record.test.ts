import { describe, expect, test } from "vitest";
import { usualDurations } from "../../apps/core/history/durations.ts";
import { discardAbandoned, pruneHistory } from "../../apps/core/history/prune.ts";
import { storeRecording } from "../../apps/core/history/store-recording.ts";
import { ADD, both, junit, projectWithHistory, reportFile, SHOUT } from "./reports.ts";

describe("record_test_run", () => {
  test("stores each result under its name in the selection, newest first", async () => {
    const { repository, record, call } = await projectWithHistory();
    const first = repository.git("rev-parse", "HEAD");
    await record(both());
    const second = repository.commit({ "calc.py": "def add(a, b):\n    total = a - b\n    return total\n" });
    const run = await record(junit({ "test_calc.test_add[1]": "failed", "test_text.test_shout": "skipped" }, 0.25));
    expect(run).toMatchObject({
      status: "ok",
      commit_sha: second,
      branch: "main",
      dirty: false,
      duration_seconds: 0.5,
      total_tests: 2,
      passed_count: 0,
      failed_count: 1,
      skipped_count: 1,
      failed_tests: [{ node_id: `${ADD}[1]`, error_message: "boom", known_flaky: false }],
    });

    const { count, history } = await call("get_test_history", { node_id: ADD });
    expect(count).toBe(2);
    expect(history).toMatchObject([
      { run_id: run.run_id, commit_sha: second, node_id: `${ADD}[1]`, outcome: "failed", error_message: "boom" },
      { commit_sha: first, node_id: ADD, file_path: "tests/test_calc.py", duration_seconds: 1, error_message: null },
    ]);
    const skipped = await call("get_test_history", { repo_path: ".", outcome: "skipped" });
    expect(skipped.history.map((entry) => entry.node_id)).toEqual([SHOUT]);
    expect(await call("get_test_history", { node_id: "other" })).toEqual({ status: "ok", count: 0, history: [] });
  });

  test("stores the lines changed since the previous recorded commit, and whether tests then failed", async () => {
    const { repository, record, store } = await projectWithHistory();
    await record(both());
    repository.commit({ "calc.py": "def add(a, b):\n    total = a - b\n    return total\n" });
    repository.commit({ "a b.md": "one\n" });
    repository.write({ "new.py": "a = 1\nb = 2" });
    const { run_id: runId, dirty } = await record(both("failed"));
    expect(dirty).toBe(true);
    expect(await store.db.fileChange.findMany({ orderBy: { path: "asc" } })).toEqual([
      { runId, path: "a b.md", linesAdded: 1, linesDeleted: 0, testsFailed: true },
      { runId, path: "calc.py", linesAdded: 2, linesDeleted: 1, testsFailed: true },
      { runId, path: "new.py", linesAdded: 2, linesDeleted: 0, testsFailed: true },
    ]);
  });

  test("counts a report once, also when it is sent by several at once or beside a new one", async () => {
    const { record, store } = await projectWithHistory();
    const report = junit({ "test_calc.test_add": "passed" });
    const runs = await Promise.all([record(report), record([report, report]), record(report)]);
    expect(runs.map((run) => [run.run_id, run.total_tests])).toEqual(Array(3).fill([runs[0].run_id, 1]));
    expect(await record([report, junit({ "test_text.test_shout": "passed" })])).toMatchObject({
      run_id: runs[0].run_id,
      total_tests: 2,
      duplicate_reports: 1,
    });
    expect(await store.db.testResult.count()).toBe(2);
  });

  test("merges the shards of one run key", async () => {
    const { record } = await projectWithHistory();
    const shards = [junit({ "test_calc.test_add": "failed" }), junit({ "test_text.test_shout": "passed" })];
    const runs = await Promise.all(shards.map((shard) => record(shard, { run_key: "7" })));
    expect(runs[0].run_id).toBe(runs[1].run_id);
    expect(await record("SF:calc.py\nDA:1,1\nDA:2,0\nend_of_record\n", { run_key: "7" })).toMatchObject({
      total_tests: 2,
      failed_count: 1,
      overall_coverage_percent: 50,
    });
    expect((await record(both(), { run_key: "8" })).run_id).not.toBe(runs[0].run_id);
  });

  test("reads folders and globs, and a report in the checkout leaves it clean", async () => {
    const { repository, call } = await projectWithHistory();
    repository.write({ "out/a/1.xml": both(), "out/b/2.xml": both(), "out/notes.txt": "", "more/TEST-3.xml": both() });
    const run = await call("record_test_run", { report_paths: ["out", "more\\TEST-*.xml"] });
    expect(run).toMatchObject({ total_tests: 6, dirty: false });
    for (const path of ["none.xml", "none/*.xml", "tests"]) {
      expect(await call("record_test_run", { report_paths: [path] })).toMatchObject({ code: "invalid_report" });
    }
  });

  test("stores nothing if one report is bad, and reads no report outside the allowed folders", async () => {
    const { repository, record, store, context } = await projectWithHistory();
    expect(await record([both(), both().slice(0, -30)])).toMatchObject({
      code: "invalid_report",
      message: expect.stringContaining("line 3"),
    });
    context.caller.allowedPaths = [repository.path];
    expect(await record(both())).toMatchObject({ code: "path_not_allowed" });
    expect([await store.db.testRun.count(), await store.db.testResult.count()]).toEqual([0, 0]);
  });

  test("keeps a foreign test's suite path and any text, and marks a file that is not found", async () => {
    const { call } = await projectWithHistory({ "lib/a.rb": "" });
    const long = "é".repeat(5000);
    const report = `<testsuite name="A"><testsuite name="B" file="C:\\ci\\lib\\a.rb"><testcase name="it's &lt;x>"/>
      </testsuite><testcase name="${long}1" file="/gone.rb"><error>a\0b</error></testcase><testcase name="${long}2"/></testsuite>`;
    await call("record_test_run", { report_paths: [reportFile(report)] });
    const entry = async (node_id) => (await call("get_test_history", { node_id })).history;
    expect(await entry("A > B > it's <x>")).toMatchObject([{ file_path: "lib/a.rb" }]);
    expect(await entry(`A > ${long}1`)).toMatchObject([
      { file_path: "/gone.rb", not_in_repository: true, error_message: "a\uFFFDb" },
    ]);
  });

  test("follows a test to its new file", async () => {
    const java = "package a;\nimport org.junit.Test;\npublic class ATest { @Test public void works() {} }";
    const [before, after] = ["one", "two"].map((module) => `${module}/src/test/java/a/ATest.java`);
    const { repository, record, call } = await projectWithHistory({ [before]: java });
    const report = '<testsuite><testcase classname="a.ATest" name="works"/></testsuite>';
    await record(report);
    repository.commit({ [before]: null, [after]: java });
    await record(report);
    const { history } = await call("get_test_history", { node_id: "a.ATest.works" });
    expect(history.map((entry) => entry.file_path)).toEqual([after, after]);
  });
});

describe("the history", () => {
  test("comes in pages that fit an answer and add up to the whole", async () => {
    const { record, call } = await projectWithHistory();
    const cases = (run) =>
      Object.fromEntries(Array.from({ length: 50 }, (_, n) => [`test_calc.test_add[${run}${n}]`, "passed"]));
    for (const run of "abc") await record(junit(cases(run)));
    for (const filter of [{}, { node_id: ADD }]) {
      const ids = [];
      for (let cursor: string | undefined, first = true; first || cursor; first = false) {
        const page = await call("get_test_history", { ...filter, cursor });
        expect(JSON.stringify(page).length).toBeLessThan(10_100);
        expect(page.totals).toEqual({ history: 150 });
        ids.push(...page.history.map((entry) => entry.node_id));
        cursor = page.next_cursor;
      }
      expect(ids).toEqual([..."cba"].flatMap((run) => Object.keys(cases(run)).map((name) => ADD + name.slice(18))));
    }
    expect(await call("get_test_history", { limit: 2 })).toMatchObject({ count: 2, next_cursor: "2" });
  });

  test("gives a test's usual duration, without its cases that are gone", async () => {
    const { record, store } = await projectWithHistory();
    await record(junit({ "test_calc.test_add[old]": "passed", "test_text.test_shout": "passed" }, 9));
    let run;
    for (const seconds of [50, 1, 2, 3]) {
      const cases = {
        "test_calc.test_add[1]": "passed",
        "test_calc.test_add[2]": "failed",
        "test_text.test_shout": "skipped",
      };
      run = await record(junit(cases, seconds));
    }
    expect(Object.fromEntries(await usualDurations(store, run.repo_id))).toEqual({ [ADD]: 4, [SHOUT]: 9 });
  });

  test("hides a recording that never finished, serves reads meanwhile, and later removes it", async () => {
    const { record, call, store } = await projectWithHistory();
    const { repo_id, commit_sha: commit } = await record(both());
    const results = Array.from({ length: 9000 }, (_, n) => ({
      id: `${ADD}[${n}]`,
      test: ADD,
      found: false,
      outcome: "failed",
      seconds: 0,
      retries: 0,
    }));
    const recording = {
      commit,
      dirty: false,
      scope: "some",
      fileChanges: [],
      reports: [{ digest: "a", results, coverage: [] }],
    };
    const reached = new Promise((resolve) => {
      // As a process that is killed, it stops for ever before its last transaction.
      const transaction = (lock, work) =>
        lock.startsWith("history") ? new Promise(() => resolve()) : store.transaction(lock, work);
      void storeRecording({ ...store, transaction }, repo_id, recording);
    });
    const first = await Promise.race([reached, call("get_test_history", {})]);
    expect(first?.count).toBe(2);
    await reached;
    expect(await store.db.testResult.count()).toBe(9002);
    expect((await call("get_test_history", { node_id: ADD })).count).toBe(1);
    expect((await call("detect_flaky_tests", { runs: 0 })).total_tests_observed).toBe(2);
    await discardAbandoned(store, new Date(Date.now() + 1));
    expect(await store.db.testResult.count()).toBe(2);
    expect(await storeRecording(store, repo_id, recording)).toMatchObject({ duplicates: 0 });
  });

  test("is pruned by age", async () => {
    const { record, call, store } = await projectWithHistory();
    const old = await record([both("retried"), "SF:calc.py\nDA:1,1\nend_of_record\n"]);
    await store.db.testRun.update({ where: { id: old.run_id }, data: { startedAt: new Date("2001-01-01") } });
    const { run_id } = await record(both());
    expect(await pruneHistory(store, new Date("2002-01-01"))).toBe(1);
    expect((await call("get_test_history", {})).history.map((entry) => entry.run_id)).toEqual([run_id, run_id]);
    const { testResult, fileCoverage, flakySighting } = store.db;
    expect(await Promise.all([testResult, fileCoverage, flakySighting].map((table) => table.count()))).toEqual([
      2, 0, 0,
    ]);
  });
});

describe("a full run", () => {
  test("is compared with what the selection would have been", async () => {
    const { repository, record, call } = await projectWithHistory();
    expect((await record(both())).selection_check).toBeUndefined();
    repository.commit({ "calc.py": "def add(a, b):\n    return a - b\n" });
    const check = { failures_caught: 1, failures_missed: 1, missed_tests: [SHOUT], seconds_saved: 2, seconds_total: 4 };
    expect((await record(both("failed", "failed", 2))).selection_check).toEqual({ full_runs: 1, ...check });

    // Old failures count neither way, and part of the suite is no full run.
    repository.commit({ "calc.py": "def add(a, b):\n    return a * b\n" });
    const half = await record(junit({ "test_calc.test_add": "failed" }), { run_key: "1" });
    expect(half.selection_check).toBeUndefined();
    await record(junit({ "test_text.test_shout": "failed" }), { run_key: "1" });
    const { selection } = await call("get_test_history", { repo_path: "." });
    expect(selection).toEqual({ ...check, full_runs: 2, seconds_saved: 3, seconds_total: 6 });
  });

  test("does not blame the selection for a known flaky test", async () => {
    const { repository, record } = await projectWithHistory();
    await record(both("passed", "retried"));
    repository.commit({ "calc.py": "def add(a, b):\n    return b + a\n" });
    expect((await record(both("passed", "failed"))).selection_check).toMatchObject({ failures_missed: 0 });
  });
});
