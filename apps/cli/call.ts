import { messageOf, TiaError } from "../core/errors.ts";
import type { ToolResult } from "../core/tools/result.ts";
import { chosenServer, serverOption } from "./server-choice.ts";
import type { AddCommand } from "./terminal.ts";

function parseArguments(json: string): Record<string, unknown> {
  const example = `Give one JSON object in quotes, such as '{"name": "orders"}'.`;
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw new TiaError("invalid_arguments", `The arguments are not JSON (${messageOf(error)}). ${example}`);
  }
  if (value instanceof Object && !Array.isArray(value)) return { ...value };
  throw new TiaError("invalid_arguments", example);
}

export const callCommand: AddCommand = (program, terminal) => {
  program
    .command("call")
    .description("call any tool, and print its whole result as JSON")
    .argument("<tool>", "the tool's name, such as repo_monitor")
    .argument("[json]", "its arguments, as a JSON object", "{}")
    .addOption(serverOption())
    .action(async (tool: string, json: string, options: { server?: string }) => {
      const args = parseArguments(json);
      const server = chosenServer(options, terminal.env);
      const result: ToolResult = server
        ? await (await import("./remote.ts")).withRemote(server, terminal, ({ call }) => call(tool, args))
        : await (await import("./local.ts")).withLocal(terminal, ({ call }) => call(tool, args));
      terminal.out(`${JSON.stringify(result, null, 2)}\n`);
      if (result.status === "error") throw new TiaError(result.code, result.message);
    });
};
