import { homedir } from "node:os";
import type { ConfigFormat, Fields } from "../formats/format.ts";
import type { Task } from "../tasks.ts";

/** What differs from one coding agent to the next. */
export interface Agent {
  /** As `tia_init` names it. */
  type: string;
  title: string;
  program: string;
  /** Matches the name or `User-Agent` of its MCP client. */
  client: RegExp;

  commandPath(task: Task): string;
  frontMatter(task: Task): Record<string, string>;
  /** Stands for what the user types after a command, if the agent fills that in. */
  argumentsPlaceholder?: string;
  /** What the user types before a command's name. */
  commandPrefix: string;

  format: ConfigFormat;
  /** The top-level field that lists the MCP servers. */
  table: string;
  /** The private config's usual place. */
  usualConfig: string;
  privateConfig(env: NodeJS.ProcessEnv): string;
  /** A project's files whose entry comes before the private one. */
  projectConfigs: string[];
  /** Where the private config lists one project's servers, if it can. */
  projectTable?(project: string): string[];
  /** Whether a project's entry replaces the private one, key and all, where other agents merge the two. */
  replacesEntries?: true;
  /** The entry's field for HTTP headers. */
  headersField: string;
  /** With no `key`, the agent is to read it from TIA_API_KEY. */
  remoteEntry(url: string, key?: string): Fields;
  localEntry(command: string, args: string[]): Fields;
}

export const userHome = (env: NodeJS.ProcessEnv): string =>
  (process.platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
