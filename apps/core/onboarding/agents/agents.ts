import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { TiaError } from "../../errors.ts";
import type { Agent } from "./agent.ts";
import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import { openCode } from "./opencode.ts";

export const agents: Agent[] = [claudeCode, codex, openCode];

/** By its type or its program's name, in any letter case and with any punctuation. */
export function agentNamed(name: string): Agent {
  const letters = name.toLowerCase().replace(/[^a-z]/g, "");
  const agent = agents.find(({ type, program }) => letters === type.toLowerCase() || letters === program);
  if (agent) return agent;
  const types = agents.map(({ type }) => type).join(", ");
  throw new TiaError("invalid_input", `There is no agent type "${name.slice(0, 40)}". Use one of ${types}.`);
}

export const agentOfClient = (clientName = ""): Agent | undefined =>
  agents.find(({ client }) => client.test(clientName));

/** An agent that runs inside an editor is not on the PATH, but has its config. */
export function installedAgents(env: NodeJS.ProcessEnv): Agent[] {
  const folders = (env.PATH ?? "").split(delimiter).filter(Boolean);
  const onPath = (program: string) =>
    folders.some((folder) => ["", ".exe", ".cmd"].some((ending) => existsSync(join(folder, program + ending))));
  return agents.filter((agent) => onPath(agent.program) || existsSync(agent.privateConfig(env)));
}
