const { writeFileSync } = require("node:fs");
const junit = require("./junit.cjs");

function casesOf({ testFilePath: file, testResults, testExecError, failureMessage }) {
  const cases = testResults.map((test) => ({
    file,
    titles: [...test.ancestorTitles, test.title],
    ms: test.duration ?? 0,
    failure: test.status === "failed" ? test.failureMessages.join("\n") : undefined,
    skipped: test.status !== "passed",
    retries: Math.max((test.invocations ?? 1) - 1, 0),
  }));
  return testExecError ? [...cases, { file, titles: [], failure: failureMessage ?? testExecError.message }] : cases;
}

module.exports = class {
  onRunComplete(_contexts, { testResults }) {
    writeFileSync(process.env.RECORD_JUNIT, junit(testResults.flatMap(casesOf)));
  }
};
