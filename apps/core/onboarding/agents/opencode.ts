import { existsSync } from "node:fs";
import { join } from "node:path";
import { jsonc } from "../formats/jsonc.ts";
import { type Agent, userHome } from "./agent.ts";

/** OpenCode merges the files that exist, and the first of these wins. */
const CONFIG_NAMES = ["opencode.jsonc", "opencode.json"] as const;

export const openCode: Agent = {
  type: "OpenCode",
  title: "OpenCode",
  program: "opencode",
  client: /opencode/i,

  commandPath: (task) => `.opencode/commands/${task.name}.md`,
  frontMatter: (task) => ({ description: task.description }),
  argumentsPlaceholder: "$ARGUMENTS",
  commandPrefix: "/",

  format: jsonc,
  table: "mcp",
  usualConfig: "~/.config/opencode/opencode.jsonc",
  privateConfig(env) {
    const folder = join(env.XDG_CONFIG_HOME || join(userHome(env), ".config"), "opencode");
    return join(folder, CONFIG_NAMES.find((name) => existsSync(join(folder, name))) ?? CONFIG_NAMES[0]);
  },
  projectConfigs: CONFIG_NAMES.flatMap((name) => [name, `.opencode/${name}`]),
  headersField: "headers",
  remoteEntry: (url, key = "{env:TIA_API_KEY}") => ({
    type: "remote",
    url,
    oauth: false,
    headers: { Authorization: `Bearer ${key}` },
  }),
  localEntry: (command, args) => ({ type: "local", command: [command, ...args] }),
};
