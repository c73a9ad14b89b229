import { callTool } from "../../apps/core/tools/catalogue.ts";
import { createService, type ServiceOptions } from "./store.ts";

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
