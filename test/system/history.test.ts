import { join } from "node:path";
import { expect, test } from "vitest";
import { tia } from "../support/cli.ts";
import { temporaryFolder } from "../support/repository.ts";
import { createRunnerProject } from "../support/runner-projects.ts";
import { localTools } from "../support/server.ts";

const counterFile = () => JSON.stringify(join(temporaryFolder(), "counter"));

// Each holds a test that fails only in its second run, and one that needs another to have run first.
const PLANTED = {
  pytest: {
    file: "tests/test_planted.py",
    names: ["tests/test_planted.py::test_flips", "tests/test_planted.py::test_depends"],
    source: () => `ready = []

def test_flips():
    with open(${counterFile()}, "a") as counter:
        runs = counter.tell()
        counter.write(".")
    assert runs != 1

def test_prepares():
    ready.append(True)

def test_depends():
    assert ready
`,
  },
  go: {
    file: "planted/planted_test.go",
    names: ["example.com/calc/planted.TestFlips", "example.com/calc/planted.TestDepends"],
    source: (counter = counterFile()) => `package planted

import (
	"os"
	"testing"
)

var ready bool

func TestFlips(t *testing.T) {
	runs, _ := os.ReadFile(${counter})
	os.WriteFile(${counter}, append(runs, '.'), 0o600)
	if len(runs) == 1 {
		t.Fail()
	}
}

func TestPrepares(t *testing.T) { ready = true }

func TestDepends(t *testing.T) {
	if !ready {
		t.Fail()
	}
}
`,
  },
};

test.each(Object.entries(PLANTED))("%s: finds a planted flaky test and order dependence", async (runner, planted) => {
  const { file, names, source } = planted;
  const { path } = createRunnerProject(runner, { [file]: source() });
  const { call } = await localTools({ cwd: path });
  const { flaky_tests } = await call("detect_flaky_tests", { test_path: file, runs: 6, seed: 1 });
  expect(Object.fromEntries(flaky_tests.map((test) => [test.node_id, test.order_dependent]))).toEqual({
    [names[0]]: false,
    [names[1]]: true,
  });
  const { seed } = flaky_tests.find((test) => test.order_dependent);
  const again = await call("detect_flaky_tests", { test_path: file, runs: 1, seed });
  expect(again.flaky_tests).toMatchObject([{ node_id: names[1], seed, order_dependent: true }]);
});

test.each([
  ["pytest", "calc/text.py", "upper", "lower", "tests/test_text.py::test_shouts"],
  ["django", "calc/text.py", "upper", "lower", "calc/test_text.py::TextTest::test_shouts"],
  ["go", "text/text.go", '"!"', '"?"', "example.com/calc/text.TestShout"],
])("%s: covers, then runs and records just the test that a change breaks", async (runner, file, before, after, id) => {
  const repository = createRunnerProject(runner);
  const { call, service } = await localTools({ cwd: repository.path });
  const coverage = await call("analyze_coverage");
  expect(coverage.tests_passed).toBe(true);
  expect(coverage.files.find((entry) => entry.file === file)).toMatchObject({ coverage_percent: 100 });

  repository.edit(file, before, after);
  const { stdout, exitCode } = await tia(["run"], { cwd: repository.path, env: service.env });
  expect([exitCode, stdout]).toEqual([1, expect.stringContaining("0 passed, 1 failed")]);
  const { history } = await call("get_test_history", { node_id: id });
  expect(history.map((entry) => entry.outcome)).toEqual(["failed", "passed"]);
});
