import { realpathSync } from "node:fs";
import { findCheckout } from "../core/git/checkout.ts";
import { prepareLocalRun } from "../core/history/local-run.ts";
import { readReportFiles } from "../core/history/report-files.ts";
import { localKeeper, serverKeeper, syncCheckout } from "./keepers.ts";
import { localOptions } from "./local-selection.ts";
import type { RecordFlags } from "./run.ts";
import { recordedLines } from "./run-output.ts";
import { chosenServer } from "./server-choice.ts";
import type { Terminal } from "./terminal.ts";

export async function recordReports(given: string[], flags: RecordFlags, terminal: Terminal): Promise<void> {
  const { env } = terminal;
  const server = chosenServer(flags, env);
  const root = await findCheckout(terminal.cwd);
  const { home, limits } = await localOptions(root, terminal);
  const cwd = realpathSync.native(terminal.cwd);
  const { reports, paths } = await readReportFiles(given, { root, cwd, limits, allowed: (path) => path });
  const keeper = server ? serverKeeper(server, root, flags.name, terminal) : localKeeper(root, flags.name, terminal);
  const { commits, repository } = await syncCheckout(keeper, root, home);
  const prepared = await prepareLocalRun({
    root,
    env,
    labels: flags,
    baseRef: flags.base,
    scope: "unknown",
    recorded: commits,
    // Read again, now with the keeper's traces.
    options: { ...(await localOptions(root, terminal)), repository: async () => repository },
    reportPaths: paths,
  });
  const run = await keeper.record(await prepared.recordingOf(reports));
  terminal.out(`${recordedLines(run, keeper.place).join("\n")}\n`);
}
