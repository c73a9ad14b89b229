import { existsSync } from "node:fs";
import { join } from "node:path";
import { askGit } from "../git/git.ts";
import { readEntry } from "./agent-config.ts";
import type { Agent } from "./agents/agent.ts";
import type { Fields } from "./formats/format.ts";

/** Where an agent that starts in `cwd` looks for its commands. */
export const projectFolder = async (cwd: string): Promise<string> =>
  (await askGit(cwd, ["rev-parse", "--show-toplevel"])) ?? cwd;

interface ProjectEntry {
  /** Where it is, in words. */
  place: string;
  /** Whether it is in a file of the project, which others may read and write. */
  shared: boolean;
  entry: Fields;
}

/** The entries for TIA that come before the user's own in this project. */
export function projectEntries(agent: Agent, project: string, env: NodeJS.ProcessEnv): ProjectEntry[] {
  const privateConfig = agent.privateConfig(env);
  const found = agent.projectConfigs
    .map((name) => join(project, name))
    // In the home folder, a project's config can be the private one.
    .filter((path) => existsSync(path) && path !== privateConfig)
    .map((path) => ({ place: path, shared: true, entry: readEntry(agent, path) }));
  if (agent.projectTable) {
    const entry = readEntry(agent, privateConfig, agent.projectTable(project));
    found.push({ place: `This project's section of ${privateConfig}`, shared: false, entry });
  }
  return found.flatMap(({ entry, ...rest }) => (entry ? { entry, ...rest } : []));
}
