import { realpathSync } from "node:fs";
import { readCi } from "../core/config/ci.ts";
import { loadLimits } from "../core/config/limits.ts";
import { locate } from "../core/config/locations.ts";
import { TiaError } from "../core/errors.ts";
import { findCheckout } from "../core/git/checkout.ts";
import { bundleOfFiles } from "../core/history/bundle.ts";
import { prepareLocalRun } from "../core/history/local-run.ts";
import { filesNamed, readReportFiles } from "../core/history/report-files.ts";
import { type Keeper, localKeeper, sendBundle, serverKeeper, syncCheckout } from "./keepers.ts";
import { localOptions } from "./local-selection.ts";
import type { RecordFlags } from "./run.ts";
import { recordedLines } from "./run-output.ts";
import { chosenServer } from "./server-choice.ts";
import type { Terminal } from "./terminal.ts";

async function recordingIn(root: string, given: string[], keeper: Keeper, flags: RecordFlags, terminal: Terminal) {
  const { env } = terminal;
  const { home, limits } = await localOptions(root, terminal);
  const cwd = realpathSync.native(terminal.cwd);
  const { reports, paths } = await readReportFiles(given, { root, cwd, limits });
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
  return prepared.recordingOf(reports);
}

async function recordInCheckout(root: string, given: string[], flags: RecordFlags, terminal: Terminal) {
  const server = chosenServer(flags, terminal.env);
  const keeper = server ? serverKeeper(server, root, flags.name, terminal) : localKeeper(root, flags.name, terminal);
  return recordedLines(await keeper.record(await recordingIn(root, given, keeper, flags, terminal)), keeper.place);
}

/** A CI job may hold nothing but the reports of earlier jobs. Then the server names the tests, by its own copy. */
async function recordWithoutCheckout(server: string, given: string[], flags: RecordFlags, terminal: Terminal) {
  const ci = readCi(terminal.env);
  const request = {
    ...(flags.name ? { name: flags.name } : { remote_url: ci?.remoteUrl }),
    commit_sha: flags.commit ?? ci?.commit,
    branch: flags.branch ?? ci?.branch,
    run_key: flags.runKey ?? ci?.runKey,
    send: "recording",
  };
  if (!request.commit_sha || !(flags.name || ci?.remoteUrl)) {
    throw new TiaError("not_a_repository", "Run tia record in a checkout, or give --name and --commit.");
  }
  const files = (await Promise.all(given.map((path) => filesNamed(path, terminal.cwd)))).flat();
  const bundle = await bundleOfFiles(files, await loadLimits(locate(terminal.env)));
  const { withRemote } = await import("./remote.ts");
  const run = await withRemote(server, terminal, (remote) => sendBundle(remote, request, async () => bundle));
  return recordedLines(run, `on ${server}`);
}

export async function recordReports(given: string[], flags: RecordFlags, terminal: Terminal): Promise<void> {
  const server = chosenServer(flags, terminal.env);
  const lines = await findCheckout(terminal.cwd).then(
    (root) => recordInCheckout(root, given, flags, terminal),
    (error: unknown) => (server ? recordWithoutCheckout(server, given, flags, terminal) : Promise.reject(error)),
  );
  terminal.out(`${lines.join("\n")}\n`);
}
