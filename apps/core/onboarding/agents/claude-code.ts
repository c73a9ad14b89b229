import { join } from "node:path";
import { jsonc } from "../formats/jsonc.ts";
import { type Agent, userHome } from "./agent.ts";

export const claudeCode: Agent = {
  type: "ClaudeCode",
  title: "Claude Code",
  program: "claude",
  client: /claude/i,

  commandPath: (task) => `.claude/commands/${task.name}.md`,
  frontMatter: (task) => ({ description: task.description, "argument-hint": task.argumentHint }),
  argumentsPlaceholder: "$ARGUMENTS",
  commandPrefix: "/",

  format: jsonc,
  table: "mcpServers",
  usualConfig: "~/.claude.json",
  privateConfig: (env) => join(env.CLAUDE_CONFIG_DIR || userHome(env), ".claude.json"),
  projectConfigs: [".mcp.json"],
  // That is where `claude mcp add` writes by default.
  projectTable: (project) => ["projects", project, "mcpServers"],
  replacesEntries: true,
  headersField: "headers",
  remoteEntry: (url, key = `\${TIA_API_KEY:-}`) => ({ type: "http", url, headers: { Authorization: `Bearer ${key}` } }),
  localEntry: (command, args) => ({ type: "stdio", command, args }),
};
