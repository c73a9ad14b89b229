import { Jobs, type Waiter } from "../core/jobs/jobs.ts";
import { callTool, catalogue } from "../core/tools/catalogue.ts";
import type { ToolResult } from "../core/tools/result.ts";
import type { Service } from "../core/tools/tool.ts";

export type CallTool = (tool: string, args: unknown, waiter: Waiter) => Promise<ToolResult>;
export type CallObserver = (tool: string, status: ToolResult["status"], seconds: number) => void;

/** A job's result is stored, which an API key must never be; and `get_job` sets its own time. */
const NEVER_JOBS = ["tia_init", "get_job"];

/** The tools as a server offers them: a long call becomes a job, and each call is logged without its arguments. */
export function serveCalls(service: Service, observe?: CallObserver): { call: CallTool; jobs: Jobs<ToolResult> } {
  const jobs = new Jobs(service, async (name, args, call) => {
    const start = performance.now();
    const result = await callTool(name, args, call);
    const ms = performance.now() - start;
    const tool = catalogue.find((tool) => tool.name === name)?.name ?? "unknown";
    const key = call.caller.kind === "remote" ? call.caller.key?.id : undefined;
    service.log.info({ tool, key, status: result.status, code: result.code, ms: Math.round(ms) }, "Call");
    observe?.(tool, result.status, ms / 1000);
    return result;
  });
  return {
    jobs,
    call: (tool, args, waiter) =>
      NEVER_JOBS.includes(tool) ? jobs.wait(tool, args, waiter) : jobs.call(tool, args, waiter),
  };
}
