import { loadLimits } from "../core/config/limits.ts";
import { locate } from "../core/config/locations.ts";
import { findCheckout } from "../core/git/checkout.ts";
import { localRange } from "../core/git/local-range.ts";
import { affectedTests, testFilesOf } from "../core/selection/affected.ts";
import { select } from "../core/selection/select.ts";
import type { AffectedFlags } from "./affected.ts";
import type { Terminal } from "./terminal.ts";

export async function printAffected(
  path: string,
  flags: AffectedFlags,
  _server: string | undefined,
  terminal: Terminal,
) {
  const locations = locate(terminal.env);
  const range = await localRange(await findCheckout(path), flags.base, terminal.env);
  const selection = await select(range, {
    ...locations,
    limits: await loadLimits(locations),
    oneShot: true,
    explain: flags.format !== "files",
  });
  const lines =
    flags.format === "files"
      ? testFilesOf(selection.picks.map((p) => p.test)).sort()
      : flags.format === "names"
        ? affectedTests(selection).tests
        : [
            JSON.stringify(
              { status: "ok", ...affectedTests(selection, { checkout: range.directory, why: flags.why }) },
              null,
              2,
            ),
          ];
  terminal.out(lines.map((line) => `${line}\n`).join(""));
}
