import { join } from "node:path";
import { createRepository, type Files, temporaryFolder, writeFiles } from "../support/repository.ts";
import { localTools } from "../support/server.ts";

const DETAIL = {
  passed: "",
  failed: '<failure message="boom"/>',
  skipped: "<skipped/>",
  retried: '<flakyFailure message="boom"/>',
};

let written = 0;

/** A pytest report of `module.test` names. No two are the same bytes, as with real ones. */
export function junit(outcomes: Record<string, keyof typeof DETAIL>, seconds = 1) {
  const cases = Object.entries(outcomes).map(([name, outcome]) => {
    const [module, test] = name.split(".");
    return `<testcase classname="tests.${module}" name="${test}" time="${seconds}">${DETAIL[outcome]}</testcase>`;
  });
  return `<testsuites><testsuite name="pytest" id="${++written}">\n${cases.join("\n")}\n</testsuite></testsuites>`;
}

export const ADD = "tests/test_calc.py::test_add";
export const SHOUT = "tests/test_text.py::test_shout";

export const PYTHON_PROJECT: Files = {
  "pytest.ini": "[pytest]\n",
  "calc.py": "def add(a, b):\n    return a + b\n",
  "text.py": "def shout(text):\n    return text.upper()\n",
  "tests/test_calc.py": "from calc import add\n\ndef test_add():\n    assert add(1, 2) == 3\n",
  "tests/test_text.py": "from text import shout\n\ndef test_shout():\n    assert shout('a') == 'A'\n",
};

export const both = (add = "passed", shout = "passed", seconds = 1) =>
  junit({ "test_calc.test_add": add, "test_text.test_shout": shout }, seconds);

export function reportFile(content: string) {
  const folder = temporaryFolder("report");
  writeFiles(folder, { report: content });
  return join(folder, "report");
}

/** A Python project with a store of its own. `record` takes reports' contents. */
export async function projectWithHistory(files: Files = {}, options = {}) {
  const repository = createRepository({ ...PYTHON_PROJECT, ...files });
  const tools = await localTools({ cwd: repository.path, ...options });
  const record = (reports: string | string[], args = {}) =>
    tools.call("record_test_run", { report_paths: [reports].flat().map(reportFile), ...args });
  return { ...tools, repository, record, store: await tools.service.store() };
}
