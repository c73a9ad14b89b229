import { existsSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { scratchFolder, withEdit } from "./corpus.ts";
import type { Edit } from "./edits.ts";
import { medianOver, runProgram, TIA } from "./measure.ts";

const COLD_RUNS = 3;
const QUIET_PEER = { CODEGRAPH_TELEMETRY: "0", DO_NOT_TRACK: "1", CODEGRAPH_NO_DAEMON: "1" };
const PRINT_PEAK = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

const overEdits = (checkout: string, edits: Edit[], run: (file: string) => number) =>
  medianOver(edits, ({ file, apply }) => withEdit(checkout, file, apply, () => run(file)));

/** `tia affected` with no cache, and with one. */
export async function timeAffected(checkout: string, edits: Edit[]) {
  let home = "";
  const run = (...flags: string[]) =>
    runProgram([process.execPath, ...flags, TIA, "affected", "--base", "HEAD", "--format", "files"], checkout, {
      TIA_HOME: home,
    });
  const cold = await overEdits(checkout, edits.slice(0, COLD_RUNS), () => {
    home = scratchFolder();
    return run().ms;
  });
  const warm = await overEdits(checkout, edits, () => run().ms);
  home = scratchFolder();
  const peakKb = Number(run("--import", PRINT_PEAK).stderr.trim().split("\n").at(-1));
  return { cold, warm, peakMb: Math.round(peakKb / 1024) };
}

/** `codegraph` from the PATH: its index, and its answer from that index. */
export async function timeCodegraph(checkout: string, edits: Edit[]) {
  if (!process.env.PATH?.split(delimiter).some((folder) => existsSync(join(folder, "codegraph")))) return undefined;
  const env = { ...QUIET_PEER, HOME: scratchFolder() };
  const run = (...args: string[]) => runProgram(["codegraph", ...args], checkout, env).ms;
  const removeIndex = () => rmSync(join(checkout, ".codegraph"), { recursive: true, force: true });
  try {
    const cold = await medianOver(edits.slice(0, COLD_RUNS), () => {
      removeIndex();
      return run("init");
    });
    return { cold, warm: await overEdits(checkout, edits, (file) => run("affected", "--quiet", file)) };
  } finally {
    removeIndex();
  }
}

/** The checkout's own vitest or jest, choosing the related tests and running none. */
export async function timeRunner(checkout: string, edits: Edit[]) {
  const choices = {
    vitest: () => ["list", "--filesOnly", "--changed"],
    jest: (file: string) => ["--listTests", "--findRelatedTests", file],
  };
  for (const [name, argsFor] of Object.entries(choices)) {
    const program = join(checkout, "node_modules/.bin", name);
    if (!existsSync(program)) continue;
    return {
      name,
      ms: await overEdits(
        checkout,
        edits.slice(0, COLD_RUNS),
        (file) => runProgram([program, ...argsFor(file)], checkout).ms,
      ),
    };
  }
  return undefined;
}
