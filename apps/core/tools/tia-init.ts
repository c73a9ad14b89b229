import { z } from "zod";
import { issueKey } from "../access/keys.ts";
import { configSnippet } from "../onboarding/agent-config.ts";
import { agentNamed, agentOfClient } from "../onboarding/agents/agents.ts";
import { claudeCode } from "../onboarding/agents/claude-code.ts";
import { commandFiles } from "../onboarding/command-files.ts";
import { defineTool } from "./tool.ts";

export const tiaInit = defineTool({
  name: "tia_init",
  title: "Set up TIA",
  description:
    "The first call of a new client. It returns command files to write into the project, for impact analysis, " +
    "affected tests, risk, flaky tests and repository monitoring. A remote caller with no API key also gets one, " +
    "shown only this once, with the entry for the agent's private config. Every other tool needs that key.",
  scope: "none",
  annotations: { readOnlyHint: false, destructiveHint: false, idempotentHint: false, openWorldHint: false },
  input: z.object({
    agentType: z
      .string()
      .optional()
      .describe("ClaudeCode, CodeX or OpenCode. Default: a guess from the client's name."),
    key_name: z.string().optional().describe("Whose key it is, up to 100 characters. Default: the caller's address."),
  }),
  output: z.object({
    agent_type: z.string(),
    message: z.string(),
    api_key: z.string().optional(),
    private_config: z.object({ path: z.string(), merge: z.string() }).optional(),
    files: z.array(z.object({ path: z.string(), content: z.string() })),
  }),
  async run(input, call) {
    const { caller } = call;
    const named = (caller.kind === "remote" && caller.agentType) || input.agentType;
    const known = named ? agentNamed(named) : agentOfClient(caller.clientName);
    const agent = known ?? claudeCode;
    const message =
      `${known ? "" : `The files are for ${agent.title}; agentType chooses another agent. `}` +
      "Write each of files under the top of the project, but keep a file of the user's own.";
    const files = commandFiles(agent);
    if (caller.kind === "local" || caller.key) return { agent_type: agent.type, message, files };

    const { secret } = await issueKey(call, input.key_name || undefined);
    return {
      agent_type: agent.type,
      message:
        `${message} The key is shown only now. Merge private_config into the user's file, in place of any tia entry, set mode 0600, ` +
        `and put the key in no project file. Then ask the user to restart ${agent.title}. ` +
        `If a sandbox forbids these writes, the user can run "tia setup --server ${caller.baseUrl}".`,
      api_key: secret,
      private_config: {
        path: agent.usualConfig,
        merge: configSnippet(agent, agent.remoteEntry(`${caller.baseUrl}/mcp`, secret)),
      },
      files,
    };
  },
});
