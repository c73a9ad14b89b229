import type { Range } from "../core/git/snapshot.ts";
import { keptFlakyTests } from "../core/history/flaky-marks.ts";
import { affectedTests } from "../core/selection/affected.ts";
import type { AffectedFlags } from "./affected.ts";
import { type Affected, affectedText } from "./affected-output.ts";
import { localOptions, selectShowingProgress } from "./local-selection.ts";
import { chosenServer } from "./server-choice.ts";
import type { Terminal } from "./terminal.ts";

async function selectHere(range: Range, { format, why }: AffectedFlags, terminal: Terminal) {
  const checkout = range.directory;
  const options = await localOptions(checkout, terminal);
  const explain = format === "text" || format === "json";
  const selection = await selectShowingProgress(range, { ...options, explain }, terminal);
  return affectedTests(selection, { checkout, why, commands: explain, flaky: keptFlakyTests(options.home, checkout) });
}

async function selectOnServer(server: string, range: Range, { why }: AffectedFlags, terminal: Terminal) {
  const [{ withRemote }, { uploadChange }, { affectedFields }] = await Promise.all([
    import("./remote.ts"),
    import("./upload-change.ts"),
    import("../core/tools/get-affected-tests.ts"),
  ]);
  return withRemote(server, terminal, async (remote) => {
    const request = { ...(await uploadChange(remote, range)), why, client_os: process.platform };
    return remote.ask("get_affected_tests", { ...request, limit: Number.MAX_SAFE_INTEGER }, affectedFields);
  });
}

export async function showAffected(
  { baseRef, ...range }: Range & { baseRef: string },
  flags: AffectedFlags,
  terminal: Terminal,
): Promise<void> {
  const server = chosenServer(flags, terminal.env);
  const result: Affected = {
    base_sha: range.base,
    base_branch: baseRef,
    ...(await (server ? selectOnServer(server, range, flags, terminal) : selectHere(range, flags, terminal))),
  };
  const lines = {
    text: () => affectedText(result),
    files: () => result.test_files,
    names: () => result.tests,
    json: () => [JSON.stringify({ status: "ok", ...result }, null, 2)],
  }[flags.format]();
  if (lines.length > 0) terminal.out(`${lines.join("\n")}\n`);
  else terminal.err(`No tests are affected. ${result.empty_reason}\n`);
  if (flags.format !== "json") for (const warning of result.warnings ?? []) terminal.err(`warning: ${warning}\n`);
}
