import { existsSync } from "node:fs";
import { join } from "node:path";
import { askGit } from "../git/git.ts";
import { readEntry } from "./agent-config.ts";
import type { Agent } from "./agents/agent.ts";
import type { Fields } from "./formats/format.ts";

/** Where an agent that starts in `cwd` looks for its commands. */
export const projectFolder = async (cwd: string): Promise<string> =>
  (await askGit(cwd, ["rev-parse", "--show-toplevel"])) ?? cwd;

/** The entries for TIA in a project's own config files, which come before the private one. */
export function projectEntries(
  agent: Agent,
  project: string,
  env: NodeJS.ProcessEnv,
): { path: string; entry: Fields }[] {
  return agent.projectConfigs.flatMap((name) => {
    const path = join(project, name);
    // In the home folder, a project's config can be the private one.
    const entry = existsSync(path) && path !== agent.privateConfig(env) && readEntry(agent, path);
    return entry ? [{ path, entry }] : [];
  });
}
