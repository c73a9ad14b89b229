import { loadLimits } from "../core/config/limits.ts";
import { locate } from "../core/config/locations.ts";
import type { Range } from "../core/git/snapshot.ts";
import { type SelectOptions, select } from "../core/selection/select.ts";
import { readTraces } from "../core/selection/traces/trace-file.ts";
import { progressLine } from "./progress.ts";
import type { Terminal } from "./terminal.ts";

/** Slow to load, so it is asked only when a rule has `appliesTo`. */
async function traitsOf(root: string, terminal: Terminal) {
  const [{ withLocal }, { findTarget }] = await Promise.all([import("./local.ts"), import("../core/tools/target.ts")]);
  const { monitor, name } = await withLocal(terminal, ({ context }) => findTarget({ repo_path: root }, context));
  return monitor ?? { name };
}

/** What a command needs to select in a checkout. It opens no database. */
export async function localOptions(root: string, terminal: Terminal): Promise<SelectOptions> {
  const locations = locate(terminal.env);
  const { home, configDir } = locations;
  const repository = () => traitsOf(root, terminal);
  return {
    home,
    configDir,
    limits: await loadLimits(locations),
    repository,
    traces: readTraces(home, root),
    oneShot: true,
  };
}

export async function selectShowingProgress(range: Range, options: SelectOptions, terminal: Terminal) {
  const { show, clear } = progressLine(terminal);
  return select(range, { ...options, progress: show }).finally(clear);
}
