// Replays CI histories through the product's test order.
//   npx tsx bench/order.ts FOLDER
// FOLDER holds NAME.csv.gz files with the columns cycle, test, duration and failed. The order's constants were chosen
// on the older 60% of the cycles, so the newer 40% are also shown alone.
import { groupBy } from "../apps/core/collections.ts";
import { seededRandom } from "../apps/core/risk/learning/random.ts";
import { mean, rounded, sum } from "../apps/core/risk/learning/statistics.ts";
import { orderByHistory, type PastRun, type TestPast } from "../apps/core/risk/order.ts";
import { numberTables } from "./tables.ts";

const OLDER_SHARE = 0.6;
/** Ties are broken by chance, since the rows' own order may give failures away. */
const SHUFFLES = 20;

interface Result {
  name: string;
  outcome: PastRun["outcome"];
  seconds: number;
}

/** A test's rows in one cycle are its attempts. For the score, it failed if any of them did. */
function cyclesOf(rows: Record<string, number>[]): Result[][] {
  return [...groupBy(rows, (row) => row.cycle).values()].map((cycle) =>
    [...groupBy(cycle, (row) => String(row.test))].map(([name, attempts]) => ({
      name,
      outcome: attempts.at(-1)?.failed ? "failed" : attempts.some((row) => row.failed) ? "retried" : "passed",
      seconds: mean(attempts.map((row) => row.duration ?? 0)),
    })),
  );
}

/** APFD: the mean share of the whole cost that is still to come halfway through a failing test. */
function apfd(order: Result[], costOf: (result: Result) => number): number {
  const total = sum(order.map(costOf)) || 1;
  let spent = 0;
  const left = order.flatMap((result) => {
    spent += costOf(result);
    return result.outcome === "passed" ? [] : [1 - (spent - costOf(result) / 2) / total];
  });
  return mean(left);
}

function replay(cycles: Result[][]) {
  const random = seededRandom(1);
  const pasts = new Map<string, TestPast & { durations: number[] }>();
  return cycles.flatMap((results, cycle) => {
    const orders = Array.from({ length: results.some(({ outcome }) => outcome !== "passed") ? SHUFFLES : 0 }, () => {
      const shuffled = results.map((result) => ({ ...result, place: random() })).sort((a, b) => a.place - b.place);
      return orderByHistory(shuffled, ({ name }) => name, pasts, []);
    });
    for (const { name, outcome, seconds } of results) {
      const past = pasts.get(name);
      // As the recorded history gives it: the mean of the last three runs.
      const durations = [seconds, ...(past?.durations ?? [])].slice(0, 3);
      pasts.set(name, { runs: [{ outcome, files: [] }, ...(past?.runs ?? [])], durations, seconds: mean(durations) });
    }
    return orders.map((order) => ({ cycle, byCount: apfd(order, () => 1), byTime: apfd(order, (r) => r.seconds) }));
  });
}

const [folder] = process.argv.slice(2);
if (!folder) throw new Error("Usage: npx tsx bench/order.ts FOLDER");
console.table(
  numberTables(folder).map(({ name, rows }) => {
    const cycles = cyclesOf(rows);
    const scores = replay(cycles);
    const newer = scores.filter(({ cycle }) => cycle >= Math.floor(cycles.length * OLDER_SHARE));
    return {
      history: name,
      "cycles with a failure": scores.length / SHUFFLES,
      APFD: rounded(mean(scores.map(({ byCount }) => byCount))),
      "APFD, newer 40%": rounded(mean(newer.map(({ byCount }) => byCount))),
      "APFD by time": rounded(mean(scores.map(({ byTime }) => byTime))),
    };
  }),
);
