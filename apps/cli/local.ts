import { locate } from "../core/config/locations.ts";
import { callTool } from "../core/tools/catalogue.ts";
import type { ToolResult } from "../core/tools/result.ts";
import type { Call } from "../core/tools/tool.ts";
import { openService } from "../server/service.ts";
import { progressLine } from "./progress.ts";
import type { Terminal } from "./terminal.ts";

export interface Local {
  context: Call;
  /** The whole result: no list is cut, and no call becomes a job. */
  call(tool: string, args: Record<string, unknown>): Promise<ToolResult>;
}

/** Runs a command's work in this process, as its own user, and then closes the store. */
export async function withLocal<Result>(terminal: Terminal, work: (local: Local) => Promise<Result>): Promise<Result> {
  const service = openService(locate(terminal.env), terminal.err, "warn");
  const progress = progressLine(terminal);
  const context: Call = {
    ...service,
    caller: { kind: "local", cwd: terminal.cwd, allowedPaths: "any" },
    signal: new AbortController().signal,
    unlimited: true,
    progress: progress.show,
  };
  try {
    return await work({ context, call: (tool, args) => callTool(tool, args, context).finally(progress.clear) });
  } finally {
    progress.clear();
    await service.close();
  }
}
