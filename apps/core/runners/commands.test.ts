import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { commandsFor } from "./commands.ts";
import { invocationsToRecord, testsUnder } from "./plan.ts";

const files = (runner, paths, harness = {}) =>
  paths.map((file) => ({ name: file, file, harness: { runner, root: "", ...harness } }));
const python = (runner, names, harness = {}) =>
  names.map((name) => ({ name, file: name.split("::")[0], harness: { runner, root: "", ...harness } }));
const go = (names) =>
  names.map((name) => ({
    name: `example.com/m/${name}`,
    file: `${name.split(".")[0]}/x_test.go`,
    harness: { runner: "go", root: "" },
  }));
const jvm = (runner, module, selectors, task = "test") =>
  selectors.map((selector) => ({
    name: selector.replace(/[$#]/g, "."),
    file: `${module}/${selector}`,
    selector,
    harness: { runner, root: "", module, task: `:${module}:${task}`, launcher: "wrapper" },
  }));

/** The command lines for the tests at these places. */
const lines = (all, places, options = {}) =>
  commandsFor(
    places.map((place) => all[place]),
    all,
    { platform: "linux", ...options },
  ).map(({ argv }) => argv.join(" "));

describe("filters name just the selected tests", () => {
  test("vitest excludes the files that a filter is a part of", () => {
    const all = files("vitest", ["a.test.ts", "[id]/Data.test.ts", "a.test.tsx", "-b.test.ts"], { launcher: "pnpm" });
    expect(lines(all, [3, 0])).toEqual([
      "pnpm exec vitest run --exclude=\\[id\\]/Data.test.ts --exclude=a.test.tsx ./-b.test.ts a.test.ts",
    ]);
    expect(lines(all, [0, 1, 2, 3])).toEqual(["pnpm exec vitest run"]);
  });

  test("each package has its own command, which leaves the packages below it alone", () => {
    const all = [
      ...files("jest", ["a.test.js"]),
      ...files("jest", ["web/b.test.js"], { root: "web", config: "web/ci.js" }),
    ];
    expect(commandsFor(all.toReversed(), all)).toEqual([
      { argv: ["npx", "--no-install", "jest", "--config=ci.js"], cwd: "web" },
      { argv: ["npx", "--no-install", "jest", "--runTestsByPath", "a.test.js"], cwd: "." },
    ]);
  });

  test.each([
    [
      "jest",
      { flags: ["--experimental-vm-modules"] },
      "npx --no-install --node-options=--experimental-vm-modules jest --runTestsByPath t/(a).spec.js",
    ],
    ["mocha", { launcher: "yarn" }, "yarn run mocha --ignore=**/!(?a?).spec.js t/(a).spec.js"],
    ["node:test", { flags: ["--import", "tsx"] }, "node --import tsx --test t/(a).spec.js"],
    ["playwright", {}, "npx --no-install playwright test /t/\\(a\\)\\.spec\\.js$"],
    ["script", {}, "npm run test -- t/(a).spec.js"],
  ])("%s", (runner, harness, line) => {
    expect(lines(files(runner, ["t/(a).spec.js", "t/b.spec.js"], harness), [0])).toEqual([line]);
  });

  test("pytest and Django collapse whole classes and files, in running order", () => {
    const names = ["api/t/a.py::A::x", "api/t/a.py::A::y", "api/t/a.py::B::z", "api/t/a.py::B::w", "api/t/b.py::C::v"];
    expect(lines(python("pytest", names, { root: "api", launcher: "uv" }), [2, 4, 0, 1])).toEqual([
      "uv run python -m pytest t/a.py::B::z t/b.py t/a.py::A",
    ]);
    expect(lines(python("django", names, { root: "api" }), [2, 4, 0, 1], { platform: "win32" })).toEqual([
      "python manage.py test --noinput t.a.B.z t.b t.a.A",
    ]);
  });

  test("a pytest test that may not exist is named by its file", () => {
    const [first, ...others] = python("pytest", ["a.py::x", "a.py::y", "a.py::w", "b.py::z"]);
    const all = [{ ...first, selector: "a.py" }, ...others];
    expect(lines(all, [0, 1]).map((line) => line.replace(/.* pytest /, ""))).toEqual(["a.py"]);
  });

  test("Go packages share a command unless a name would match in the wrong one", () => {
    const all = go(["a.TestX", "a.TestY", "a.TestW", "b.TestY", "b.TestZ", "c.TestX"]);
    expect(lines(all, [5, 0, 4])).toEqual(["go test ./c", "go test -run=^(TestX|TestZ)$ ./a ./b"]);
    expect(lines(all, [0, 3])).toEqual(["go test -run=^(TestX)$ ./a", "go test -run=^(TestY)$ ./b"]);
  });

  const SELECTORS = ["p.ATest#x", "p.ATest#y", "p.ATest$In#z", "p.BTest#adds 1, 2", "p.BTest#w", "p.CTest#v"];

  test("Gradle names each module's task", () => {
    const all = [
      ...jvm("gradle", "core", SELECTORS),
      ...jvm("gradle", "app", ["q.UiTest#a", "q.UiTest#b"], "connectedDebugAndroidTest"),
      ...jvm("gradle", "app", ["q.DTest#u"]),
    ];
    expect(lines(all, [6, 8, 0, 2, 3])).toEqual([
      "./gradlew --continue :app:test :core:test --tests p.ATest.x --tests p.ATest$In --tests p.BTest",
      "./gradlew --continue :app:connectedDebugAndroidTest",
    ]);
    expect(lines(all, [0, 1, 2], { platform: "win32" })).toEqual([
      ".\\gradlew.bat --continue :core:test --tests p.ATest --tests p.ATest$In",
    ]);
  });

  test("Maven joins a class's methods, and gives integration tests to Failsafe", () => {
    const all = jvm("maven", "", [...SELECTORS, "p.DbIT#a", "p.DbIT#b"]);
    expect(lines(all, [6, 0, 1, 5])).toEqual([
      "./mvnw --batch-mode --fail-at-end test -Dtest=p.CTest,p.ATest#x+y",
      expect.stringMatching(/ verify -Dtest=NoUnitTest .* -Dit.test=p.DbIT#a$/),
    ]);
  });

  test("a parameterised JUnit 4 method is named with its cases", () => {
    const line = (runner) => lines(jvm(runner, "", ["p.ATest#x[*]", "p.ATest#y[*]"]), [0])[0];
    expect(line("gradle")).toMatch(/ --tests p.ATest.x --tests p.ATest.x\[\*\]$/);
    expect(line("maven")).toMatch(/ -Dtest=p.ATest#x\+x\[\*\]$/);
  });

  test("testCommand replaces the runners", () => {
    const all = files("unknown", ["spec/a.rb", "spec/b.rb"]);
    const custom = { argv: ["rspec", "{files}", "--color"], cwd: "./spec" };
    expect(commandsFor([all[1]], all, { custom })).toEqual([{ argv: ["rspec", "b.rb", "--color"], cwd: "spec" }]);
    expect(lines(all, [0, 1], { custom })).toEqual(["rspec --color"]);
    expect(lines(all, [0])).toEqual([]);
    expect(() => invocationsToRecord({ tests: all, allTests: all }, {})).toThrow(
      "No runner is known for spec/a.rb, spec/b.rb.",
    );
    expect(invocationsToRecord({ tests: [], allTests: [], custom }, {}).map(({ filter }) => filter)).toEqual([
      ["--color"],
    ]);
  });
});

describe("a long selection", () => {
  const numbered = (count, name) => Array.from({ length: count }, (_, number) => name(number));
  const paths = ["few/a.test.js", "few/b.test.js", "few/c.test.js", ...numbered(1000, (n) => `many/n${n}.test.js`)];
  const most = [0, ...numbered(900, (n) => n + 3)];

  test.each([
    ["vitest", "npx --no-install vitest run few/a.test.js many/"],
    ["jest", "npx --no-install jest -- /few/a\\.test\\.js$ /many/"],
    ["mocha", "npx --no-install mocha few/a.test.js many/**/*.test.js"],
    ["node:test", "node --test"],
  ])("widens for %s to fit Windows or a bound", (runner, line) => {
    const all = files(runner, paths);
    expect(lines(all, most)[0]).toContain("many/n899.test.js");
    expect(lines(all, most, { platform: "win32" })).toEqual([line]);
    expect(lines(all, most, { maxBytes: 2000 })).toEqual([line]);
  });

  test("widens to a JVM package", () => {
    const classes = [...numbered(500, (n) => `p.many.N${n}Test#x`), ...numbered(5000, (n) => `q.N${n}Test#x`)];
    expect(lines(jvm("maven", "", classes), most.slice(0, 400), { maxBytes: 2000 })[0]).toMatch(
      / -Dtest=p\/many\/\*\*\/\*Test$/,
    );
    expect(lines(jvm("gradle", "m", classes), most.slice(0, 400), { maxBytes: 2000 })[0]).toMatch(
      / --tests p\.many\.\*$/,
    );
  });

  test("is split where the runner has no wider filter", () => {
    const all = files(
      "node:test",
      numbered(1000, (n) => `src/n${n}.check.ts`),
    );
    const commands = commandsFor(all, all, { platform: "win32" });
    expect(commands.flatMap(({ argv }) => argv.slice(2))).toEqual(all.map(({ file }) => file));
    expect(commands.map(({ argv }) => argv.join(" ").length < 8191)).toEqual([true, true, true, true]);
  });

  test("is never cut, and is exact where there is no bound", () => {
    const all = python(
      "pytest",
      numbered(256, (n) => `d${n >> 6}/f${(n >> 4) & 3}.py::C${(n >> 2) & 3}::t${n & 3}`),
    );
    const property = fc.property(
      fc.shuffledSubarray(all, { minLength: 1 }),
      fc.option(fc.nat(3000), { nil: undefined }),
      (selected, maxBytes) => {
        const filters = commandsFor(selected, all, { maxBytes })[0].argv.slice(3);
        const run = all.filter(({ name }) => filters.length === 0 || filters.some((filter) => name.startsWith(filter)));
        expect(selected.filter((test) => !run.includes(test))).toEqual([]);
        if (maxBytes === undefined) expect(run).toHaveLength(selected.length);
      },
    );
    fc.assert(property, { seed: 1 });
  });
});

test("a test path is a folder, a file or a test", () => {
  const all = python("pytest", ["tests/a.py::x", "tests/a.py::y", "tests2/b.py::z"]);
  expect([".\\tests\\", "tests/a.py::y", "."].map((path) => testsUnder(all, path).length)).toEqual([2, 1, 3]);
  expect(() => testsUnder(all, "test")).toThrow("There is no test in test.");
});
