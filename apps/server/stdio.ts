import { once } from "node:events";
import type { Readable, Writable } from "node:stream";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import type { LocalCaller } from "../core/access/caller.ts";
import type { Service } from "../core/tools/tool.ts";
import { serveCalls } from "./calls.ts";
import { createMcpServer } from "./mcp.ts";

/** Serves one client until it closes `input` or `stop` resolves. Work that is then left has no one to go to. */
export async function serveOverStdio(
  service: Service,
  caller: LocalCaller,
  { input, output, stop }: { input: Readable; output: Writable; stop: Promise<unknown> },
): Promise<void> {
  const { call, jobs } = serveCalls(service);
  const connection = serveStdio(() => createMcpServer(call, caller), {
    transport: new StdioServerTransport(input, output),
    onerror: (error) => service.log.warn(error.message),
  });
  await Promise.race([once(input, "end"), stop]);
  jobs.abort();
  await jobs.idle();
  await connection.close();
}
