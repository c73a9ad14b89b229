const { spawnSync } = require("node:child_process");
const { createHash } = require("node:crypto");
const { mkdirSync, writeFileSync } = require("node:fs");
const { dirname, join } = require("node:path");
const { pathToFileURL } = require("node:url");
const junit = require("./junit.cjs");

const { RECORD_JUNIT, RECORD_SEED, RECORD_COVERAGE, NODE_V8_COVERAGE } = process.env;
// A test that starts mocha itself must not write this run's reports.
for (const name of ["RECORD_JUNIT", "RECORD_COVERAGE"]) delete process.env[name];

function shuffle(suite) {
  const place = (item) => createHash("sha1").update(`${RECORD_SEED} ${item.fullTitle()}`).digest().readUInt32BE();
  for (const items of [suite.tests, suite.suites]) items.sort((a, b) => place(a) - place(b));
  suite.suites.forEach(shuffle);
}

/** Mocha measures no coverage. Node's test runner makes lcov of V8's counts, so a test hands them over to it. */
function writeCoverage() {
  require("node:v8").takeCoverage();
  const flags = [
    "--experimental-test-coverage",
    "--test-reporter=lcov",
    `--test-reporter-destination=${RECORD_COVERAGE}`,
  ];
  const env = { ...process.env, NODE_V8_COVERAGE: "" };
  // Node leaves files in node_modules out of the report.
  const script = join(NODE_V8_COVERAGE, "node_modules", "counts.cjs");
  mkdirSync(dirname(script));
  writeFileSync(script, `(${handOver})(${JSON.stringify([NODE_V8_COVERAGE, pathToFileURL(__dirname).href])})`);
  spawnSync(process.execPath, ["--test", ...flags, script], { env });
}

function handOver([folder, ownUrl]) {
  const fs = require("node:fs");
  for (const name of fs.readdirSync(folder).filter((each) => each.endsWith(".json"))) {
    const counts = JSON.parse(fs.readFileSync(`${folder}/${name}`, "utf8"));
    counts.result = counts.result.filter(({ url }) => !url.startsWith(ownUrl));
    fs.writeFileSync(`${process.env.NODE_V8_COVERAGE}/${name}`, JSON.stringify(counts));
  }
}

module.exports = function reporter(runner, options) {
  const { reporters } = require(require.resolve("mocha", { paths: [require.main.path, process.cwd()] }));
  new reporters.Spec(runner, options);
  const cases = [];
  const add = (test, outcome) => {
    const retries = test.currentRetry?.() ?? 0;
    cases.push({
      file: test.file ?? test.parent?.file,
      titles: test.titlePath(),
      ms: test.duration,
      retries,
      ...outcome,
    });
  };
  if (RECORD_SEED) shuffle(runner.suite);
  if (RECORD_COVERAGE) process.once("exit", writeCoverage);
  runner.on("pass", (test) => add(test));
  runner.on("pending", (test) => add(test, { skipped: true }));
  runner.on("fail", (test, error) => add(test, { failure: error.stack ?? error.message ?? "" }));
  runner.once("end", () => writeFileSync(RECORD_JUNIT, junit(cases)));
};
