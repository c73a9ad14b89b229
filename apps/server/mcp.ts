import {
  type Tool as ListedTool,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/server/validators/ajv";
import type { Caller } from "../core/access/caller.ts";
import { VERSION } from "../core/installation.ts";
import { taskPrompt, tasks } from "../core/onboarding/tasks.ts";
import { catalogue } from "../core/tools/catalogue.ts";
import { inputSchemaOf, outputSchemaOf } from "../core/tools/json-schemas.ts";
import type { CallTool } from "./calls.ts";

const INSTRUCTIONS =
  "TIA says which tests a change needs, in what order, how risky it is, and whether a failure is flaky. " +
  "Over HTTP with no API key, call tia_init first. Each result has a status: on action_required, run its " +
  "instructions and then make its next_call; on running, call get_job.";

/** A tool may report each file that it parses. */
const LEAST_PROGRESS_GAP_MS = 250;
/** Progress keeps a client from dropping a call that has nothing to say. */
const MOST_PROGRESS_GAP_MS = 10_000;

// Over HTTP there is a server for each request, so they share what is slow to make.
const jsonSchemaValidator = new AjvJsonSchemaValidator();
const tools: ListedTool[] = catalogue.map((tool) => ({
  name: tool.name,
  title: tool.title,
  description: tool.description,
  annotations: { title: tool.title, ...tool.annotations },
  inputSchema: inputSchemaOf(tool),
  outputSchema: outputSchemaOf(tool),
}));
const prompts = tasks.map(({ name, title, description, argumentHint }) => ({
  name,
  title,
  description,
  arguments: [{ name: "arguments", description: argumentHint, required: false }],
}));

/** The catalogue and the prompts over MCP, for one caller, on any transport. */
export function createMcpServer(call: CallTool, caller: Caller): Server {
  const server = new Server(
    { name: "tia", title: "TIA", version: VERSION },
    { capabilities: { tools: {}, prompts: {} }, instructions: INSTRUCTIONS, jsonSchemaValidator },
  );
  server.setRequestHandler("tools/list", () => ({ tools }));
  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const progress = progressReporter(context);
    const result = await call(params.name, params.arguments, {
      caller: { ...caller, clientName: server.getClientVersion()?.name ?? caller.clientName },
      signal: context.mcpReq.signal,
      progress: progress?.report,
    });
    progress?.stop();
    if (result.status === "error" && result.code === "unknown_tool") {
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, result.message);
    }
    // Some clients show the model the text, and others the structure.
    const text = JSON.stringify(result);
    return {
      content: [{ type: "text", text }],
      structuredContent: JSON.parse(text),
      isError: result.status === "error",
    };
  });
  server.setRequestHandler("prompts/list", () => ({ prompts }));
  server.setRequestHandler("prompts/get", ({ params }) => {
    const task = tasks.find(({ name }) => name === params.name);
    if (!task) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no prompt "${params.name}".`);
    const text = taskPrompt(task, params.arguments?.arguments);
    return { description: task.description, messages: [{ role: "user", content: { type: "text", text } }] };
  });
  return server;
}

/** Nothing, if the client asked for no progress. */
function progressReporter({ mcpReq }: ServerContext) {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let latest = "Working";
  let sentAt = 0;
  let count = 0;
  const report = (message: string) => {
    latest = message;
    if (Date.now() - sentAt < LEAST_PROGRESS_GAP_MS) return;
    sentAt = Date.now();
    // It fails only if the client has left, which the call's signal tells.
    mcpReq
      .notify({ method: "notifications/progress", params: { progressToken, progress: ++count, message } })
      .catch(() => {});
  };
  const timer = setInterval(() => report(latest), MOST_PROGRESS_GAP_MS);
  return { report, stop: () => clearInterval(timer) };
}
