// Checks the report readers against a folder of real reports and its expected.json, also saved with CRLF or a byte-order mark.
// Usage: npx tsx bench/reports.ts FOLDER
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { codeOf } from "../apps/core/errors.ts";
import { readReport } from "../apps/core/reports/read.ts";
import { isTestReport } from "../apps/core/reports/report.ts";

const SAVED_AS: Record<string, (text: string) => string> = {
  "as it is": (text) => text,
  "with CRLF": (text) => text.replace(/\r?\n/g, "\r\n"),
  "with a byte-order mark": (text) => text.replace(/^\uFEFF?/, "\uFEFF"),
};

async function figuresOf(text: string, name: string): Promise<Record<string, unknown>> {
  try {
    const report = await readReport([Buffer.from(text)], name);
    if (isTestReport(report)) {
      const { cases } = report;
      const count = (outcome: string) => cases.filter((testCase) => testCase.outcome === outcome).length;
      const distinct = new Set(cases.map(({ classname, name }) => `${classname}\0${name}`)).size;
      return {
        total: cases.length,
        passed: count("passed"),
        failed: count("failed"),
        skipped: count("skipped"),
        distinct,
      };
    }
    const files = [...report.files.values()];
    const hits = files.flatMap((lines) => [...lines.values()]);
    return {
      format: report.format,
      files: files.length,
      filesWithLines: files.filter((lines) => lines.size > 0).length,
      lines: hits.length,
      coveredLines: hits.filter(Boolean).length,
    };
  } catch (error) {
    if (codeOf(error) !== "invalid_report") throw error;
    return { invalid: true, error: String(error) };
  }
}

const folder = process.argv[2];
if (!folder) throw new Error("Name the folder that holds expected.json.");
const expectations = z
  .record(z.string(), z.record(z.string(), z.unknown()))
  .parse(JSON.parse(readFileSync(join(folder, "expected.json"), "utf8")));

for (const [form, save] of Object.entries(SAVED_AS)) {
  let right = 0;
  for (const [name, expected] of Object.entries(expectations)) {
    const actual = await figuresOf(save(readFileSync(join(folder, name), "utf8")), name);
    if (isDeepStrictEqual({ ...actual, ...expected }, actual)) right++;
    else {
      console.log(`${name} ${form}: expected ${JSON.stringify(expected)}, read ${JSON.stringify(actual)}`);
      process.exitCode = 1;
    }
  }
  console.log(`${form}: ${right} of ${Object.keys(expectations).length} right`);
}
