import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { DEFAULT_LIMITS } from "../config/limits.ts";
import { readReport } from "./read.ts";

const read = (text, limits = {}) => readReport([Buffer.from(text)], "report", { ...DEFAULT_LIMITS, ...limits });
const events = (...rows) =>
  rows.map(([Action, Test, more]) => `${JSON.stringify({ Action, Package: "m/p", Test, ...more })}\n`).join("");

const COVERAGE = {
  lcov: "TN:\nSF:a.x\nFN:1,f\nDA:1,0\nDA:2,0\nend_of_record\nSF:a.x\nDA:1,3,checksum\nend_of_record\n",
  go: "mode: set\na.x:1.2,2.9 2 0\nmode: set\na.x:1.1,1.2 1 1\n",
  cobertura: `<?xml version="1.0"?>\n<!DOCTYPE coverage SYSTEM "coverage-04.dtd">
<coverage lines-valid="99"><packages><package><classes><class filename="a.x">
<methods><method><lines><line number="7" hits="1"/></lines></method></methods>
<lines><line number="1" hits="2"/><line number="2" hits="0"/></lines></class></classes></package></packages></coverage>`,
  jacoco: `<report><package name=""><class name="A"><method line="9"/></class>
<sourcefile name="a.x"><line nr="1" mi="1" ci="1"/><line nr="2" mi="3" ci="0"/></sourcefile></package></report>`,
  istanbul: JSON.stringify(
    {
      "a.x": {
        s: [0, 1, 0].reduce((s, n, id) => Object.assign(s, { [id]: n }), {}),
        statementMap: { ...[1, 1, 2].map((line) => ({ start: { line }, end: { line: 9 } })) },
      },
    },
    null,
    1,
  ),
  coveragepy: JSON.stringify({
    meta: {},
    files: { "a.x": { executed_lines: [1], missing_lines: [2], functions: { f: { executed_lines: [8] } } } },
  }),
};

const JUNIT = `<testsuites tests="99">
<testsuite name="outer" file="a.js"><testsuite name="inner é">
  <testcase classname="C" name="passes &amp; more" time="1,234.5"><system-out><failure/></system-out></testcase>
  <testcase name="fails" time="0,5" file="b.js"><skipped/><error message="summary">&#x1B;[31m\x1b[0mstack
<![CDATA[<trace>]]></error><failure message="second"/><rerunFailure/></testcase>
</testsuite>
<testcase name="is retried" time="-1"><flakyFailure/><flakyError/></testcase>
<testcase name="is skipped"><skipped/></testcase><testcase name="is disabled" status="notrun"/>
</testsuite></testsuites>`;

const GO_TEST = events(
  ["start"],
  ["run", "TestA"],
  ["run", "TestA/sub"],
  ["output", "TestA/sub", { Output: "=== RUN   TestA/sub\n" }],
  ["output", "TestA/sub", { Output: "  a_test.go:3: wrong\n" }],
  ["fail", "TestA/sub", { Elapsed: 0.5 }],
  ["fail", "TestA"],
  ["run", "TestB"],
  ["skip", "TestB"],
  ["run", "TestC"],
  ["output", "TestC", { Output: "panic: timed out\n" }],
  ["fail"],
);

const SAMPLES = [JUNIT, GO_TEST, ...Object.values(COVERAGE)];

describe("results", () => {
  test("JUnit gives one case for each testcase, whatever the headers say", async () => {
    const [nested, outer] = [{ suites: ["outer", "inner é"] }, { suites: ["outer"], file: "a.js", seconds: 0 }];
    expect((await read(JUNIT)).cases).toMatchObject([
      {
        ...nested,
        classname: "C",
        name: "passes & more",
        file: "a.js",
        outcome: "passed",
        seconds: 1234.5,
        retries: 0,
      },
      { ...nested, name: "fails", file: "b.js", outcome: "failed", seconds: 0.5, message: "summary\nstack\n<trace>" },
      { ...outer, name: "is retried", outcome: "passed", retries: 2 },
      { ...outer, name: "is skipped", outcome: "skipped" },
      { ...outer, name: "is disabled", outcome: "skipped" },
    ]);
  });

  test("go test -json fails a test that never ended, and a package that did not build", async () => {
    expect((await read(GO_TEST)).cases).toMatchObject([
      { classname: "m/p", name: "TestA/sub", outcome: "failed", seconds: 0.5, message: "a_test.go:3: wrong" },
      { name: "TestA", outcome: "failed" },
      { name: "TestB", outcome: "skipped" },
      { name: "TestC", outcome: "failed", message: "panic: timed out" },
    ]);
    const build = `{"ImportPath":"m/p.test","Action":"build-output","Output":"undefined: x"}\n`;
    expect((await read(build + events(["fail", undefined, { FailedBuild: "m/p.test" }]))).cases).toMatchObject([
      { classname: "m/p", name: "", outcome: "failed", message: "undefined: x" },
    ]);
    expect((await read("FAIL\tm/q [build failed]\n")).cases).toMatchObject([{ classname: "m/q", outcome: "failed" }]);
    expect((await read(events(["start"], ["skip"]))).cases).toEqual([]);
  });
});

test.each(Object.entries(COVERAGE))("%s covers a line if any record of it has a hit", async (format, text) => {
  const report = await read(text);
  expect(report.format).toBe(format);
  expect([...report.files].map(([path, lines]) => [path, Object.fromEntries(lines)])).toEqual([
    ["a.x", { 1: true, 2: false }],
  ]);
});

test.each([
  ["", "line 1: it is empty"],
  ["\n\nhello, this is text", "line 3: it is not JUnit XML"],
  [Buffer.from("\uFEFF<testsuite/>", "utf16le"), "not UTF-8"],
  ["<html>\n</html>", "its root is <html>"],
  ["<coverage>\n<project/></coverage>", "line 2: it is Clover"],
  ["<report><issue/></report>", "JaCoCo XML has no <issue>"],
  ['\n<testsuite>\n<testcase name="a">', "line 3: it ends inside <testcase>"],
  ["<testsuite>\n</testcase>", "line 2"],
  ['<!DOCTYPE a [<!ENTITY e SYSTEM "file:///etc/hosts">]>\n<testsuite name="&e;"/>', "line 2: undefined entity"],
  ['<coverage><class><lines><line number="x"/>', "number is missing"],
  [`<testsuite>${"<a>".repeat(200)}`, "limit of 200"],
  [`{"a":${"[".repeat(200)}`, "limit of 200"],
  ['{"name": "package"}', "neither istanbul"],
  ['{\n"a.x": {\n"s": 7}}', "line 3: the field s of a.x"],
  ['{\n"files": {', "line 2: its JSON does not end"],
  ["SF:a\nDA:1,1\n", "line 2: its last file has no end_of_record"],
  ["SF:a\nDA:1\nend_of_record", "line 2: expected DA:"],
  ["# Title\nSome text", "line 2: this is not an lcov record"],
  ["# Only a title", "no file"],
  ["mode: set\na.go:1.1,2", "line 2: expected FILE"],
  ["mode: set\na.go:1.1,999999999.1 1 1", "limit of 100000 lines"],
  [events(["run", "TestA"]), "m/p has no result"],
])("refuses %j", async (text, cause) => {
  await expect(read(text)).rejects.toMatchObject({ code: "invalid_report", message: expect.stringContaining(cause) });
});

test("refuses a report over the size limit", async () => {
  await expect(read(JUNIT, { uploadBytes: 100 })).rejects.toMatchObject({ code: "limit_exceeded" });
});

test("a report reads the same with CRLF or a byte-order mark, and in pieces of any size", async () => {
  const same = async (text, crlf, mark, size) => {
    const bytes = Buffer.from(mark + (crlf ? text.replaceAll("\n", "\r\n") : text));
    const pieces = Array.from({ length: bytes.length / size + 1 }, (_, n) => bytes.subarray(n * size, (n + 1) * size));
    expect(await readReport(pieces, "report")).toEqual(await read(text));
  };
  const inputs = [
    fc.constantFrom(...SAMPLES),
    fc.boolean(),
    fc.constantFrom("", "\uFEFF", "\n "),
    fc.integer({ min: 1, max: 40 }),
  ];
  await fc.assert(fc.asyncProperty(...inputs, same), { seed: 1 });
});

test("any damage gives a report or a clear error", async () => {
  const survives = async (text, at, length, inserted) => {
    const start = at % text.length;
    await read(text.slice(0, start) + inserted + text.slice(start + length)).catch((error) => {
      expect(error).toMatchObject({ code: "invalid_report", message: expect.stringMatching(/^report, line [1-9]/) });
    });
  };
  const inputs = [fc.constantFrom(...SAMPLES), fc.nat(), fc.constantFrom(0, 1, 9, 9999), fc.string()];
  await fc.assert(fc.asyncProperty(...inputs, survives), { seed: 1, numRuns: 1000 });
});
