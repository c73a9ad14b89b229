// Recall and share against traced ground truth, in one process.
// usage: tsx bench/score.ts TRUTH.json GIT_DIR [--cases N|all] [--misses] [--each] [--why TEST_FILE --case N]
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { DEFAULT_LIMITS } from "../apps/core/config/limits.ts";
import { select } from "../apps/core/selection/select.ts";
import { checkOut, scratchFolder, withEdit } from "./corpus.ts";

interface Case {
  file: string;
  afterLine: number;
  insert: string;
  symbol: string;
  mustRun: number[];
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    cases: { type: "string", default: "60" },
    misses: { type: "boolean" },
    each: { type: "boolean" },
    why: { type: "string" },
    case: { type: "string" },
  },
});
const [truthFile = "", source = ""] = positionals;
const truth: { repo: string; commit: string; testFiles: string[]; cases: Case[] } = JSON.parse(
  readFileSync(truthFile, "utf8"),
);
const first = Number(values.case ?? 0);
const count = values.case ? 1 : values.cases === "all" ? truth.cases.length : Number(values.cases);
const cases = truth.cases.slice(first, first + count);
const directory = checkOut(source, truth.commit);
const home = scratchFolder();
const options = { home, configDir: home, limits: DEFAULT_LIMITS, explain: values.why !== undefined };

/** Share is quoted for these, which are a seeded sample. */
const SAMPLE = 60;
let needed = 0;
let missed = 0;
const shares: number[] = [];
for (const [index, { file, afterLine, insert, symbol, mustRun }] of cases.entries()) {
  const { picks, widened } = await withEdit(
    directory,
    file,
    (text) => text.split("\n").toSpliced(afterLine, 0, insert).join("\n"),
    () => select({ directory, base: truth.commit }, options),
  );
  const picked = new Set(picks.map(({ test }) => test.file));
  const misses = mustRun.map((test) => truth.testFiles[test] ?? "").filter((test) => !picked.has(test));
  const selected = truth.testFiles.filter((test) => picked.has(test)).length;
  needed += mustRun.length;
  missed += misses.length;
  shares.push(selected / truth.testFiles.length);
  const title = `case ${first + index} ${file}:${afterLine} ${symbol}`;
  if (values.each)
    console.log(`${title}: ${selected} picked, ${mustRun.length} needed${widened.length ? ", widened" : ""}`);
  if (values.misses && misses.length > 0) console.log(`${title} misses ${misses.join(" ")}`);
  const pick = picks.find(({ test }) => test.file === values.why);
  if (pick) console.log(`${title}\n  ${pick.chain.length > 0 ? pick.chain.join("\n  ") : pick.reason}`);
}
const percent = (part: number) => `${(100 * part).toFixed(1)}%`;
const mean = (parts: number[]) => percent(parts.reduce((sum, part) => sum + part, 0) / parts.length);
console.log(
  `${truth.repo}: ${cases.length} cases, recall ${percent(1 - missed / needed)} (${missed} missed),`,
  `share ${mean(shares.slice(0, SAMPLE))} on the first ${Math.min(SAMPLE, cases.length)}, ${mean(shares)} on all`,
);
