import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { createKey } from "../../apps/core/access/keys.ts";
import { callTool } from "../../apps/core/tools/catalogue.ts";
import { TIA_BIN } from "./cli.ts";
import { atEnd, createEnvironment, createService, type ServiceOptions } from "./store.ts";

/** `call` gives a tool's structured result. The client has listed the tools, so it checks each against its schema. */
async function connectClient(transport, name = "test") {
  const client = new Client({ name, version: "1" });
  await client.connect(transport);
  atEnd(() => client.close());
  await client.listTools();
  const call = async (name: string, args = {}, options = {}) =>
    (await client.callTool({ name, arguments: args }, undefined, options)).structuredContent;
  return { client, call };
}

/** An MCP client of the server at `url`. */
export function connectOverHttp(url: string, { key = "", headers = {}, name = "test" } = {}) {
  const requestInit = { headers: { ...(key && { Authorization: `Bearer ${key}` }), ...headers } };
  return connectClient(new StreamableHTTPClientTransport(new URL(`${url}/mcp`), { requestInit }), name);
}

/** An MCP client of the built `tia stdio`, in a process of its own. */
export async function connectOverStdio({
  cwd = process.cwd(),
  args = [],
  ...options
}: ServiceOptions & { cwd?: string; args?: string[] } = {}) {
  const env = { ...process.env, ...(await createEnvironment(options)) };
  const command = process.execPath;
  return connectClient(
    new StdioClientTransport({ command, args: [TIA_BIN, "stdio", ...args], cwd, env, stderr: "ignore" }),
  );
}

/** The HTTP server in this process. `call` uses MCP and `key`, which has every scope; `connect()` has no key. */
export async function startTestServer({ files, env }: ServiceOptions = {}) {
  const { startServer } = await import("../../apps/server/server.ts");
  const service = await createService({ files, env: { TIA_PORT: "0", ...env } });
  const { url, close } = await startServer(service);
  atEnd(() => close(0));
  const newKey = async (scopes = ["read", "write", "ci"], name = "test") =>
    (await createKey(await service.store(), { name, scopes }, "test")).secret;
  const key = await newKey();
  let connection: ReturnType<typeof connectOverHttp>;
  async function call(tool: string, args = {}, options = {}) {
    connection ??= connectOverHttp(url, { key });
    return (await connection).call(tool, args, options);
  }
  return { url, key, service, close, newKey, call, connect: (options = {}) => connectOverHttp(url, options) };
}

/** The tools as a local caller has them. Answers are paged as over stdio. */
export async function localTools({
  cwd = process.cwd(),
  allowedPaths = "any",
  ...options
}: ServiceOptions & { cwd?: string; allowedPaths?: string[] | "any" } = {}) {
  const service = await createService(options);
  const context = {
    ...service,
    caller: { kind: "local", cwd, allowedPaths },
    signal: new AbortController().signal,
    progress() {},
    unlimited: false,
  };
  return { service, context, call: (tool: string, args = {}) => callTool(tool, args, context) };
}
