import { locate } from "../../core/config/locations.ts";
import { installedAgents } from "../../core/onboarding/agents/agents.ts";
import { keptKeys } from "../../core/onboarding/kept-keys.ts";
import { projectFolder } from "../../core/onboarding/project.ts";
import { counted } from "../../core/text.ts";
import { keyFor } from "../remote.ts";
import { chosenServer } from "../server-choice.ts";
import type { Terminal } from "../terminal.ts";
import { checkAgent } from "./agent.ts";
import { checkInstallation } from "./installation.ts";
import { Report } from "./report.ts";
import { checkServer } from "./server.ts";

export async function doctor(options: { server?: string }, terminal: Terminal): Promise<void> {
  const { cwd, env } = terminal;
  const report = new Report(terminal);
  const server = chosenServer(options, env);
  const project = await projectFolder(cwd).catch(() => cwd);

  await checkInstallation(project, report, terminal);
  await report.check("Kept keys", async () => {
    // TIA_API_KEY is for the chosen server, so it goes to no other.
    const keys = server ? { [server]: keyFor(server, env) } : keptKeys(locate(env).home);
    for (const [server, key] of Object.entries(keys)) await checkServer(server, key, report, terminal);
    return undefined;
  });
  for (const agent of installedAgents(env)) {
    await report.check(agent.title, () => checkAgent(agent, { project, server }, report, terminal));
  }

  terminal.out(report.problems > 0 ? `\n${counted(report.problems, "problem")} found.\n` : "\nNo problem found.\n");
  if (report.problems > 0) terminal.exitCode = 1;
}
