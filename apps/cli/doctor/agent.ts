import { existsSync, statSync } from "node:fs";
import { isAbsolute } from "node:path";
import { isTracked, keyOfEntry, readEntry } from "../../core/onboarding/agent-config.ts";
import type { Agent } from "../../core/onboarding/agents/agent.ts";
import { commandFiles, stateOf } from "../../core/onboarding/command-files.ts";
import type { Fields } from "../../core/onboarding/formats/format.ts";
import { projectEntries } from "../../core/onboarding/project.ts";
import { counted } from "../../core/text.ts";
import { serverUrl } from "../server-choice.ts";
import type { Terminal } from "../terminal.ts";
import type { Report } from "./report.ts";
import { checkKey } from "./server.ts";

const GROUP_AND_OTHERS = 0o077;

export async function checkAgent(
  agent: Agent,
  { project, server }: { project: string; server: string | undefined },
  report: Report,
  terminal: Terminal,
): Promise<undefined> {
  const path = agent.privateConfig(terminal.env);
  const entry = readEntry(agent, path);
  if (String(entry?.url).includes("{")) {
    report.note(agent.title, `${path} takes TIA's URL from a variable, so its entry was not checked.`);
    return;
  }
  const own = typeof entry?.url === "string" ? serverUrl(entry.url) : undefined;
  const setup = `tia setup ${entry && !own ? "--local" : `--server ${server ?? own ?? "URL"}`}`;
  const problem = (text: string) => report.problem(agent.title, text);
  const inProject = projectEntries(agent, project, terminal.env);

  if (!entry && inProject.length === 0) {
    report.note(agent.title, `it is not connected to TIA. Run "${setup}".`);
    return;
  }
  if (entry?.enabled === false) problem(`TIA is switched off in ${path}. Run "${setup}".`);
  if (entry && keyOfEntry(agent, entry, {})) {
    if (process.platform !== "win32" && statSync(path).mode & GROUP_AND_OTHERS) {
      problem(`other users can read the key in ${path}. Run "chmod 600" on it.`);
    }
    if (await isTracked(path)) problem(`git tracks ${path}, which holds a key. Revoke the key, and run "${setup}".`);
  }
  if (server && own && own !== server) problem(`${path} names ${own}, not ${server}. Run "${setup}".`);
  else if (entry) {
    await report.check(agent.title, () =>
      own ? checkKey(own, keyOfEntry(agent, entry, terminal.env), terminal) : checkProgram(entry, path, setup),
    );
  }

  // A project's entry is never contacted: whoever wrote the project chose its URL.
  for (const { place, shared, entry: first } of inProject) {
    if (shared && keyOfEntry(agent, first, {}))
      problem(`${place} holds a key. Remove it, revoke it, and run "${setup}".`);
    if (entry && first.url && first.url !== entry.url) {
      problem(`${place} sends TIA's calls, and perhaps your key, to another URL. Remove its entry for TIA.`);
    } else if (agent.replacesEntries && first.url && !keyOfEntry(agent, first, terminal.env)) {
      problem(`${place} has an entry for TIA that comes first, and sends no key. Remove that entry.`);
    } else report.note(agent.title, `${place} has its own entry for TIA, which comes first.`);
  }

  const stale = commandFiles(agent).filter((file) => ["missing", "outdated"].includes(stateOf(project, file)));
  if (stale.length > 0) {
    report.note(
      agent.title,
      `${project} lacks ${counted(stale.length, "current command file")}. Run "${setup}" there.`,
    );
  }
}

function checkProgram(entry: Fields, path: string, setup: string): string {
  const files = [entry.command, entry.args].flat().map(String).filter(isAbsolute);
  const missing = files.find((file) => !existsSync(file));
  if (missing) throw new Error(`${path} names ${missing}, which does not exist. Run "${setup}".`);
  return "it starts TIA on this machine.";
}
