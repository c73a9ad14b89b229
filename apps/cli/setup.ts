import { hostname } from "node:os";
import { z } from "zod";
import { locate } from "../core/config/locations.ts";
import { codeOf, messageOf, TiaError } from "../core/errors.ts";
import { installedFile } from "../core/installation.ts";
import { isTracked, writeEntry } from "../core/onboarding/agent-config.ts";
import type { Agent } from "../core/onboarding/agents/agent.ts";
import { agentNamed, installedAgents } from "../core/onboarding/agents/agents.ts";
import { writeCommandFiles } from "../core/onboarding/command-files.ts";
import { keepKey, keptKeysPath } from "../core/onboarding/kept-keys.ts";
import { projectEntries, projectFolder } from "../core/onboarding/project.ts";
import { keyFor, withRemote } from "./remote.ts";
import { chosenServer } from "./server-choice.ts";
import type { Terminal } from "./terminal.ts";

interface SetupOptions {
  server?: string;
  local?: boolean;
  agent?: string[];
  keyName?: string;
}

interface Connection {
  server: string;
  key: string;
}

export async function setup(options: SetupOptions, terminal: Terminal): Promise<void> {
  const { env } = terminal;
  const server = options.local ? undefined : chosenServer(options, env);
  if (!server && !options.local) {
    throw new TiaError("invalid_input", "Give --server URL for the team's server, or --local to work without one.");
  }
  const agents = options.agent?.map(agentNamed) ?? installedAgents(env);
  const connection = server ? await connect(server, options, terminal) : undefined;
  const project = await projectFolder(terminal.cwd);

  if (agents.length === 0) terminal.out("No coding agent is installed. --agent sets one up all the same.\n");
  for (const agent of agents) {
    try {
      await setUpAgent(agent, connection, project, terminal);
    } catch (error) {
      terminal.err(`error: ${agent.title}: ${messageOf(error)}\n`);
      terminal.exitCode = 2;
    }
  }
}

/** Checks the key at hand, or gets a new one, and keeps it. */
async function connect(server: string, options: SetupOptions, terminal: Terminal): Promise<Connection> {
  const { env } = terminal;
  const { home } = locate(env);
  const args = { key_name: options.keyName ?? `${env.USER ?? env.USERNAME ?? "user"}@${hostname()}` };
  const init = <Schema extends z.ZodType>(key: string | undefined, schema: Schema) =>
    withRemote(server, terminal, (remote) => remote.ask("tia_init", args, schema), { key });

  let key = keyFor(server, env);
  if (key) {
    await init(key, z.object({})).catch((error) => {
      if (codeOf(error) !== "invalid_api_key" || env.TIA_API_KEY) throw error;
      terminal.out("The server refuses the kept key, so it is asked for a new one.\n");
      key = undefined;
    });
  }
  const origin = key ? "accepts the key" : `issued the key "${args.key_name}"`;
  key ??= (await init(undefined, z.object({ api_key: z.string() }))).api_key;
  keepKey(home, server, key);
  terminal.out(`${server} ${origin}.\n  Kept in ${keptKeysPath(home)}, for tia commands with --server or TIA_URL.\n`);
  return { server, key };
}

async function setUpAgent(agent: Agent, connection: Connection | undefined, project: string, terminal: Terminal) {
  const say = (text: string) => terminal.out(`  ${text}\n`);
  const path = agent.privateConfig(terminal.env);
  const tracked = connection !== undefined && (await isTracked(path));
  const entry = connection
    ? agent.remoteEntry(`${connection.server}/mcp`, tracked ? undefined : connection.key)
    : agent.localEntry(process.execPath, [installedFile("dist/tia.cjs"), "stdio"]);
  writeEntry(agent, path, entry);
  terminal.out(`${agent.title} is set up in ${path}.\n`);
  if (tracked) say("Git tracks that file, so it holds no key. Set TIA_API_KEY to the kept key where the agent starts.");

  const own = writeCommandFiles(agent, project);
  say(`Its commands are in ${project}. Restart it there, and try ${agent.commandPrefix}impact.`);
  for (const file of own) say(`${file} is your own file, and stays as it is.`);
  for (const { place } of projectEntries(agent, project, terminal.env)) {
    say(`${place} has its own entry for TIA, which comes first. "tia doctor" checks it.`);
  }
}
