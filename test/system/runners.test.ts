import { describe, expect, test } from "vitest";
import { runnerProject } from "../support/runner-checks.ts";

const failed = (tests, output) => ({ tests, exitCodes: [1], output: expect.stringMatching(output) });

test("Playwright runs just the selected file", async () => {
  const project = await runnerProject("playwright");
  project.repository.edit("src/text.js", "toUpperCase", "trim");
  const file = "test/unit/test/calc.test.js";
  const run = await project.run({ only: /unit/ });
  expect([run.exitCode, run.count, run.outcomes]).toEqual([1, 1, { [`${file}::shouts`]: "failed" }]);
});

describe.each([
  {
    runner: "pytest",
    files: ["tests/test_calc.py", "tests/test_text.py"],
    adding: ["test_adds"],
    summary: /= 2 failed in/,
    outcomes: {
      "tests/test_calc.py::test_adds[1]": "passed",
      "tests/test_calc.py::test_adds[2]": "passed",
      "tests/test_calc.py::TestSubtract::test_subtracts": "passed",
      "tests/test_calc.py::TestSubtract::test_skipped": "skipped",
      "tests/test_text.py::test_shouts": "passed",
    },
  },
  {
    runner: "django",
    files: ["calc/tests.py", "calc/test_text.py"],
    adding: ["CalcTest::test_adds_1", "CalcTest::test_adds_2"],
    summary: /Ran 2 tests.*FAILED \(failures=2\)/s,
    outcomes: {
      "calc/tests.py::CalcTest::test_adds_1": "passed",
      "calc/tests.py::CalcTest::test_adds_2": "passed",
      "calc/tests.py::CalcTest::test_subtracts": "passed",
      "calc/tests.py::CalcTest::test_skipped": "skipped",
      "calc/test_text.py::TextTest::test_shouts": "passed",
    },
  },
])("$runner", ({ runner, files: [calc, text], adding, summary, outcomes }) => {
  test("the command for a broken function runs just its tests", async () => {
    const project = await runnerProject(runner);
    project.repository.edit("calc/numbers.py", "a + b", "a * b");
    expect(await project.runAffected()).toEqual(
      failed(
        adding.map((name) => `${calc}::${name}`),
        summary,
      ),
    );
    const run = await project.run({ only: /adds/, coverage: true });
    expect([run.exitCode, Object.values(run.outcomes)]).toEqual([1, ["failed", "failed"]]);
    expect([run.ran("numbers.py", 2), run.ran("numbers.py", 6)]).toEqual([true, false]);
  });

  test("a seed gives the same order here and remotely", async () => {
    const project = await runnerProject(runner);
    const run = await project.run({ seed: 1 });
    expect([run.count, run.outcomes]).toEqual([5, outcomes]);
    const { runs, bytes } = await project.runRemotely({}, { seeds: [1, 2] });
    expect(runs[0].order).toEqual(run.order);
    expect(runs[1].order).not.toEqual(run.order);
    expect(bytes).toBeLessThan(10_000);
    expect(project.repository.git("status", "--porcelain", "--ignored")).toBe("!! .venv/");
  });

  test("each test file is traced by itself", async () => {
    const { traces } = await (await runnerProject(runner)).trace({ only: /subtracts|shouts/ }, /numbers|\/text/);
    expect(traces).toEqual({
      [calc]: {
        complete: true,
        skipped: [expect.stringMatching(/::test_skipped$/)],
        lines: { "calc/numbers.py": [1, 5] },
        sees: [".py"],
      },
      [text]: { complete: true, skipped: [], lines: { "calc/text.py": [1] }, sees: [".py"] },
    });
  });
});

test("Python's tracer follows children and threads, and knows what it cannot see", async () => {
  const testFile = (body) =>
    `import multiprocessing, subprocess, sys, threading\nfrom calc import numbers\n\ndef test_it(tmp_path):\n    ${body}\n`;
  const child = (options, rest = "") =>
    testFile(`subprocess.run([sys.executable, ${options}"-c", "from calc import numbers; numbers.add(1, 1)"]${rest})`);
  const task = (kind) => testFile(`task = ${kind}(target=numbers.add, args=(1, 1)); task.start(); task.join()`);
  const project = await runnerProject("pytest", {
    "tests/test_calc.py": null,
    "tests/test_text.py": null,
    "tests/test_child.py": child("", ", env={}"),
    "tests/test_fork.py": task("multiprocessing.Process"),
    "tests/test_thread.py": task("threading.Thread"),
    "tests/test_profiled.py": testFile("sys.setprofile(None)"),
    "tests/test_isolated.py": child(`"-E", `),
    "tests/test_killed.py": testFile(`subprocess.run([sys.executable, "-c", "import os; os.kill(os.getpid(), 9)"])`),
    "tests/test_copy.py": testFile(
      `__import__("shutil").copytree("calc", tmp_path / "calc"); subprocess.run([sys.executable, "-c", "import calc.numbers"], cwd=tmp_path)`,
    ),
    "tests/test_absent.py": `import pytest\npytest.importorskip("absent")\n\ndef test_it():\n    pass\n`,
  });
  const { exitCode, traces } = await project.trace({}, /numbers/);
  const added = { complete: true, lines: { "calc/numbers.py": [1] }, sees: [".py"] };
  expect(exitCode).toBe(0);
  expect(traces).toMatchObject({
    "tests/test_child.py": added,
    "tests/test_fork.py": added,
    "tests/test_thread.py": added,
    "tests/test_profiled.py": { complete: false },
    "tests/test_isolated.py": { complete: false },
    "tests/test_killed.py": { complete: false },
    "tests/test_absent.py": { skipped: ["tests/test_absent.py::test_it"] },
  });
  expect(traces["tests/test_copy.py"]).toEqual({ complete: true, skipped: [], lines: {}, sees: [] });
});

describe("go test", () => {
  const ADD = "example.com/calc.TestAdd";

  test("the command for a broken function runs just its test", async () => {
    const project = await runnerProject("go");
    project.repository.edit("calc.go", "a + b", "a * b");
    expect(await project.runAffected()).toEqual(
      failed([ADD], /^--- FAIL: TestAdd .*\n +--- FAIL: TestAdd\/one.*\n.*wrong sum\nFAIL\n.*\nFAIL\n$/),
    );
    let shown = "";
    const run = await project.run(
      { only: /TestAdd$/, coverage: true, seed: 1 },
      { onOutput: (text) => (shown += text) },
    );
    expect([run.exitCode, run.count, run.outcomes]).toEqual([1, 2, { [ADD]: "failed", [`${ADD}/one`]: "failed" }]);
    expect([run.ran("calc.go", 4), run.ran("calc.go", 8)]).toEqual([true, false]);
    expect(shown).toMatch(/^-test.shuffle 1\n=== RUN {3}TestAdd\n/);
    expect((await project.runRemotely()).runs.map(({ count }) => count)).toEqual([5]);
  });

  test("each test file is traced by itself, unless it starts programs", async () => {
    const project = await runnerProject("go", {
      "tool/tool.go": "package tool\n",
      "tool/tool_test.go": `package tool\n\nimport (\n\t"os/exec"\n\t"testing"\n)\n\nfunc TestTool(t *testing.T) { exec.Command("true").Run() }\n`,
    });
    expect((await project.trace()).traces).toEqual({
      "calc_test.go": {
        complete: true,
        skipped: ["example.com/calc.TestSkipped"],
        lines: { "calc.go": [3, 4, 5, 7, 8, 9] },
        sees: [],
      },
      "text/text_test.go": { complete: true, skipped: [], lines: { "text/text.go": [3, 4, 5] }, sees: [] },
      "tool/tool_test.go": { complete: false, skipped: [], lines: {}, sees: [] },
    });
  });
});

describe.each([
  ["gradle", /2 tests completed, 2 failed/],
  ["maven", /Tests run: 2, Failures: 2, Errors: 0, Skipped: 0\n/],
])("%s", (runner, summary) => {
  const CALC = "core/src/main/java/com/example/Calc.java";
  const TEXT = "app/src/main/java/com/example/Text.java";

  test("runs just a broken function's test, traces each class, and runs again what is up to date", async () => {
    const project = await runnerProject(runner, {
      [TEXT]: `package com.example;
public class Text {
  public static String shout(String text) { return text.toUpperCase(); }
  public static int parse(String text) { return Integer.parseInt(text); }
}`,
      "app/src/test/java/com/example/TextTest.java": `package com.example;
import org.junit.*;
import org.junit.runners.Parameterized;
@org.junit.runner.RunWith(Parameterized.class)
public class TextTest {
  @Parameterized.Parameters public static Object[] texts() { return new Object[] { "a" }; }
  @Parameterized.Parameter public String text;
  @Test public void shouts() { Assert.assertEquals("A", Text.shout(text)); }
  @Test(expected = NumberFormatException.class) public void refuses() { Text.parse(text); }
}`,
    });
    project.repository.edit(CALC, "a + b", "a * b");
    expect(await project.runAffected()).toEqual(failed(["com.example.CalcTest.adds"], summary));

    // A failure in one module does not keep the next from running.
    const traced = await project.trace({}, /main/);
    expect([traced.exitCode, traced.count]).toEqual([1, 6]);
    expect(traced.outcomes).toEqual({
      "com.example.CalcTest.adds[1]": "failed",
      "com.example.CalcTest.adds[2]": "failed",
      "com.example.CalcTest.subtracts": "passed",
      "com.example.CalcTest.skipped": "skipped",
      "com.example.TextTest.shouts[0]": "passed",
      "com.example.TextTest.refuses[0]": "passed",
    });
    const sees = [".java", ".kt"];
    expect(traced.traces).toEqual({
      "core/src/test/java/com/example/CalcTest.java": {
        complete: false,
        skipped: ["com.example.CalcTest.skipped"],
        lines: { [CALC]: [4, 7] },
        sees,
      },
      "app/src/test/java/com/example/TextTest.java": { complete: true, skipped: [], lines: { [TEXT]: [3, 4] }, sees },
    });

    // Debian has JaCoCo, but not its Maven plug-in.
    const coverage = runner === "gradle";
    const again = await project.run({ only: /shouts/, coverage });
    expect([again.exitCode, again.count, again.ran("Text.java", 3)]).toEqual([0, 1, coverage || undefined]);
  });
});
