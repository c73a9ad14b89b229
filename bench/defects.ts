// Scores the product's learner on public defect data, beside ranking by lines added.
//   npx tsx bench/defects.ts FOLDER [--validation]
// FOLDER holds NAME.csv.gz files, oldest row first, with the columns date, bug, la (lines added) and other features.
// The newest fifth is held out. To try a change to the learner, use --validation, which leaves those rows unread and
// holds out the newest quarter of the others.
import { parseArgs } from "node:util";
import { learn, type Sample } from "../apps/core/risk/learning/learn.ts";
import { probabilityOf } from "../apps/core/risk/learning/model.ts";
import { auc, mean, rounded } from "../apps/core/risk/learning/statistics.ts";
import { numberTables } from "./tables.ts";

const { values, positionals } = parseArgs({ options: { validation: { type: "boolean" } }, allowPositionals: true });
const [folder] = positionals;
if (!folder) throw new Error("Usage: npx tsx bench/defects.ts FOLDER [--validation]");

function split(samples: Sample[], olderShare: number) {
  const cut = Math.floor(samples.length * olderShare);
  return { older: samples.slice(0, cut), newer: samples.slice(cut) };
}

const results = numberTables(folder).map(({ name, rows }) => {
  const samples = rows.map(({ date: _, bug, la = 0, ...others }) => ({
    features: [la, ...Object.values(others)],
    wentWrong: bug === 1,
  }));
  const { older, newer } = values.validation ? split(split(samples, 0.8).older, 0.75) : split(samples, 0.8);
  const start = process.cpuUsage();
  const model = learn(older);
  const aucOf = (score: (features: number[]) => number) =>
    rounded(auc(newer.map(({ features, wentWrong }) => ({ score: score(features), wentWrong }))) ?? Number.NaN);
  return {
    project: name,
    cpuSeconds: Math.round(process.cpuUsage(start).user / 1e5) / 10,
    learner: aucOf((features) => probabilityOf(model, features)),
    linesAdded: aucOf(([linesAdded = 0]) => linesAdded),
  };
});
const meanOf = (column: "learner" | "linesAdded") => rounded(mean(results.map((result) => result[column])));
console.table([...results, { project: "mean AUC", learner: meanOf("learner"), linesAdded: meanOf("linesAdded") }]);
