import { join } from "node:path";
import { toml } from "../formats/toml.ts";
import { type Agent, userHome } from "./agent.ts";

export const codex: Agent = {
  type: "CodeX",
  title: "Codex",
  program: "codex",
  client: /codex/i,

  commandPath: (task) => `.agents/skills/${task.name}/SKILL.md`,
  frontMatter: (task) => ({ name: task.name, description: task.description }),
  commandPrefix: "$",

  format: toml,
  table: "mcp_servers",
  usualConfig: "~/.codex/config.toml",
  privateConfig: (env) => join(env.CODEX_HOME || join(userHome(env), ".codex"), "config.toml"),
  projectConfigs: [".codex/config.toml"],
  headersField: "http_headers",
  // With `bearer_token_env_var`, Codex would not connect at all while the variable is unset.
  remoteEntry: (url, key) =>
    key
      ? { url, http_headers: { Authorization: `Bearer ${key}` } }
      : { url, env_http_headers: { "X-API-Key": "TIA_API_KEY" } },
  localEntry: (command, args) => ({ command, args }),
};
