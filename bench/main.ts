// The speed tables. CHECKOUT is a clean clone; peers are timed where they are installed.
// usage: npm run bench -- [CHECKOUT[=FILE_PATTERN]…] [--no-scale] [--no-peers]
import { basename, resolve } from "node:path";
import { parseArgs } from "node:util";
import { timeAffected, timeCodegraph, timeRunner } from "./command-line.ts";
import { sampleEdits } from "./edits.ts";
import { printTable, shownMs } from "./measure.ts";
import { timeHttp, timeStdio, timeToolList, timeUnderLoad } from "./service.ts";
import { syntheticCheckout } from "./synthetic.ts";

const EDITS = 11;
const SIZES = [2000, 20_000];

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { "no-scale": { type: "boolean" }, "no-peers": { type: "boolean" } },
});

const ours: string[][] = [];
const theirs: string[][] = [];

async function measure(name: string, checkout: string, only?: RegExp) {
  console.error(`Timing ${name}`);
  const { edits, files } = await sampleEdits(checkout, EDITS, only);
  const { cold, warm, peakMb } = await timeAffected(checkout, edits);
  const served = [await timeStdio(checkout, edits), await timeHttp(checkout, edits)];
  ours.push([name, String(files), shownMs(cold), `${peakMb} MB`, ...[warm, ...served].map(shownMs)]);
  return { checkout, edits, cold, warm };
}

for (const argument of positionals) {
  const [path = "", pattern] = argument.split("=");
  const name = basename(resolve(path));
  const { checkout, edits, cold, warm } = await measure(name, resolve(path), pattern ? new RegExp(pattern) : undefined);
  if (values["no-peers"]) continue;
  const [graph, runner] = [await timeCodegraph(checkout, edits), await timeRunner(checkout, edits)];
  const times = (peer: number, own: number) => `${(peer / own).toFixed(1)}x`;
  theirs.push([
    name,
    graph ? `${shownMs(graph.cold)} (${times(graph.cold, cold)})` : "",
    graph ? `${shownMs(graph.warm)} (${times(graph.warm, warm)})` : "",
    runner
      ? `${runner.name} ${shownMs(runner.ms)} (${times(runner.ms, cold)} cold, ${times(runner.ms, warm)} warm)`
      : "",
  ]);
}

const made = [];
for (const size of values["no-scale"] ? [] : SIZES) made.push(await measure("generated", syntheticCheckout(size)));

printTable(
  ["repository", "files read", "CLI, no cache", "its memory", "CLI, warm", "stdio, warm", "HTTP, new commit"],
  ours,
);
if (theirs.length > 0)
  printTable(["repository", "`codegraph init`", "`codegraph affected`", "the runner's own choice"], theirs);
console.log(`\`tia stdio\` to its tool list: ${shownMs(await timeToolList())}`);

const [small, large] = made;
if (small?.edits[0] && large) {
  const { clients, calls, errors, healthP99 } = await timeUnderLoad(small.checkout, small.edits[0], large.checkout);
  console.log(
    `${clients} clients, ${calls} calls, beside a cold index: ${errors} errors, /health ${shownMs(healthP99)} at p99`,
  );
}
