const { isAbsolute, relative } = require("node:path");
const { stripVTControlCharacters } = require("node:util");

// Tests may change the folder.
const root = process.cwd();

const xml = (text) =>
  stripVTControlCharacters(String(text))
    .replace(/[^\t\n\x20-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "")
    .replace(/[&<>"\n]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** A case with no titles stands for its file. */
function testcase({ file = "", titles, ms = 0, failure, skipped, retries = 0 }) {
  const path = xml((isAbsolute(file) ? relative(root, file) : file).replaceAll("\\", "/"));
  const outcome = failure === undefined ? (skipped ? "<skipped/>" : "") : `<failure>${xml(failure)}</failure>`;
  const attempts = (failure === undefined ? "<flakyFailure/>" : "<rerunFailure/>").repeat(retries);
  const name = titles.length > 0 ? xml(titles.join(" > ")) : path;
  return `<testcase classname="${path}" name="${name}" time="${ms / 1000}">${outcome}${attempts}</testcase>\n`;
}

module.exports = (cases) => `<testsuite>\n${cases.map(testcase).join("")}</testsuite>\n`;
