import { messageOf, TiaError } from "../core/errors.ts";
import { chosenServer, serverOption } from "./server-choice.ts";
import type { AddCommand, Terminal } from "./terminal.ts";

function parseArguments(json: string): Record<string, unknown> {
  const example = `Give one JSON object in quotes, such as '{"name": "orders"}'.`;
  let value: unknown;
  try {
    value = JSON.parse(json, (_, value) => value ?? undefined);
  } catch (error) {
    throw new TiaError("invalid_input", `The arguments are not JSON (${messageOf(error)}). ${example}`);
  }
  if (value instanceof Object && !Array.isArray(value)) return { ...value };
  throw new TiaError("invalid_input", example);
}

async function resultOf(tool: string, args: Record<string, unknown>, server: string | undefined, terminal: Terminal) {
  if (!server) return (await import("./local.ts")).withLocal(terminal, ({ call }) => call(tool, args));
  const [{ withRemote }, { callOnServer }] = await Promise.all([import("./remote.ts"), import("./call-on-server.ts")]);
  return withRemote(server, terminal, (remote) => callOnServer(remote, tool, args, terminal));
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
      const result = await resultOf(tool, args, chosenServer(options, terminal.env), terminal);
      terminal.out(`${JSON.stringify(result, null, 2)}\n`);
      if (result.status === "error") throw new TiaError(result.code, result.message);
    });
};
